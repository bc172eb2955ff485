// Command gen writes package kernel's amd64 assembly. Each kernel is described once, and emitted for both AVX2
// and AVX-512. It is a module of its own, so that users of the library do not inherit avo.
package main

import (
	"fmt"
	"math"

	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// target is an instruction set.
type target struct {
	name     string
	lanes    int // float32s in a register
	register func() reg.VecVirtual
	vnni     bool // whether one instruction multiplies and adds bytes

	floatRows, intRows int // the height of a tile
	vectors            int // the width of a tile, in registers
}

func main() {
	avx2 := target{name: "AVX2", lanes: 8, register: b.YMM, floatRows: 6, intRows: 4, vectors: 2}
	avx512 := target{name: "AVX512", lanes: 16, register: b.ZMM, floatRows: 6, intRows: 6, vectors: 4}
	for _, t := range []target{avx2, avx512} {
		t.floatPanel()
		t.intPanel()
		t.peak()
		t.arithmetic()
		t.reductions()
		t.activations()
		t.training()
		t.fused()
	}
	avx512.name, avx512.vnni = "VNNI", true
	avx512.intPanel()
	transpose()
	b.Generate()
}

// function starts the twin of the Go function nameGo.
func (t target) function(name, signature string) {
	b.TEXT(name+t.name, b.NOSPLIT, "func"+signature)
	b.Pragma("noescape")
	labels = 0
}

// labels counts those of the current function.
var labels int

func newLabel(name string) string {
	labels++
	return fmt.Sprint(name, labels)
}

func (t target) bytes() int { return 4 * t.lanes }

func (t target) zero() reg.VecVirtual {
	v := t.register()
	b.VXORPS(v, v, v)
	return v
}

func (t target) load(from op.Op) reg.VecVirtual {
	v := t.register()
	b.VMOVUPS(from, v)
	return v
}

// splat fills a register with a 32-bit parameter.
func (t target) splat(param string) reg.VecVirtual {
	at, err := b.Param(param).Resolve()
	if err != nil {
		panic(err)
	}
	v := t.register()
	b.VBROADCASTSS(at.Addr, v)
	return v
}

// spread copies the first lane of v to all.
func spread(v reg.VecVirtual) reg.VecVirtual {
	b.VBROADCASTSS(v.AsX(), v)
	return v
}

func leave() {
	b.VZEROUPPER()
	b.RET()
}

func integer(param string) reg.Register { return b.Load(b.Param(param), b.GP64()) }

func base(param string) reg.Register { return b.Load(b.Param(param).Base(), b.GP64()) }

func bases(params []string) (starts []reg.Register) {
	for _, param := range params {
		starts = append(starts, base(param))
	}
	return starts
}

func length(param string) reg.Register { return b.Load(b.Param(param).Len(), b.GP64()) }

// stride loads a count of float32s as a count of bytes.
func stride(param string) reg.Register {
	r := integer(param)
	b.SHLQ(op.Imm(2), r)
	return r
}

func clone(r reg.Register) reg.Register {
	c := b.GP64()
	b.MOVQ(r, c)
	return c
}

var constants = map[uint32]op.Mem{}

// bits is a vector in memory with v in every lane. AVX2 has too few registers to hold a polynomial.
func bits(v uint32) op.Mem {
	if _, ok := constants[v]; !ok {
		constants[v] = b.GLOBL(fmt.Sprintf("x%08x", v), b.RODATA|b.NOPTR)
		for i := range 8 {
			b.DATA(8*i, op.U64(uint64(v)<<32|uint64(v)))
		}
	}
	return constants[v]
}

func number(v float64) op.Mem { return bits(math.Float32bits(float32(v))) }
