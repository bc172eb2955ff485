package kernel

import "golang.org/x/sys/cpu"

// accelerated lists the sets in assembly that this processor runs, fastest first.
// GODEBUG=cpu.avx512vnni=off, cpu.avx512f=off or cpu.avx2=off takes one away.
func accelerated() []set {
	switch x := cpu.X86; {
	case !x.HasAVX2 || !x.HasFMA:
		return nil
	case !x.HasAVX512F || !x.HasAVX512BW || !x.HasAVX512DQ || !x.HasAVX512VL:
		return []set{avx2}
	case x.HasAVX512VNNI:
		vnni := avx512
		vnni.name, vnni.intPanel = "AVX-512+VNNI", intPanelVNNI
		return []set{vnni, avx512, avx2}
	default:
		return []set{avx512, avx2}
	}
}

var avx2 = set{
	name: "AVX2", width: 16,
	floatPanel: floatPanelAVX2, intPanel: intPanelAVX2, transposeStrip: transposeStripAVX2,
	add: addAVX2, multiply: multiplyAVX2, multiplyAdd: multiplyAddAVX2, addScaled: addScaledAVX2, affine: affineAVX2,
	toBytes: toBytesAVX2, sum: sumAVX2, dot: dotAVX2, bounds: boundsAVX2, exp2: exp2AVX2,
	gelu: geluAVX2, addGELUGrad: addGELUGradAVX2, dropout: dropoutAVX2, adam: adamAVX2,
	fused: &fusedSet{
		addIntegers: addIntegersAVX2, roughGELU: roughGELUAVX2, normalise: normaliseAVX2,
		softmaxRows: softmaxRowsAVX2, toSigned: toSignedAVX2, roundColumns: roundColumnsAVX2,
	},
}

var avx512 = set{
	name:           "AVX-512",
	width:          64,
	floatPanel:     floatPanelAVX512,
	intPanel:       intPanelAVX512,
	transposeStrip: transposeStripAVX2,
	add:            addAVX512,
	multiply:       multiplyAVX512,
	multiplyAdd:    multiplyAddAVX512,
	addScaled:      addScaledAVX512,
	affine:         affineAVX512,
	toBytes:        toBytesAVX512,
	sum:            sumAVX512,
	dot:            dotAVX512,
	bounds:         boundsAVX512,
	exp2:           exp2AVX512,
	gelu:           geluAVX512,
	addGELUGrad:    addGELUGradAVX512,
	dropout:        dropoutAVX512,
	adam:           adamAVX512,
	fused: &fusedSet{
		addIntegers: addIntegersAVX512, roughGELU: roughGELUAVX512, normalise: normaliseAVX512,
		softmaxRows: softmaxRowsAVX512, toSigned: toSignedAVX512, roundColumns: roundColumnsAVX512,
	},
}
