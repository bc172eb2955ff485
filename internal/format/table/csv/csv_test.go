package csv

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/formattest"
	"github.com/salient/salient/internal/format/paper/ris"
	_ "github.com/salient/salient/internal/sys/seeded"
	"github.com/salient/salient/text"
)

func TestATableAsPeopleSaveIt(t *testing.T) {
	const want = "a|Stop, look|{\"year\":\"2020\"}\nb|Say \"hi\"|{\"year\":\"\"}"
	for name, file := range map[string]string{
		"clean":            "id,text,year\na,\"Stop, look\",2020\nb,\"Say \"\"hi\"\"\",\n",
		"semicolons":       "ID;Text;year\r\na;Stop, look;2020\r\nb;Say \"hi\";\r\n",
		"tabs and old Mac": "id\ttext\tyear\ra\tStop, look\t2020\rb\tSay \"hi\"",
		"bars":             "id|text|year\na|Stop, look|2020\nb|Say \"hi\"|",
		"sep line":         "sep=:\nid:text:year\na:Stop, look:2020\nb:Say \"hi\":",
		"title":            "Abstracts\nSummary, 2024\n\nid;abstract;year\na;Stop, look;2020\nb;Say \"hi\";",
		"padded":           "Slogans;;;;\n;;;;\n;id;text;year;\n;a;Stop, look;2020;\n;;;;\n;b;Say \"hi\";;\n\x1a",
		"spaces":           "id, text, year\na, \"Stop, look\" , 2020\nb, Say \"hi\", ",
		"joined with cat":  "id;text;year\na;Stop, look;2020\n\ufeffid;text;year\nb;Say \"hi\";",
	} {
		if got := formattest.Read(t, Commas, file, format.ReadOptions{}); !got.Matches(want) {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

var tables = []struct {
	name, file, want string
	opts             format.ReadOptions
}{
	{name: "CRLF in a cell stays", file: "text,n\r\n\"a\r\nb\",1\r\n", want: "|a\r\nb|{\"n\":\"1\"}"},
	{
		name: "one column",
		file: "text\nStop, look; listen\n\"Really\" works\n\"a, b\"",
		want: "|Stop, look; listen\n|\"Really\" works\n|a, b",
	},
	{
		name: "an open quote spoils one row",
		file: "id,text\n1,\"oops\n2,fine\n3,\"so, too\"",
		want: "1|line 2: a double quote opens...\n2|fine\n3|so, too",
	},
	{name: "an open quote in TSV is text", file: "id\ttext\n1\t\"oops\n2\tfine", want: "1|\"oops\n2|fine"},
	{
		name: "stray quotes swallow no rows",
		file: "id\ttext\tlang\n1\t\"Dream,” I said.\ten\n2\tGo.\ten\n3\tSay “on.\"\ten\n4\tWin.\ten",
		want: "1|\"Dream,” I said.|...\n2|Go.|...\n3|Say “on.\"|...\n4|Win.|...",
	},
	{
		name: "nor from the first column to the last",
		file: "text\tsize\r\n\"Go\t1\r\n\r\nStop\t5\"\r\n",
		want: "|\"Go|...\n|Stop|{\"size\":\"5\\\"\"}",
	},
	{name: "nor cells", file: "text\tsize\n\"Go\t5\"", want: "|\"Go|{\"size\":\"5\\\"\"}"},
	{
		name: "nor numbered rows of CSV",
		file: "id;text\na1;\"Go\na2;On\na3;Stop\"",
		want: "a1|line 2: a double quote opens...\na2|On\na3|Stop\"",
	},
	{name: "paragraphs are no rows", file: "id\ttext\n1\t\"One\n\tTwo\"", want: "1|One\n\tTwo"},
	{name: "nor is prose", file: "id,text\n1,\"One\nTwo, three\"", want: "1|One\nTwo, three"},
	{name: "Web of Science, saved again", file: "TI;ID;AB;UT\nGels;SOL;We dried gels.;WOS:1",
		want: `WOS:1|We dried gels.|{"title":"Gels","Keywords Plus":"SOL"}`},
	{
		name: "an empty column",
		file: "id,abstract,text\n1,Gels,\n2,Sols,Whole\n3,Dyes,",
		want: "1|Gels\n2|Whole|{\"abstract\":\"Sols\"}\n3|Dyes",
	},
	{
		name: "a description stands in only for an empty column",
		file: "text,line,description\n,1,A gel\nGo,2,A sol\n,3,A dye",
		want: "|A gel|...\n|Go|...\n||...",
	},
	{
		name: "nothing stands in for a named column",
		file: "abstract,text\nGels,",
		opts: format.ReadOptions{TextField: "text"},
		want: "||...",
	},
	{
		name: "tags in an abstract",
		file: "Abstract,n\n<p>TiO<inf>2</inf> &amp; 10<sup>5</sup></p>,1",
		opts: format.ReadOptions{Marks: format.Spans},
		want: "|TiO2 & 10⁵|...",
	},
	{
		name: "but not in any text",
		file: "text,n\n<p>Go</p>,1",
		opts: format.ReadOptions{Marks: format.Spans},
		want: "|<p>Go</p>|...",
	},
	{
		name: "an unquoted comma",
		file: "id,text\n1,a, b\n2\n3,",
		want: "1|line 2: the row has 3 columns...\n2|line 3: the row ends...\n3|",
	},
	{name: "a cell that reads like a name", file: ",kind,content\n0,text,x", want: `|x|{"1":"0","kind":"text"}`},
	{
		name: "data is not taken for a header",
		file: "id,kind,title\n1,summary,x\n2,b,y",
		want: `stop: in:1: no field is named text, abstract or the like; name one of ("id", "kind", "title") with --text-field, or give --no-header if this row is data`,
	},
	{name: "no guess by elimination", file: "id,year\n1,2020", want: "stop: in:1: no field is named text..."},
	{name: "two text columns", file: "text,text\na,b", want: `stop: in:1: both "text" and "text"...`},
	{
		name: "by name",
		file: "Report\ndoi;Title\nd;x",
		opts: format.ReadOptions{TextField: "title", IDField: "DOI"},
		want: "d|x",
	},
	{
		name: "by number",
		file: "a,x\nb,y",
		opts: format.ReadOptions{NoHeader: true, TextField: "2", IDField: "1"},
		want: "a|x\nb|y",
	},
	{
		name: "no header",
		file: "text\nStop, look\nGo",
		opts: format.ReadOptions{NoHeader: true},
		want: "|text\n|Stop, look\n|Go",
	},
	{name: "named delimiter", file: "id text\n1 \"a b\"", opts: format.ReadOptions{Delimiter: ' '}, want: "1|a b"},
	{
		name: "too many columns",
		file: "text,n\n" + strings.Repeat(",", format.MaxColumns),
		want: "|line 2: the row has more than the limit of 16384 columns...",
	},
	{
		name: "too wide a header",
		file: "text" + strings.Repeat(",n", format.MaxColumns) + "\na,b",
		want: "stop: in:1: the row has more than the limit of 16384 columns...",
	},
	{name: "a user's apostrophe stays", file: "id,text\n'-a,'=b", want: "'-a|'=b"},
	{name: "only a header", file: "id,text\n", want: ""},
}

func TestRead(t *testing.T) {
	for _, c := range tables {
		if got := formattest.Read(t, Commas, c.file, c.opts); !got.Matches(c.want) {
			t.Errorf("%s: got\n%s\nwant\n%s", c.name, got, c.want)
		}
	}
}

func TestReadsWhatEncodingCSVWrites(t *testing.T) {
	cell := rapid.StringOf(rapid.RuneFrom([]rune("ab ,;\t\"\r\né")))
	rapid.Check(t, func(rt *rapid.T) {
		texts := rapid.SliceOf(cell).Draw(rt, "texts")
		var file strings.Builder
		w := csv.NewWriter(&file)
		w.Comma = rapid.SampledFrom([]rune(",;\t")).Draw(rt, "delimiter")
		rows := [][]string{{"id", "text"}}
		for _, s := range texts {
			rows = append(rows, []string{"1", s})
		}
		if err := w.WriteAll(rows); err != nil {
			rt.Fatal(err)
		}
		got := formattest.Read(t, Commas, file.String(), format.ReadOptions{})
		if len(got.Records) != len(texts) {
			rt.Fatalf("got %q", got)
		}
		for i, rec := range got.Records {
			if rec.Text != texts[i] || rec.Err != nil {
				rt.Fatalf("row %d is %q, %v", i, rec.Text, rec.Err)
			}
		}
	})
}

func TestSniff(t *testing.T) {
	for head, want := range map[string]bool{
		"id,text\n1,a\n": true, "id, text\n1, a": true, "id,headline\n1,a": true, "sep=|\nid|text": true, "Spring ads\n\nYear;Quotes\n1;a\n2;b": true,
		"Text, and more\nHello, world": false, "text\na": false, "a,b\n1,2": false, "Buy now\nCopy,paste\nRinse,repeat\nDone": false,
	} {
		if Commas.Sniff([]byte(head)) != want {
			t.Errorf("%q: want %v", head, want)
		}
	}
}

func TestWriteKeyphrases(t *testing.T) {
	bad := format.Record{Document: text.Document{ID: "b"}, Err: errors.New("why")}
	paper := formattest.Paper()
	paper.Summary = paper.Summary[:2]
	empty := format.Record{Document: text.Document{ID: "e"}, Meta: []byte(`{"title":"=1+1","new":true}`)}
	const want = `id,text,type,score,start,end,page,term,rank,relations,year,title,meta,error
b,,,,,,,,,,,,,why
p,"Atomic layer depo-
sition",Process,0.9,2,27,1,Atomic layer deposition,1,Synonym-of ALD,2020,R&D,,
p,ALD,Process,0.8,29,32,1,Atomic layer deposition,1,,2020,R&D,,
p,zinc oxide,Material,0.7,37,47,2,zinc oxide,2,,2020,R&D,,
e,,,,,,,,,,,'=1+1,"{""new"":true}",
`
	if got := formattest.Write(t, Commas, format.WriteOptions{Marks: format.Spans}, bad, paper, empty); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestPapersShareColumns(t *testing.T) {
	var records []format.Record
	for _, meta := range []string{
		`{"Title":"A","Publication Year":"2020"}`,
		`{"title":"B","doi":"10.5555/b","year":2019,"DOI":"10.5555/b"}`,
		`{"Article Title":"C","date":"2018-01-01"}`,
	} {
		records = append(records, format.Record{Meta: []byte(meta), Format: &ris.Format})
	}
	const want = `id,text,keywords,keyword_scores,Title,Publication Year,doi,meta,error
,,,,A,2020,,,
,,,,B,2019,10.5555/b,,
,,,,C,2018,,"{""date"":""2018-01-01""}",
`
	if got := formattest.Write(t, Commas, format.WriteOptions{Marks: format.Keywords}, records...); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestWriteEmphasis(t *testing.T) {
	const want = "\ufeffid\ttext\tmarked\temphasized\tspans\tmeta\terror\n1\tNever stop now\t**Never** stop **now**\tNever now\t[[0,5],[11,14]]\t\t\n"
	if got := formattest.Write(t, Tabs, format.WriteOptions{Marks: format.Words, BOM: true},
		formattest.Poster("Never stop now")); got != want {
		t.Errorf("got %q", got)
	}
}

func TestSafeRow(t *testing.T) {
	for cell, guarded := range map[string]bool{"=A1": true, "+A1": true, "-2+3": true, "@SUM(1)": true, " =1": true, "\tx": true, "＝1": true, "-Inf": true, "'=1": true, "'tis": false,
		"-1.5": false, "a=b": false, "": false} {
		if got := SafeRow([]string{cell})[0]; got != map[bool]string{true: "'"}[guarded]+cell {
			t.Errorf("%q became %q", cell, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range tables {
		f.Add(c.file[:min(len(c.file), 200)], c.opts.NoHeader)
	}
	f.Fuzz(func(t *testing.T, file string, noHeader bool) {
		Commas.Sniff([]byte(file))
		got := formattest.Read(t, Commas, file, format.ReadOptions{NoHeader: noHeader})
		rows, err := csv.NewReader(strings.NewReader(formattest.Write(t, Commas,
			format.WriteOptions{Marks: format.Words}, got.Records...))).ReadAll()
		if err != nil || len(rows) != 1+len(got.Records) {
			t.Errorf("%d records became %d rows: %v", len(got.Records), len(rows), err)
		}
	})
}

func TestIDsTextsAndFieldsSurviveTheGuard(t *testing.T) {
	cell := rapid.StringOf(rapid.RuneFrom([]rune("'=-@+1a é\t")))
	rapid.Check(t, func(rt *rapid.T) {
		rec := formattest.Poster(cell.Draw(rt, "text") + " big")
		rec.ID = strings.TrimSpace(cell.Draw(rt, "id") + "x")
		note := cell.Draw(rt, "note")
		rec.Meta = format.Meta{{Name: "=note", Value: format.Marshal(note)}}.JSON()
		file := formattest.Write(t, Commas, format.WriteOptions{Marks: format.Words}, rec)

		rows, err := csv.NewReader(strings.NewReader(file)).ReadAll()
		if err != nil {
			rt.Fatal(err)
		}
		for _, cell := range slices.Concat(rows...) {
			if needsGuard(cell) && !strings.HasPrefix(cell, guard) {
				rt.Fatalf("%q would run", cell)
			}
		}
		var spans [][2]int
		var words []string
		_ = json.Unmarshal([]byte(rows[1][4]), &spans)
		for _, span := range spans {
			words = append(words, string([]rune(rows[1][1])[span[0]:span[1]]))
		}
		if got := SafeRow([]string{strings.Join(words, " ")})[0]; got != rows[1][3] {
			rt.Fatalf("the spans give %q in %q", got, rows[1])
		}

		back := formattest.Read(t, Commas, file, format.ReadOptions{}).Records[0]
		meta, _ := format.ParseMeta(back.Meta)
		if field, _ := meta.At("=note"); back.ID != rec.ID || back.Text != rec.Text || field.Text() != note {
			rt.Fatalf("%q came back as %q, %q and %s", file, back.ID, back.Text, back.Meta)
		}
	})
}

func TestFieldsBeyondTheLastColumnGoInMeta(t *testing.T) {
	const fields = 100_000
	var meta format.Meta
	for i := range fields {
		meta.Add("f"+strconv.Itoa(i), i)
	}
	rec := formattest.Poster("Go")
	rec.Meta = meta.JSON()
	rows, err := csv.NewReader(strings.NewReader(formattest.Write(t, Commas, format.WriteOptions{Marks: format.Words},
		rec))).ReadAll()
	if err != nil || len(rows[0]) != format.MaxColumns {
		t.Fatalf("there are %d columns: %v", len(rows[0]), err)
	}
	others, _ := format.ParseMeta([]byte(rows[1][format.MaxColumns-2]))
	if inColumns := slices.Index(rows[0], "meta") - slices.Index(rows[0], "f0"); inColumns+len(others) != fields {
		t.Errorf("%d fields have columns, and %d are in meta", inColumns, len(others))
	}
}
