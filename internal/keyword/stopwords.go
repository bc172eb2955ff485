package keyword

import (
	"strings"
	"sync"
)

// stopWords are English function words, and the marks of citations. No keyword starts or ends with one.
var stopWords = sync.OnceValue(func() map[string]bool {
	return setOf(`a an the this that these those each every either neither some any no all both such other another
		i me my we us our you your he him his she her it its they them their who whom whose which what there here
		am is are was were be been being has have had having do does did can could may might must shall should will would
		and or but nor so yet if because although though while whereas whether when where how why than then as
		about above across after against along among around at before behind below between beyond by during for from in into
		of off on onto out over per through throughout to toward towards under until up upon via with within without
		not also very too only just more most much many however thus therefore hence moreover furthermore
		et al e.g i.e cf vs etc fig figs eq pp ibid`)
})

// linkingWords are the only stop words that stand inside a keyword, as in "quality of life".
var linkingWords = sync.OnceValue(func() map[string]bool {
	return setOf(`of the a and in on for to by with as per`)
})

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
