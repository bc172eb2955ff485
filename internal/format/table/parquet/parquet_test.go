package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/formattest"
	"github.com/salient/salient/internal/format/table/jsonl"
	"github.com/salient/salient/text"
)

// arrowFile was written by pyarrow, with zstd and two row groups. It has a column of each kind that needs care.
func arrowFile(t *testing.T) string {
	data, err := os.ReadFile("testdata/arrow.parquet")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestReadsWhatArrowWrites(t *testing.T) {
	const want = `7|We etched silicon wafers.|{"tags":["a","b"],"who":{"n":"x","k":[[1,2],[3]]},"day":"2020-01-02","at":"2020-01-02T03:04:05Z",` +
		`"price":-1.50,"f":0.1,"m":[{"key":"k","value":1}],"u":18446744073709551615,"n":null}
8|line 2: the field "Abstract" is null, not a string
9|Café deposition|{"tags":null,"who":{"n":null,"k":[[],null]},"day":null,"at":null,"price":2.25,"f":null,"m":[],"u":1,"n":null}`
	if got := formattest.Read(t, Format, arrowFile(t), format.ReadOptions{}); !got.Matches(want) {
		t.Errorf("got\n%s", got)
	}
}

func TestTheTextMayLieInANestedColumn(t *testing.T) {
	got := formattest.Read(t, Format, arrowFile(t), format.ReadOptions{TextField: "who.n"})
	if got.Err != nil || got.Records[0].Text != "x" {
		t.Errorf("got\n%s", got)
	}
}

func TestFaultsOfTheWholeFile(t *testing.T) {
	file := arrowFile(t)
	if got := formattest.Read(t, Format, file,
		format.ReadOptions{TextField: "title"}); !got.Matches(`stop: no field is named "title"...`) {
		t.Errorf("no such column: %s", got)
	}
	for _, damaged := range []string{"", file[:len(file)-9], file[:4] + strings.Repeat("\x00", 100) + file[104:]} {
		if got := formattest.Read(t, Format, damaged, format.ReadOptions{}); got.Err == nil ||
			!strings.Contains(got.Err.Error(), "damaged or cut off") {
			t.Errorf("%d bytes: %s", len(damaged), got)
		}
	}
}

func TestResultsReadBack(t *testing.T) {
	bad := format.Record{Document: text.Document{ID: "b"}, Err: errors.New("why")}
	empty := format.Record{Document: text.Document{ID: "e"}, Meta: []byte(`{"year":1}`)}
	for marks, rec := range map[format.Marks]format.Record{format.Keywords: formattest.Keywords(), format.Spans: formattest.Paper(), format.Words: formattest.Poster("🎉 Cafe\u0301 \xff opens")} {
		file := formattest.Write(t, Format, format.WriteOptions{Marks: marks}, rec, bad, empty)
		got := formattest.Read(t, Format, file, format.ReadOptions{Marks: marks, Labels: true})
		if len(got.Records) != 3 || !errors.Is(got.Records[1].Err, format.ErrNoResult) || !Format.Sniff([]byte(file)) {
			t.Fatalf("%s: %s", marks, got)
		}
		for i, want := range map[int]format.Record{0: rec, 2: empty} {
			wanted := strings.ReplaceAll(string(jsonl.Marshal(want, marks, text.CodePoints)), `\ufffd`, "\ufffd")
			if back := string(jsonl.Marshal(got.Records[i], marks, text.CodePoints)); back != wanted {
				t.Errorf("%s: got %s, want %s", marks, back, wanted)
			}
		}
	}
}

func TestRowGroupsBoundMemory(t *testing.T) {
	rec := format.Record{Document: text.Document{Text: strings.Repeat("a", groupSize/2)}}
	file := formattest.Write(t, Format, format.WriteOptions{Marks: format.Spans}, rec, rec, rec)
	opened, err := parquet.OpenFile(strings.NewReader(file), int64(len(file)))
	if err != nil || len(opened.RowGroups()) != 2 {
		t.Errorf("want two row groups: %v", err)
	}
}

func TestHalfFloats(t *testing.T) {
	file, err := os.ReadFile("testdata/float16.parquet")
	if err != nil {
		t.Fatal(err)
	}
	const want = `|Dream big today|{"f16":1.5}
|Start small now|{"f16":2}
|Keep going|{"f16":null}`
	if got := formattest.Read(t, Format, string(file), format.ReadOptions{}); !got.Matches(want) {
		t.Errorf("got\n%s", got)
	}
	for bits, want := range map[uint16]float64{0xc500: -5, 0x7bff: 65504, 0x0001: 0x1p-24, 0: 0} {
		if got := float16(bits); got != want {
			t.Errorf("%#x is %v, want %v", bits, got, want)
		}
	}
}

func TestTheRowGroupsCountTheRows(t *testing.T) {
	file := []byte(arrowFile(t))
	opened, err := parquet.OpenFile(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	opened.Metadata().NumRows = 0
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), opened.Metadata())
	if err != nil {
		t.Fatal(err)
	}
	end := len(file) - 8
	file = append(file[:end-int(binary.LittleEndian.Uint32(file[end:]))], footer...)
	file = binary.LittleEndian.AppendUint32(file, uint32(len(footer)))
	if got := formattest.Read(t, Format, string(file)+"PAR1",
		format.ReadOptions{}); !got.Matches("7|...\n8|...\n9|...") {
		t.Errorf("got\n%s", got)
	}
}

// terse compresses no values to no bytes, as some writers do.
type terse struct {
	compress.Codec
	emptied *bool
}

func (c terse) Encode(dst, src []byte) ([]byte, error) {
	if len(src) == 0 {
		*c.emptied = true
		return dst[:0], nil
	}
	return c.Codec.Encode(dst, src)
}

func TestAPageOfNullsMayBeEmpty(t *testing.T) {
	type row struct {
		Text  string   `parquet:"text"`
		Score *float32 `parquet:"score,optional,plain"`
	}
	for _, codec := range []compress.Codec{&parquet.Snappy, &parquet.Gzip, &parquet.Zstd} {
		var file bytes.Buffer
		var emptied bool
		err := parquet.Write(&file, []row{{Text: "Go"}}, parquet.DataPageVersion(2),
			parquet.Compression(terse{codec, &emptied}))
		if err != nil || !emptied {
			t.Fatalf("no empty page was written: %v", err)
		}
		if got := formattest.Read(t, Format, file.String(), format.ReadOptions{}); !got.Matches(`|Go|{"score":null}`) {
			t.Errorf("%s: got %s", codec, got)
		}
	}
}
