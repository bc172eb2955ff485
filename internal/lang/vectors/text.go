package vectors

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
)

// unknownCount is the count of a file without a header.
const unknownCount = -1

// block is what a run of lines came to.
type block struct {
	words  []string
	values []float32 // [word,width]
	err    error
}

// readText reads count lines of a word and its numbers, the first of which has the given number in its file. While one
// block of them is read, those before it are parsed on the other cores.
func (t *Table) readText(ctx context.Context, in io.Reader, line, count int) (*Table, error) {
	var (
		blocks  []*block
		parsing sync.WaitGroup
		failed  atomic.Bool
		started []byte // the line that the last buffer ended in
		err     error
	)
	free := make(chan []byte, runtime.GOMAXPROCS(0)+1)
	for range cap(free) {
		free <- nil
	}
	for err == nil && !failed.Load() {
		buffer := <-free
		if buffer == nil {
			buffer = make([]byte, blockSize)
		}
		var lines []byte
		lines, started, err = readLines(ctx, in, buffer, started)
		if errors.Is(err, errLongLine) {
			err = fmt.Errorf("line %d %w", line, err)
		}
		b, first := &block{}, line
		blocks = append(blocks, b)
		line = line + bytes.Count(lines, []byte("\n"))
		parsing.Go(func() {
			b.parse(lines, first, t.width)
			if b.err != nil {
				failed.Store(true)
			}
			free <- buffer
		})
	}
	parsing.Wait()
	found := 0
	for _, b := range blocks {
		if b.err != nil {
			return nil, b.err
		}
		t.add(b.words, b.values)
		found += len(b.words)
	}
	switch {
	case !errors.Is(err, io.EOF):
		return nil, err
	case count != unknownCount && found != count:
		return nil, fmt.Errorf("its first line promises %d words, and it has %d; "+
			"download it again, or mend that line", count, found)
	}
	return t, nil
}

var errLongLine = errors.New("is longer than a megabyte, so this is no file of word vectors")

// readLines fills the buffer, beginning with a line that was started before. It returns the whole lines, and a copy of
// what is left. At the end of the input, the last line needs no line break.
func readLines(ctx context.Context, in io.Reader, buffer, started []byte) (lines, left []byte, err error) {
	n := copy(buffer, started)
	err = ctx.Err()
	for n < len(buffer) && err == nil { // io.ReadFull could not tell the end from a cut in a gzip stream
		var more int
		more, err = in.Read(buffer[n:])
		n += more
	}
	end := bytes.LastIndexByte(buffer[:n], '\n') + 1
	switch {
	case errors.Is(err, io.EOF):
		end = n
	case err == nil && end == 0:
		err = errLongLine
	}
	return buffer[:end], append(started[:0], buffer[end:n]...), err
}

func (b *block) parse(lines []byte, number, width int) {
	most := min(bytes.Count(lines, []byte("\n")), len(lines)/(2*width)) + 1 // a number takes at least two bytes
	b.words, b.values = make([]string, 0, most), make([]float32, (most+1)*width)
	for line := range bytes.Lines(lines) {
		line = bytes.TrimRight(line, " \t\r\n")
		if len(line) > 0 {
			word, err := parseLine(b.values[len(b.words)*width:][:width], line)
			if err != nil {
				b.err = fmt.Errorf("line %d %w; mend or remove it", number, err)
				return
			}
			b.words = append(b.words, string(word))
		}
		number++
	}
}

// isBlank knows only ASCII, as some of GloVe's words are or hold other white space.
func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' }

func fieldEnd(line []byte, i int) int {
	for i < len(line) && !isBlank(line[i]) {
		i++
	}
	return i
}

// parseLine fills dst with the numbers after the line's word.
func parseLine(dst []float32, line []byte) (word []byte, err error) {
	i, n := fieldEnd(line, 0), 0
	word = line[:i]
	for i < len(line) {
		if isBlank(line[i]) {
			i++
			continue
		}
		value, end, ok := plainDecimal(line, i)
		if !ok {
			end = fieldEnd(line, i)
			value, err = strconv.ParseFloat(string(line[i:end]), 64)
			if err != nil || !fitsFloat32(value) {
				return nil, fmt.Errorf("has %.20q where a finite number belongs", line[i:end])
			}
		}
		if n < len(dst) {
			dst[n] = float32(value)
		}
		i, n = end, n+1
	}
	if n != len(dst) {
		return nil, fmt.Errorf("has %d numbers after %.20q, not %d", n, word, len(dst))
	}
	return word, nil
}

// fitsFloat32 is false for NaN too.
func fitsFloat32(v float64) bool { return math.Abs(v) <= math.MaxFloat32 }

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// plainDecimal parses the field at line[i] if it is like -0.125 and has at most 15 digits, as nearly all have. Those
// digits and the power of ten are exact as floats, so their quotient is what strconv would take far longer to find.
func plainDecimal(line []byte, i int) (value float64, end int, ok bool) {
	negative := 0
	if line[i] == '-' {
		negative = 1
	}
	start := i + negative
	mantissa, point := appendDigits(0, line, start)
	end, decimals := point, 0
	if point < len(line) && line[point] == '.' {
		mantissa, end = appendDigits(mantissa, line, point+1)
		decimals = end - point - 1
	}
	digits := point - start + decimals
	endsField := end == len(line) || isBlank(line[end])
	if digits == 0 || digits >= len(powersOfTen) || !endsField {
		return 0, 0, false
	}
	return float64(mantissa) / powersOfTen[decimals] * float64(1-2*negative), end, true
}

func appendDigits(n int64, line []byte, i int) (int64, int) {
	for ; i < len(line) && line[i]-'0' <= 9; i++ {
		n = 10*n + int64(line[i]-'0')
	}
	return n, i
}
