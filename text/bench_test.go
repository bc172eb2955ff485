package text_test

import (
	"strings"
	"testing"

	"github.com/salient/salient/text"
)

const paragraph = "We grew Bi$_2$Se$_3$ thin ﬁlms by molecular-beam epitaxy (MBE) at 250 °C, cf. Fig. 2. " +
	"Their sheet resistance fell by 12.5% after annealing, as earlier work on similar layers had found [3–5]. "

func BenchmarkAbstract(b *testing.B) {
	s := strings.Repeat(paragraph, 6)
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"Tokens", func() { text.Tokens(s) }},
		{"Sentences", func() { text.Sentences(s) }},
		{"Clean", func() { text.Clean(s) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(s)))
			for b.Loop() {
				c.run()
			}
		})
	}
}
