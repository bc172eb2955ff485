//go:build !amd64

package kernel

func accelerated() []set { return nil }
