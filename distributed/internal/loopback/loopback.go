// Package loopback keeps a program's sockets off the network. Beam's prism runner listens on every interface, has
// no option not to, and runs whatever job it is sent. So the program runs again in a network namespace of its own,
// in which the only interface is loopback.
package loopback

import (
	"errors"
	"net"
	"slices"
)

// ErrUnavailable says that this system, or this user, cannot make a network namespace.
var ErrUnavailable = errors.New("cannot make a network namespace")

// Only reports whether the process has no network interface that is up but loopback, and that one is.
func Only() bool {
	interfaces, err := net.Interfaces()
	up := slices.DeleteFunc(interfaces, func(i net.Interface) bool { return i.Flags&net.FlagUp == 0 })
	return err == nil && len(up) == 1 && up[0].Flags&net.FlagLoopback != 0
}
