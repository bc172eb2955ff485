//go:build !linux

package loopback

import "fmt"

// Enter returns nil only in a process that has no interface but loopback.
func Enter() error {
	if Only() {
		return nil
	}
	return fmt.Errorf("%w: only Linux has them", ErrUnavailable)
}
