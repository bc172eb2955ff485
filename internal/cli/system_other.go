//go:build !windows

package cli

import (
	"errors"
	"os"
	"syscall"
)

func isBrokenPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }

// enableEscapes reports whether a terminal obeys escape codes, which here it does unasked.
func enableEscapes(*os.File) bool { return true }
