//go:build unix

package atomicfile

import (
	"os"
	"syscall"
)

// copyOwner gives a file the group and the owner of the one that it replaces, as far as this user may.
func copyOwner(file *os.File, old os.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(-1, int(stat.Gid))
		_ = file.Chown(int(stat.Uid), -1)
	}
}
