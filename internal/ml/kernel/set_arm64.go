package kernel

import "golang.org/x/sys/cpu"

// accelerated lists the sets in assembly that this processor runs, fastest first.
// GODEBUG=cpu.asimddp=off or cpu.asimd=off takes one away.
func accelerated() []set {
	switch {
	case !cpu.ARM64.HasASIMD:
		return nil
	case cpu.ARM64.HasASIMDDP:
		dot := neon
		dot.name, dot.intPanel = "NEON+dot", dotPanelNEON
		return []set{dot, neon}
	default:
		return []set{neon}
	}
}

// wideningPanelNEON adds four products of a signed byte and a weight in sixteen bits.
const _ int16 = 4 * 128 * WeightLimit

var neon = set{
	name: "NEON", width: 16,
	floatPanel: floatPanelNEON, intPanel: wideningPanelNEON, transposeStrip: transposeStripNEON,
	add: addNEON, multiply: multiplyNEON, multiplyAdd: multiplyAddNEON, addScaled: addScaledNEON, affine: affineNEON,
	toBytes: toBytesNEON, sum: sumNEON, dot: dotNEON, bounds: boundsNEON, exp2: exp2NEON,
	gelu: geluNEON, addGELUGrad: addGELUGradNEON, dropout: dropoutNEON, adam: adamNEON,
}
