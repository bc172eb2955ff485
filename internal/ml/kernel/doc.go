// Package kernel holds the arithmetic that the models spend their time in: matrix products in float32 and in
// eight-bit integers, and the vector operations between them.
//
// Each primitive has a plain Go form, which is its specification, and twins in assembly that are chosen at start-up.
// An element of a result depends only on the row and column that it comes from, never on the matrix around them or
// on the number of threads. That is why a document's result does not depend on its batch. AVX2 and AVX-512 also sum in
// the same order, and so give the same bits.
//
// Throughout, dst is the output, and a product is dst[m,n] = a[m,k] · b[k,n]. Wrong shapes panic.
package kernel

//go:generate go run -C gen . -out ../kernel_amd64.s -stubs ../kernel_amd64.go -pkg kernel
