package kernel

// This line stands apart from set_arm64.go, which go generate would skip on other processors.

//go:generate go run -C gen ./arm64 ../kernel_arm64
