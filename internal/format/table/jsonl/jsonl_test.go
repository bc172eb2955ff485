package jsonl

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/formattest"
	_ "github.com/salient/salient/internal/sys/seeded"
	"github.com/salient/salient/text"
)

var inputs = []struct {
	name, file, want string
	opts             format.ReadOptions
}{
	{
		name: "lines",
		file: "{\"id\":\"a\",\"text\":\"x\",\"z\":1.50,\"a\":[]}\r\n\r\n\ufeff{\"Text\":\"y\"}",
		want: "a|x|{\"z\":1.50,\"a\":[]}\n|y",
	},
	{
		name: "empty texts",
		file: `{"text":""}` + "\n" + `{"text":" \t"}` + "\n" + `{"id":3,"text":null}` + "\n" + `{"text":"?!"}`,
		want: "|\n| \t\n3|line 3: the field \"text\" is null, not a string\n|?!",
	},
	{
		name: "bad lines stop nothing",
		file: "{\"text\":\n{oops\nnull\n[1]\n{\"text\":\"x\"}\n",
		want: "|line 1: not valid JSON...\n|line 2: not valid JSON...\n|line 3: the record is null...\n|line 4: the record is a list...\n|x",
	},
	{name: "lines cut from an array", file: "{\"text\":\"x\"},\n{\"text\":\"y\"},\n", want: "|x\n|y"},
	{name: "a list as the first line", file: "[1]\n{\"text\":\"x\"}\n", want: "|line 1: the record is a list...\n|x"},
	{name: "a long line", file: `{"text":"` + strings.Repeat("a", 200_000) + "\"}\n\"b\"", want: "|aaa...\n|b"},
	{
		name: "array",
		file: "[\n {\"text\":\"x]\"},\n {\"text\":\"y\",},\n \"z\", 4,\n]",
		want: "|x]\n|line 3: not valid JSON...\n|z\n|line 4: the record is a number...",
	},
	{name: "cut-off array", file: "[{\"text\":\"x\"},\n{\"text\":\"y", want: "|x\nstop: the JSON ends too soon..."},
	{name: "indented", file: "{\n  \"text\": \"x\"\n}\n{\n  \"text\": \"y\"\n}\n", want: "|x\n|y"},
	{
		name: "wrapped",
		file: "{\"count\": 2, \"data\": [\n{\"text\":\"x\"},\n{\"text\":1}\n]}",
		want: "|x\n|line 3: the field...",
	},
	{name: "wrapped, with python's NaN", file: `{"data":[{"text":"x","n":NaN}]}`, want: `|x|{"n":null}`},
	{name: "two wrappers on a line", file: `{"texts":["x"]}{"texts":["y"]}`, want: "|line 1: not valid JSON..."},
	{name: "an array that is not closed", file: "[\"x\",\n4", want: "|x\n|line 2: the record is a number...\n" +
		"stop: the JSON ends too soon..."},
	{
		name: "a line after an indented record",
		file: "[{\n\"text\":\"x\"\n},\n4]",
		want: "|x\n|line 4: the record is...",
	},
	{name: "a wrapper without indents", file: "{\"data\":[\n{\"text\":\"x\"}\n]}", want: "|x"},
	{name: "texts", file: `{"texts":["x","y"]}`, want: "|x\n|y"},
	{name: "python's NaN", file: `{"text":"NaN","a":NaN,"b":-Infinity}`, want: `|NaN|{"a":null,"b":null}`},
	{name: "abstract before title", file: `{"title":"t","abstract":"a"}`, want: `|a|{"title":"t"}`},
	{
		name: "no other field stands in",
		file: `{"text":"x"}` + "\n" + `{"description":"d"}`,
		want: "|x\n|line 2: no field is named \"text\"...",
	},
	{
		name: "ambiguous",
		file: `{"body":"b","content":"c"}`,
		want: `|line 1: both "body" and "content" could hold the text; choose one with --text-field`,
	},
	{
		name: "named fields",
		file: `{"doi":"d","id":1,"title":"t"}`,
		opts: format.ReadOptions{TextField: "Title", IDField: "doi"},
		want: `d|t|{"id":1}`,
	},
	{
		name: "a nested field",
		file: `{"data":{"text":"x"}}`,
		opts: format.ReadOptions{TextField: "data.text"},
		want: `|x|{"data":{"text":"x"}}`,
	},
	{
		name: "a nested field is offered",
		file: `{"data":{"text":"x"}}`,
		want: `|line 1: no field is named text, abstract or the like; name one of ("data") with --text-field, or a nested one such as data.text`,
	},
	{
		name: "own result",
		file: `{"id":1,"text":"x","phrases":[],"relations":[],"summary":[],"meta":{"a":1}}`,
		want: `1|x|{"a":1}`,
	},
	{
		name: "own result with more fields",
		file: `{"n":2,"text":"x","phrases":[],"summary":[],"meta":{"a":1,"n":1},"z":3}`,
		want: `|x|{"a":1,"meta.n":1,"n":2,"z":3}`,
	},
	{
		name: "own keywords with more fields",
		file: `{"text":"x","keywords":[],"meta":{"a":1},"z":3}`,
		want: `|x|{"a":1,"z":3}`,
	},
	{name: "an empty field", file: `{"text":null,"abstract":"a","n":1}`, want: `|a|{"n":1}`},
	{
		name: "JATS in any field",
		file: `{"text":"<jats:p>A <jats:italic>b</jats:italic></jats:p>"}`,
		opts: format.ReadOptions{Marks: format.Keywords},
		want: "|A b",
	},
	{
		name: "pandas by columns",
		file: `{"id":{"10":"a","2":"b"},"text":{"10":"x","2":"y"}}`,
		want: `a|x|{"index":"10"}` + "\n" + `b|y|{"index":"2"}`,
	},
	{
		name: "pandas by lists",
		file: "{\n \"text\": [\"x\",\"y\"],\n \"n\": [1,NaN]\n}",
		want: `|x|{"n":1}` + "\n" + `|y|{"n":null}`,
	},
	{name: "pandas by index", file: `{"a":{"text":"x"},"b":{"text":"y"}}`, want: "a|x\nb|y"},
	{
		name: "pandas split",
		file: `{"columns":["n","text"],"index":[0,1],"data":[[1,"x"],[2,"y"]]}`,
		want: `|x|{"n":1}` + "\n" + `|y|{"n":2}`,
	},
	{
		name: "lines are no frames",
		file: `{"text":{"en":"x"}}` + "\n" + `{"text":"y"}`,
		want: "|line 1: the field \"text\" is an object...\n|y",
	},
	{
		name: "a task of Label Studio",
		file: `{"id":1,"data":{"id":"a","text":"x"},"annotations":[]}`,
		want: `a|x|{"task.id":1,"annotations":[]}`,
	},
	{name: "own error", file: `{"id":1,"error":"why"}`, want: `1|line 1: the record has no result: why`},
	{
		name: "the user's labels stay",
		file: `{"text":"x","label":[[0,1,"T"]],"meta":{}}`,
		want: `|x|{"label":[[0,1,"T"]],"meta":{}}`,
	},
	{
		name: "too deep",
		file: `{"text":"x","a":` + strings.Repeat("[", 600) + strings.Repeat("]", 600) + "}",
		want: "|line 1: the input nests more deeply than the limit of 500 levels",
	},
}

