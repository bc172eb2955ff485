package text_test

import (
	"fmt"

	"github.com/salient/salient/text"
)

func ExampleTokens() {
	s := "Don't pay $4.99 for Ca(OH)2 (see Fig. 2)."
	for _, t := range text.Tokens(s) {
		fmt.Printf("<%s>", t.In(s))
	}
	// Output: <Don't><pay><$4.99><for><Ca(OH)2><(><see><Fig.><2><)><.>
}

func ExampleSentences() {
	s := "we added 0.5 g, cf. fig. 2. nothing happened."
	for _, sentence := range text.Sentences(s) {
		fmt.Println(sentence.In(s))
	}
	// Output:
	// we added 0.5 g, cf. fig. 2.
	// nothing happened.
}

func ExampleClean() {
	s := "Thin ﬁlms by vapour depo-\nsition"
	c := text.Clean(s)
	last := text.Words(c.Text)[4]
	fmt.Println(c.Text)
	fmt.Printf("%q came from %q\n", last.In(c.Text), c.Original(last).In(s))
	// Output:
	// Thin films by vapour deposition
	// "deposition" came from "depo-\nsition"
}

func ExampleNewOffsets() {
	s := "🎉 Cafe\u0301 opens tonight"
	tonight := text.Words(s)[3]
	for _, unit := range []text.Unit{text.Bytes, text.CodePoints, text.UTF16} {
		offsets := text.NewOffsets(s, unit)
		fmt.Println(unit, offsets.FromBytes(tonight.Start), offsets.FromBytes(tonight.End))
	}
	// Output:
	// bytes 18 25
	// codepoints 14 21
	// utf16 15 22
}
