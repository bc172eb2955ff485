package registry

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strconv"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// Records reads the sources in turn, each in its own format unless from names one. Records without an id are
// numbered from 1, behind their file's name if there are several files.
//
// A fault that spoils the rest of a source is yielded as the error, with a bad record that stands for what is
// lost. The caller may stop there, or go on to the next source.
func Records(sources []Source, from *format.Format, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		var before, total int64
		var used []*format.Format
		for _, src := range sources {
			total += src.Size
		}
		for _, src := range sources {
			count := 0
			for rec, err := range read(src, from, opts) {
				count++
				if rec.Format != nil && !slices.Contains(used, rec.Format) {
					used = append(used, rec.Format)
				}
				if err != nil {
					rec.ID = format.Input{Name: src.Name}.Stem()
					rec.Err = withoutOperation(err)
					rec.RestLost = true
					rec.Progress = 1
				} else if rec.ID == "" && rec.RawID == nil {
					rec.ID = numberedID(src, count, len(sources) > 1)
				}
				finish(&rec, src, opts)
				if err != nil {
					err = rec.Err
				}
				rec.Progress = (float64(before) + rec.Progress*float64(src.Size)) / float64(max(total, 1))
				if !yield(rec, err) || opts.Context.Err() != nil {
					return
				}
			}
			before += src.Size
		}
		warnOfIdle(opts.Flags(), used, Readers(opts.Marks), opts.Warn)
	}
}

// numberedID is the id of a source's nth record, if that has none of its own.
func numberedID(src Source, n int, severalSources bool) string {
	if severalSources || src.OneOfMany {
		return format.Input{Name: src.Name}.Stem() + ":" + strconv.Itoa(n)
	}
	return strconv.Itoa(n)
}

// finish does what is the same for the records of every format: it names their file, holds them to the limits, and
// gives their errors a place.
func finish(rec *format.Record, src Source, opts format.ReadOptions) {
	rec.File = cmp.Or(rec.File, src.Name)
	if opts.Marks == format.Words {
		rec.Marked = splice.StressedIn(*rec)
		rec.Slides = rec.Pages
	}
	if rec.Err == nil {
		rec.Err = rec.CheckSize()
	}
	if format.TooLarge(rec.Err) { // a bad record may be held for long
		rec.Document = text.Document{ID: rec.ID}
		rec.Source = nil
	}
	rec.Err = format.At(rec.File, rec.Line, rec.Err)
}

// read yields the records of one source, and ends after the first error.
func read(src Source, from *format.Format, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		r := src.stream
		if r == nil {
			file, err := os.Open(src.Path)
			if err != nil {
				yield(format.Record{}, err)
				return
			}
			defer file.Close()
			r = file
		}
		o := opened{packed: &countingReader{r: r}, lines: &countingReader{}}
		if err := o.open(src, from, opts); err != nil {
			yield(format.Record{}, err)
			return
		}
		for rec, err := range o.format.Read(o.input, opts) {
			rec.Format = o.format
			Complete(&rec, opts)
			if rec.Progress == 0 {
				rec.Progress = o.progress(src, rec.Line)
			}
			if !yield(rec, err) || err != nil {
				return
			}
		}
	}
}

// opened is a source that is ready for its format's reader.
type opened struct {
	format *format.Format
	input  format.Input
	packed *countingReader // beneath unpacking and decoding
	lines  *countingReader // above them
}

func (o *opened) open(src Source, from *format.Format, opts format.ReadOptions) error {
	head, r := peek(o.packed, headSize, src.Size == 0)
	gzipped := bytes.HasPrefix(head, []byte("\x1f\x8b\x08"))
	if gzipped {
		z, err := gzip.NewReader(r)
		if err != nil {
			return unpackError(err)
		}
		head, r = peek(&unpacker{z: z, opts: opts}, headSize, false)
	}
	var err error
	o.format = from
	if from == nil {
		if len(head) == headSize && hasLongText(format.DecodeHead(head, opts.Charset)) {
			head, r = peek(r, longHeadSize, src.Size == 0)
		}
		if o.format, err = detect(src, head, opts); err != nil {
			return err
		}
	}
	o.input = format.Input{Reader: r, Name: src.Name, Path: src.Path}
	if !gzipped && src.stream == nil {
		o.input.Size = src.Size
	}
	file, isFile := o.packed.r.(*os.File)
	switch {
	case o.format.Binary && isFile && !gzipped && src.Size > 0:
		o.input.Reader = io.NewSectionReader(file, 0, src.Size) // lets a reader seek instead of holding the file
		o.packed.bytes.Store(src.Size)
		return nil
	case o.format.Binary:
		return nil
	case o.format.RoundTrip: // a fault anywhere spoils the file, and it may declare its encoding
		data, err := o.input.ReadAll(cmp.Or(o.format.Limit, format.MaxFile))
		if err != nil {
			return err
		}
		if data, o.input.Encoding, err = o.format.Decode(data, opts.Charset); err != nil {
			return err
		}
		o.lines.r = bytes.NewReader(data)
	default:
		if o.lines.r, o.input.Encoding, err = format.NewDecoder(r, opts.Charset); err != nil {
			return err
		}
	}
	o.input.Reader = o.lines
	if o.input.Encoding.Charset != format.UTF8 {
		o.input.Size = 0 // decoding may shrink it
	}
	return nil
}

// progress estimates the share of the source up to a line. Readers read ahead, some to the very end, so the
// share of bytes read is scaled by the share of their lines that are done.
func (o *opened) progress(src Source, line int) float64 {
	share := min(1, float64(o.packed.bytes.Load())/float64(max(src.Size, 1)))
	if lines := o.lines.newlines.Load(); line > 0 && lines > int64(line) {
		share *= float64(line) / float64(lines)
	}
	return share
}

// unpacker asks leave for what a gzip stream unpacks to, and says what a fault of the stream means.
type unpacker struct {
	z    *gzip.Reader
	opts format.ReadOptions
	size int64
}

func (u *unpacker) Read(p []byte) (int, error) {
	n, err := u.z.Read(p)
	u.size += int64(n)
	if refusal := u.opts.Unpacking(u.size); refusal != nil {
		return 0, refusal
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = unpackError(err)
	}
	return n, err
}

func unpackError(err error) error {
	return fmt.Errorf("the gzip file is damaged or cut off (%s); fetch it again", err.Error())
}
