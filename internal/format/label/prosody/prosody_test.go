package prosody

import (
	"fmt"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/formattest"
)

const sample = "<file>\t7_20_000001_000000.txt\nMr\tNA\tNA\tNA\tNA\nLee\t2\t0\t2.1\t0.3\nleft\t0\t2\t0.1\t2.0\n.\tNA\tNA\tNA\tNA\n" +
	"<file>\t7_20_000001_000001.txt\nWhy\t1\t0\t0.9\t0.1\n?\tNA\tNA\tNA\tNA\n" +
	"<file>\t7_21_000000_000000.txt\nRain\t3\t0\t0.9\t0.1\n" +
	"<file>\t7_22_000000_000000.txt\nSnow\t0\n"

var labelled = format.ReadOptions{Marks: format.Words, Labels: true}

func TestRead(t *testing.T) {
	for _, file := range []string{sample, strings.ReplaceAll(sample, "\n", "\r\n\r\n")} {
		var got []string
		for _, rec := range formattest.Read(t, Format, file, labelled).Records {
			line := fmt.Sprintf("%s|%s|%s|%v", rec.ID, rec.Title, rec.Text, rec.Err != nil)
			for _, w := range rec.Words {
				line += fmt.Sprint(" ", w.In(rec.Text), "=", w.Score)
			}
			got = append(got, line)
		}
		const want = `7_20_000001_000000||Mr Lee left.|false Lee=1 left=0
7_20_000001_000001|Mr Lee left.|Why?|false Why=1
7_21_000000_000000|||true
7_22_000000_000000||Snow|false Snow=0`
		if strings.Join(got, "\n") != want || !Format.Sniff([]byte(file)) {
			t.Errorf("got\n%s", strings.Join(got, "\n"))
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, file string) {
		for _, rec := range formattest.Read(t, Format, file, labelled).Records {
			for _, w := range rec.Words {
				if w.In(rec.Text) != w.Text {
					t.Fatalf("%q is not at %v of %q", w.Text, w.Span, rec.Text)
				}
			}
		}
	})
}
