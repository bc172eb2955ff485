package registry

import (
	"bytes"
	"compress/gzip"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/formattest"
)

func gzipped(s string) string {
	var buf bytes.Buffer
	z := gzip.NewWriter(&buf)
	_, _ = io.WriteString(z, s) // a buffer takes all
	_ = z.Close()
	return buf.String()
}

func utf16(s string) string {
	return string(format.Encoding{Charset: format.UTF16LE, BOM: true}.Encode([]byte(s)))
}

func readStream(t *testing.T, name, content string, opts format.ReadOptions) formattest.Outcome {
	return formattest.Collect(t, opts, func(opts format.ReadOptions) iter.Seq2[format.Record, error] {
		return Records([]Source{Stream(name, strings.NewReader(content))}, nil, opts)
	})
}

func TestFormatByNameAndContent(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"stdin", "café", "text"},
		{"stdin", `{"text":"café"}`, "jsonl"},
		{"stdin", gzipped(utf16(`[{"text":"café"}]`)), "json"},
		{"stdin", "text;n\r\ncafé;1\r\n", "csv"},
		{"a.CSV.gz", gzipped("text\ncafé"), "csv"},
		{"a.txt", utf16("text\tn\r\ncafé\t1\r\n"), "tsv"},
		{"a.json", "\ufeff" + `{"text":"café"}`, "json"},
		{"a.gz", "café", "text"},
		{"a.md", "café", "markdown"},
		{"stdin", "# café\n\n```\ncode\n```\n", "markdown"},
		{"stdin", "---\ntitle: x\n---\ncafé", "markdown"},
		{"stdin", "Spring ads\n\nID;Slogan\n1;café\n", "csv"},
		{"stdin", `["café"]`, "json"},
	} {
		got := readStream(t, c.name, c.content, format.ReadOptions{Marks: format.Words})
		if len(got.Records) != 1 || strings.TrimSpace(got.Records[0].Text) != "café" ||
			got.Records[0].Format.Name != c.want {
			t.Errorf("%s holding %q: want %s, got %q", c.name, c.content, c.want, got)
		}
	}
}

func TestProseIsPlainText(t *testing.T) {
	for _, line := range []string{"[door slams] Run", `["Run!" she shouts]`, "{name} wins", "PAR1 is a receptor", "1984", "Text, and more", "<3 you", "@home tonight", "# 1 fan", "%PDF is a prefix", "bad byte\x00"} {
		for _, marks := range []format.Marks{format.Words, format.Spans} {
			if got := readStream(t, "stdin", line+"\n", format.ReadOptions{Marks: marks}); len(got.Records) != 1 ||
				got.Records[0].Format.Name != plainText {
				t.Errorf("%q for %s: %q", line, marks, got)
			}
		}
	}
}

