package main

import (
	"fmt"
	"strings"
)

// instruction is a vector instruction. Its form is what a disassembler prints, with a # for each register:
// the destination first. Its word is the encoding with all of them zero.
type instruction struct {
	form string
	word uint32
}

var (
	fabs   = instruction{"fabs #.4s, #.4s", 0x4ea0f800}
	fadd   = instruction{"fadd #.4s, #.4s, #.4s", 0x4e20d400}
	faddp  = instruction{"faddp #.4s, #.4s, #.4s", 0x6e20d400}
	fdiv   = instruction{"fdiv #.4s, #.4s, #.4s", 0x6e20fc00}
	fmax   = instruction{"fmax #.4s, #.4s, #.4s", 0x4e20f400}
	fmaxp  = instruction{"fmaxp #.4s, #.4s, #.4s", 0x6e20f400}
	fmin   = instruction{"fmin #.4s, #.4s, #.4s", 0x4ea0f400}
	fminp  = instruction{"fminp #.4s, #.4s, #.4s", 0x6ea0f400}
	fmla   = instruction{"fmla #.4s, #.4s, #.4s", 0x4e20cc00}
	fmls   = instruction{"fmls #.4s, #.4s, #.4s", 0x4ea0cc00}
	fmul   = instruction{"fmul #.4s, #.4s, #.4s", 0x6e20dc00}
	fsqrt  = instruction{"fsqrt #.4s, #.4s", 0x6ea1f800}
	fsub   = instruction{"fsub #.4s, #.4s, #.4s", 0x4ea0d400}
	fcvtas = instruction{"fcvtas #.4s, #.4s", 0x4e21c800}
	scvtf  = instruction{"scvtf #.4s, #.4s", 0x4e21d800}

	add    = instruction{"add #.4s, #.4s, #.4s", 0x4ea08400}
	and    = instruction{"and #.16b, #.16b, #.16b", 0x4e201c00}
	cmhs   = instruction{"cmhs #.4s, #.4s, #.4s", 0x6ea03c00}
	dup32  = instruction{"dup #.4s, #.s[0]", 0x4e040400}
	eor    = instruction{"eor #.16b, #.16b, #.16b", 0x6e201c00}
	mul    = instruction{"mul #.4s, #.4s, #.4s", 0x4ea09c00}
	orr    = instruction{"orr #.16b, #.16b, #.16b", 0x4ea01c00}
	sadalp = instruction{"sadalp #.4s, #.8h", 0x4e606800}
	zero   = instruction{"movi #.2d, #0x0", 0x6f00e400}

	// These work on the low half of a register, and on the high half.
	smlal  = [2]instruction{{"smlal #.8h, #.8b, #.8b", 0x0e208000}, {"smlal2 #.8h, #.16b, #.16b", 0x4e208000}}
	smull  = [2]instruction{{"smull #.8h, #.8b, #.8b", 0x0e20c000}, {"smull2 #.8h, #.16b, #.16b", 0x4e20c000}}
	sqxtn  = [2]instruction{{"sqxtn #.4h, #.4s", 0x0e614800}, {"sqxtn2 #.8h, #.4s", 0x4e614800}}
	sqxtun = [2]instruction{{"sqxtun #.8b, #.8h", 0x2e212800}, {"sqxtun2 #.16b, #.8h", 0x6e212800}}

	// These interleave the even lanes of two registers, and the odd lanes.
	trn32 = [2]instruction{{"trn1 #.4s, #.4s, #.4s", 0x4e802800}, {"trn2 #.4s, #.4s, #.4s", 0x4e806800}}
	trn64 = [2]instruction{{"trn1 #.2d, #.2d, #.2d", 0x4ec02800}, {"trn2 #.2d, #.2d, #.2d", 0x4ec06800}}

	// These multiply by one 32-bit lane of their last register.
	fmlaLane = byLane("fmla #.4s, #.4s, #.s", 0x4f801000)
	fmulLane = byLane("fmul #.4s, #.4s, #.s", 0x4f809000)
	sdotLane = byLane("sdot #.4s, #.16b, #.4b", 0x4f80e000)
)

func byLane(form string, word uint32) (lanes [4]instruction) {
	for i := range uint32(4) {
		lanes[i] = instruction{fmt.Sprintf("%s[%d]", form, i), word | i&1<<21 | i>>1<<11}
	}
	return lanes
}

func dup16(lane int) instruction {
	return instruction{fmt.Sprintf("dup #.8h, #.h[%d]", lane), 0x4e020400 | uint32(lane)<<18}
}

// fcvtzs converts to an integer after multiplying by 2^shift.
func fcvtzs(shift uint32) instruction {
	return instruction{fmt.Sprintf("fcvtzs #.4s, #.4s, #%d", shift), 0x4f00fc00 | (64-shift)<<16}
}

func shl(shift uint32) instruction {
	return instruction{fmt.Sprintf("shl #.4s, #.4s, #%d", shift), 0x4f005400 | (32+shift)<<16}
}

func ushr(shift uint32) instruction {
	return instruction{fmt.Sprintf("ushr #.4s, #.4s, #%d", shift), 0x6f000400 | (64-shift)<<16}
}

// one emits the instruction.
func (in instruction) one(operands ...vector) {
	if len(operands) != strings.Count(in.form, "#.") {
		panic("wrong number of operands for " + in.form)
	}
	for i, v := range operands {
		in.word |= uint32(v) << [...]int{0, 5, 16}[i]
		in.form = strings.Replace(in.form, "#.", fmt.Sprintf("v%d.", int(v)), 1)
	}
	emit("WORD $0x%08x // %s", in.word, in.form)
}

// all emits the instruction for each quarter of the blocks.
func (in instruction) all(operands ...block) {
	for i := range len(block{}) {
		var quarters []vector
		for _, x := range operands {
			quarters = append(quarters, x[i])
		}
		in.one(quarters...)
	}
}
