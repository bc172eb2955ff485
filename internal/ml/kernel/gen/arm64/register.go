package main

import "fmt"

// general is an integer register. Kernels take R0 to R16, which keeps them clear of the platform's R18, the
// assembler's R27 and the goroutine in R28.
type general int

// table holds the address of the constants.
const table general = 17

func (r general) String() string { return fmt.Sprintf("R%d", int(r)) }

// vector is a register of four float32s. It prints as Go's loads and stores name it.
type vector int

func (v vector) String() string { return fmt.Sprintf("F%d", int(v)) }

// block is sixteen float32s: a row of a tile, or one step of a vector operation. Its four registers give the
// processor four independent chains of work.
type block [4]vector

func newGeneral() general {
	if current.generals == table {
		panic("out of integer registers")
	}
	current.generals++
	return current.generals - 1
}

// newVector takes the next register in order, which the loads of several at once rely on.
func newVector() vector {
	if current.vectors == 32 {
		panic("out of vector registers")
	}
	current.vectors++
	return current.vectors - 1
}

// scope gives back the registers that body takes.
func scope(body func()) {
	generals, vectors := current.generals, current.vectors
	body()
	current.generals, current.vectors = generals, vectors
}

func newBlock() block { return block{newVector(), newVector(), newVector(), newVector()} }

// repeat is a block to read from, with v as each of its quarters.
func repeat(v vector) block { return block{v, v, v, v} }

func zeros() block {
	x := newBlock()
	zero.all(x)
	return x
}

func load(from general) block {
	x := newBlock()
	emit("FLDPQ (%v), (%v, %v)", from, x[0], x[1])
	emit("FLDPQ 32(%v), (%v, %v)", from, x[2], x[3])
	return x
}

func store(to general, x block) {
	emit("FSTPQ (%v, %v), (%v)", x[0], x[1], to)
	emit("FSTPQ (%v, %v), 32(%v)", x[2], x[3], to)
}

// rowsFrom returns the addresses of n rows, each in a register of its own.
func rowsFrom(first, stride general, n int) []general {
	rows := []general{newGeneral()}
	emit("MOVD %v, %v", first, rows[0])
	for i := range n - 1 {
		rows = append(rows, newGeneral())
		emit("ADD %v, %v, %v", stride, rows[i], rows[i+1])
	}
	return rows
}