func TestUnreadableInputs(t *testing.T) {
	packed := gzipped("one\n" + strings.Repeat("x", 50))
	for content, want := range map[string]string{
		"\x89PNG\r\n":                       "stop: in: this is a picture...",
		strings.Repeat("\x01\x02\x03a", 20): "stop: in: this is a binary file...",
		packed[:len(packed)-4]:              "1|one\nstop: in:2: the gzip file is damaged or cut off...",
	} {
		if got := readStream(t, "in", content, format.ReadOptions{Marks: format.Words}); !got.Matches(want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestATextPastTheLimitSpoilsOnlyItself(t *testing.T) {
	got := readStream(t, "in", strings.Repeat("a", int(format.MaxText)+1)+"\nnext",
		format.ReadOptions{Marks: format.Words})
	if !got.Matches("1|in:1: the line is larger than the limit of 20 MB...\n2|next") {
		t.Errorf("%.200s", got)
	}
}

func TestAFilePastItsLimitIsRefusedByItsSize(t *testing.T) {
	for name, want := range map[string]string{"a.srt": "20 MB", "a.txt": "20 MB", "a.html": "200 MB", "a.xlsx": "200 MB", "a.bib": "200 MB"} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte("small"), 0o600); err != nil {
			t.Fatal(err)
		}
		got := formattest.Collect(t, format.ReadOptions{Marks: format.Spans},
			func(opts format.ReadOptions) iter.Seq2[format.Record, error] {
				return Records([]Source{{Name: name, Path: path, Size: 1 << 30}}, nil, opts)
			})
		if !strings.Contains(got.String(), "limit of "+want) {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func FuzzDetect(f *testing.F) {
	for _, head := range []string{"T\n\nid;text\n1;a\n", `["a"]`, "# a\n```\n", "TY  - JOUR\nER  - \n", "<article><front>", "@misc{a,", "1_0\ta\t0.5\n", utf16("WEBVTT")} {
		f.Add([]byte(head))
	}
	f.Fuzz(func(t *testing.T, head []byte) {
		for _, marks := range []format.Marks{format.Words, format.Spans} {
			if found, err := detect(Source{Name: format.StandardInput}, head,
				format.ReadOptions{Marks: marks}); err == nil && !found.Reads.Has(marks) {
				t.Errorf("%s cannot be read for %s", found.Name, marks)
			}
		}
	})
}

func TestMarksInATableAreLabels(t *testing.T) {
	got := readStream(t, "a.csv", "id,text\n1,Dream **big**", format.ReadOptions{Marks: format.Words, Labels: true})
	if !got.Matches("1|Dream big") || !got.Records[0].Words[1].Emphasized {
		t.Errorf("%+v", got.Records)
	}
}

func TestALineIsReadBeforeTheNextIsWritten(t *testing.T) {
	for _, first := range []string{"Go\n", "{\"text\":\"Go\"}\n", "id,text\n1,Go\n"} {
		r, w := io.Pipe()
		go func() { _, _ = io.WriteString(w, first) }()
		for rec := range Records([]Source{Stream("stdin", r)}, nil, format.ReadOptions{Context: t.Context(), Marks: format.Words}) {
			if rec.Text != "Go" {
				t.Errorf("%q: %+v", first, rec)
			}
			break
		}
		w.Close()
	}
}

func TestFolder(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"b.txt": "bee", "b.ann": "T1\tMaterial 0 3\tbee\n", "b.xml": "<what-b-came-from/>", "a.txt": "one\ntwo", "sub/c.jsonl": `{"text":"x"}` + "\n" + `{"text":"y"}` + "\n",
		"c.csv": "no,column", "logo.gif": "", ".hidden.txt": "", ".git/x.txt": "", "~$lock.xlsx": "", "out.jsonl.resume/state.json": "",
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got := formattest.Collect(t, format.ReadOptions{Marks: format.Spans, Labels: true},
		func(opts format.ReadOptions) iter.Seq2[format.Record, error] {
			sources, err := List(dir, nil, opts)
			if err != nil {
				t.Fatal(err)
			}
			return Records(sources, nil, opts)
		})
	if !got.Matches("a|one\ntwo\nb|bee\nc:1|x\nc:2|y\nstop: " + filepath.Join(dir, "c.csv") + ":1: no field...") {
		t.Fatalf("got\n%s", got)
	}
	if got.Records[0].Format.Name != standoff || len(got.Records[1].Phrases) != 1 {
		t.Errorf("not read as brat: %+v", got.Records[:2])
	}
	if len(got.Warnings) != 1 || !strings.HasSuffix(got.Warnings[0], "1, such as logo.gif") {
		t.Errorf("warnings: %q", got.Warnings)
	}
	for i, rec := range got.Records[1:] {
		if before := got.Records[i].Progress; rec.Progress <= before || i == 2 && rec.Progress != 1 {
			t.Errorf("progress goes from %v to %v", before, rec.Progress)
		}
	}
}

func TestLookUp(t *testing.T) {
	if f, err := Writer(".MD", format.Words); err != nil || f.Name != "markdown" {
		t.Errorf("by extension: %v", err)
	}
	if _, err := Writer("xlsx", format.Words); err == nil ||
		!strings.HasPrefix(err.Error(), "xlsx is not written for emphasis; use one of: ") {
		t.Error(err)
	}
	for path, want := range map[string]string{"a.txt": "text", "a.json": "json", "a.jsonl.gz": "jsonl"} {
		for _, marks := range []format.Marks{format.Words, format.Spans} {
			if got := WriterFor(path, marks, nil).Name; got != want {
				t.Errorf("%s is written as %s", path, got)
			}
		}
	}
}

func TestEveryFormatIsComplete(t *testing.T) {
	for _, f := range All {
		if f.Summary == "" || (f.Read == nil) != (f.Reads == 0) || (f.NewWriter == nil) != (f.Writes == 0) {
			t.Errorf("%s lacks a summary, a reader or a writer", f.Name)
		}
	}
}

func TestATranscriptIsKnownHoweverLongItsText(t *testing.T) {
	long := `{"language":"en","text":"` + strings.Repeat(`We said \"go\". `, 2000) + `"`
	for file, want := range map[string]string{
		long + `,"segments":[{"start":0,"end":1,"text":"Go"}]}`: "whisper",
		long + "}\n" + `{"text":"Go"}`:                          "jsonl",
	} {
		opts := format.ReadOptions{Context: t.Context(), Marks: format.Words, Warn: func(string) {}}
		var last format.Record
		for rec := range Records([]Source{Stream("stdin", strings.NewReader(file))}, nil, opts) {
			last = rec
		}
		if last.Err != nil || last.Format.Name != want || last.Text != "Go" {
			t.Errorf("got %.40q (error %v), want the last text of %s", last.Text, last.Err, want)
		}
	}
}