func TestRead(t *testing.T) {
	for _, c := range inputs {
		if got := formattest.Read(t, Lines, c.file, c.opts); !got.Matches(c.want) {
			t.Errorf("%s: got\n%.500s\nwant\n%s", c.name, got, c.want)
		}
	}
}

func TestMarshal(t *testing.T) {
	const want = `{"id":"p","text":"🎉 Atomic layer depo-\nsition (ALD) of zinc oxide.","phrases":[` +
		`{"text":"Atomic layer depo-\nsition","start":2,"end":27,"type":"Process","score":0.9,"display":"Atomic layer deposition","page":1},` +
		`{"text":"ALD","start":29,"end":32,"type":"Process","score":0.8,"page":1},` +
		`{"text":"zinc","start":37,"end":41,"type":"Material","score":0.5,"page":2},` +
		`{"text":"zinc oxide","start":37,"end":47,"type":"Material","score":0.7,"page":2}],` +
		`"relations":[{"type":"Synonym-of","from":0,"to":1,"score":0.95}],"summary":[` +
		`{"text":"Atomic layer deposition","type":"Process","score":0.9,"mentions":[0,1]},` +
		`{"text":"zinc oxide","type":"Material","score":0.7,"mentions":[3]},{"text":"zinc","type":"Material","score":0.5,"mentions":[2]}],` +
		`"meta":{"year":2020,"title":"R&D"}}`
	if got := string(Marshal(formattest.Paper(), format.Spans, text.CodePoints)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestEmptyAndBadRecordsKeepTheSchema(t *testing.T) {
	empty, bad := format.Record{RawID: []byte("7")},
		format.Record{Document: text.Document{ID: "b"}, Err: errors.New("why")}
	for _, c := range []struct {
		format  format.Format
		marks   format.Marks
		records []format.Record
		want    string
	}{
		{Lines, format.Words, []format.Record{empty, bad}, `{"id":7,"text":"","words":[]}` + "\n" + `{"id":"b","error":"why"}` + "\n"},
		{Array, format.Spans, []format.Record{empty, bad}, "[\n" + `{"id":7,"text":"","phrases":[],"relations":[],"summary":[]},` + "\n" + `{"id":"b","error":"why"}` + "\n]\n"},
		{Array, format.Words, nil, "[]\n"},
	} {
		if got := formattest.Write(t, c.format, format.WriteOptions{Marks: c.marks}, c.records...); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestResultsReadBackInEveryUnit(t *testing.T) {
	for marks, rec := range map[format.Marks]format.Record{format.Keywords: formattest.Keywords(), format.Spans: formattest.Paper(), format.Words: formattest.Poster("🎉 Cafe\u0301 opens tonight")} {
		for _, unit := range []text.Unit{text.CodePoints, text.Bytes, text.UTF16} {
			line := Marshal(rec, marks, unit)
			back := Unmarshal(line, format.ReadOptions{Marks: marks, Labels: true})
			if diff := cmp.Diff(rec.Document, back.Document); diff != "" || back.Err != nil {
				t.Errorf("%s in %s: %v\n%s", marks, unit, back.Err, diff)
			}
			if again := Marshal(back, marks, unit); string(again) != string(line) {
				t.Errorf("%s in %s: written again as %s", marks, unit, again)
			}
		}
	}
}

func TestOffsetsSliceTheTextThatJSONGives(t *testing.T) {
	pieces := []string{"a", " ", "é", "e\u0301", "🎉", "👩🏽\u200d🔬", "\r\n", "\xff", "\x00", "实", "\"", "\u2028"}
	rapid.Check(t, func(t *rapid.T) {
		rec := formattest.Poster(strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "text"), ""))
		for unit, slice := range map[text.Unit]func(s string, w Word) string{
			text.CodePoints: func(s string, w Word) string { return string([]rune(s)[w.Start:w.End]) },
			text.UTF16: func(s string, w Word) string {
				return string(utf16.Decode(utf16.Encode([]rune(s))[w.Start:w.End]))
			},
		} {
			var r Result
			if err := json.Unmarshal(Marshal(rec, format.Words, unit), &r); err != nil {
				t.Fatal(err)
			}
			for _, w := range r.Words {
				if got := slice(*r.Text, w); got != w.Text {
					t.Fatalf("%s: %q slices to %q", unit, w.Text, got)
				}
			}
		}
	})
}

func TestScoresKeepTheirOrderAndTheirSideOfAThreshold(t *testing.T) {
	for _, c := range []struct {
		scores [3]float64
		want   string
	}{
		{[3]float64{0.61234567, 0.29, 0.49999}, "[0.6123 0.29 0.4999]"},
		{[3]float64{0.500011, 0.500019, 0.2}, "[0.500011 0.500019 0.2]"},
		{[3]float64{0.123456, 0.123456, 1}, "[0.1234 0.1234 1]"},
	} {
		rec := formattest.Poster("a b c")
		var got []float64
		for i := range rec.Words {
			rec.Words[i].Score = c.scores[i]
		}
		for _, w := range NewResult(rec, format.Words, text.Bytes).Words {
			got = append(got, w.Score)
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%v became %v", c.scores, got)
		}
	}
}

const astray = `{"text":"TiO2-coated glass ","label":[[0,4,"Material"],[12,18,"Material"],[30,35,"Task"]]}`

func TestLabelsThatMissTheText(t *testing.T) {
	opts := format.ReadOptions{Marks: format.Spans, Labels: true}
	if got := formattest.Read(
		t,
		Lines,
		astray,
		opts,
	); !got.Matches(
		"|line 1: the span 30-35 lies outside the text's 18 characters",
	) {
		t.Errorf("strictly: %s", got)
	}
	opts.Lenient = true
	got := formattest.Read(t, Lines, astray, opts)
	want := []string{
		"in:1: the span 30-35 lies outside the text's 18 characters, and is dropped",
		"in: labels trimmed of white space: 1; labels dropped: 1",
	}
	if p := got.Records[0].Phrases; len(p) != 2 || p[0].Text != "TiO2" || p[1].Text != "glass" ||
		!cmp.Equal(got.Warnings, want) {
		t.Errorf("leniently: %v, %q", p, got.Warnings)
	}
}

const doccano = `{"id":4,"text":"é gold is a metal","entities":[{"id":9,"label":"M","start_offset":12,"end_offset":17},` +
	`{"id":3,"label":"M","start_offset":2,"end_offset":6}],"relations":[{"id":1,"from_id":3,"to_id":9,"type":"Hyponym-of"}],"label":["news"]}`

func TestDoccano(t *testing.T) {
	got := Unmarshal([]byte(doccano), format.ReadOptions{Marks: format.Spans, Labels: true})
	want := text.Document{ID: "4", Text: "é gold is a metal",
		Phrases: []text.Phrase{{Span: text.Span{Start: 3, End: 7}, Text: "gold", Type: "M", Score: 1},
			{Span: text.Span{Start: 13, End: 18}, Text: "metal", Type: "M", Score: 1}},
		Relations: []text.Relation{{Type: text.HyponymOf, From: 0, To: 1, Score: 1}}}
	if diff := cmp.Diff(want, got.Document); diff != "" || string(got.Meta) != `{"label":["news"]}` {
		t.Errorf("meta %s\n%s", got.Meta, diff)
	}
	var stressed []string
	for _, w := range Unmarshal([]byte(doccano), format.ReadOptions{Marks: format.Words, Labels: true}).Words {
		stressed = append(stressed, fmt.Sprint(w.Text, w.Score))
	}
	if got := strings.Join(stressed, " "); got != "é0 gold1 is0 a0 metal1" {
		t.Errorf("as emphasis: %s", got)
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range inputs {
		f.Add(c.file[:min(len(c.file), 200)])
	}
	f.Add(astray)
	f.Add(doccano)
	for _, c := range exports {
		f.Add(c.record)
	}
	f.Add(string(Marshal(formattest.Paper(), format.Spans, text.Bytes)))
	f.Add(string(Marshal(formattest.Poster("Go on"), format.Words, text.Bytes)))
	f.Fuzz(func(t *testing.T, file string) {
		for _, marks := range Lines.Reads.Each() {
			for _, rec := range formattest.Read(t, Lines, file, format.ReadOptions{Marks: marks, Labels: true, Lenient: true}).Records {
				if line := Marshal(rec, marks, text.UTF16); !json.Valid(line) || strings.Contains(string(line), "\n") {
					t.Errorf("wrote %q", line)
				}
			}
		}
	})
}
