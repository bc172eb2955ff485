package loopback

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// inside is set in the environment of the second run.
const inside = "SALIENT_IN_NETWORK_NAMESPACE"

// Enter returns nil only in a process that has no interface but loopback. In any other it runs the program again
// in a new namespace, with the same arguments and streams, and exits with that run's status.
func Enter() error {
	if Only() {
		return nil
	}
	if os.Getenv(inside) != "" {
		if err := bringUp(); err != nil {
			return fmt.Errorf("%w: its loopback interface stays down: %w", ErrUnavailable, err)
		}
		if !Only() {
			return fmt.Errorf("%w: %s is set outside one", ErrUnavailable, inside)
		}
		return nil
	}

	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, os.Args[1:]...)
	cmd.Stdin = os.Stdin
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.Env = append(os.Environ(), inside+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL}
	if attr := cmd.SysProcAttr; os.Geteuid() != 0 { // others need a user namespace for the right to do it
		attr.Cloneflags |= syscall.CLONE_NEWUSER
		attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: 0, HostID: os.Geteuid(), Size: 1}}
		attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: 0, HostID: os.Getegid(), Size: 1}}
	}
	runtime.LockOSThread() // Pdeathsig is sent when the thread that started the child ends
	defer runtime.UnlockOSThread()
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	status := 0
	if err := cmd.Wait(); err != nil {
		status = 1
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
			status = exit.ExitCode()
		}
	}
	os.Exit(status)
	return nil
}

func bringUp() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
