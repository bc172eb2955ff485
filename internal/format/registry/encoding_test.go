package registry

import (
	"errors"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
)

func TestLegacyEncodingsAreNamedAndNeverGuessed(t *testing.T) {
	const cue = "1\n00:00:01,000 --> 00:00:02,000\n"
	for _, c := range []struct {
		name, content, charset, want string
		line                         int
	}{
		{"a.srt", cue + "Никогда", "windows-1251", "Никогда", 3},
		{"a.srt", cue + "永不放弃", "gbk", "永不放弃", 3},
		{"a.csv", "id,text\n1,Łódź\n", "windows-1250", "Łódź", 2},
		{"a.csv", "id,text\r1,café\r", "macintosh", "café", 2},
		{"a.csv", "id,text\n1,\"Thin\nα-alumina\"\n", "shift_jis", "α-alumina", 3},
		{"a.jsonl", `{"text":"café"}`, format.Windows1252, "café", 1},
		{"a.json", "[\n{\"text\":\n\"café\"}]", format.Windows1252, "café", 3},
		{"a.txt", "Thin\ncafé.", format.Windows1252, "café", 2},
		{"a.md", "# Thin\n\ncafé.", format.Windows1252, "café", 3},
		{"a.html", "<meta name=a>\n<p>café</p>", format.Windows1252, "café", 2},
		{"a.ris", "TY  - JOUR\nAB  - café\nER  - \n", format.Windows1252, "café", 2},
		{"a.bib", "@misc{a,\nabstract={café}}", format.Windows1252, "café", 2},
		{"a.xml", "<article><front/>\n<body><p>café</p></body></article>", format.Windows1252, "café", 2},
	} {
		file := string(format.Encoding{Charset: c.charset}.Encode([]byte(c.content)))
		named := readStream(t, c.name, file, format.ReadOptions{Marks: format.Spans, Charset: c.charset})
		if len(named.Records) != 1 || !strings.Contains(named.Records[0].Text, c.want) {
			t.Errorf("%s as %s: %q", c.name, c.charset, named)
		}

		unnamed := readStream(t, c.name, file, format.ReadOptions{Marks: format.Spans})
		err := unnamed.Err
		for _, rec := range unnamed.Records {
			if err = errors.Join(err, rec.Err); rec.Err == nil {
				t.Errorf("%s in %s gives %q", c.name, c.charset, rec.Text)
			}
		}
		if placed, ok := errors.AsType[*format.Error](err); !ok || placed.Line != c.line ||
			!strings.Contains(err.Error(), "--encoding") {
			t.Errorf("%s in %s: %v", c.name, c.charset, err)
		}
	}
}
