package vectors

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	blockSize = 1 << 20 // bytes that are read at a time, and the longest line
	maxWidth  = 1 << 14
)

var errEmpty = errors.New("it holds no vectors")

// Read reads vectors as text (GloVe, word2vec or fastText) or in word2vec's binary form, either of which may be packed
// by gzip or bzip2. It tells these apart by their content.
func Read(ctx context.Context, r io.Reader) (*Table, error) {
	table, err := read(ctx, r)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("it is cut off (%w); download it again", err)
	}
	return table, err
}

func read(ctx context.Context, r io.Reader) (*Table, error) {
	in, err := unpack(r)
	if err != nil {
		return nil, err
	}
	if startsWith(in, "\xba\x16\x4f\x2f") {
		return nil, errors.New("it is a fastText model; use the .vec file that is published beside it")
	}
	if startsWith(in, "\ufeff") {
		_, _ = in.Discard(len("\ufeff"))
	}
	head, err := in.Peek(blockSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	first, rest, _ := bytes.Cut(bytes.TrimLeft(head, " \t\r\n"), []byte("\n"))
	fields := strings.FieldsFunc(string(first), func(r rune) bool { return r < utf8.RuneSelf && isBlank(byte(r)) })
	count, width, hasHeader := parseHeader(fields)
	line := 1 + bytes.Count(head[:bytes.Index(head, first)], []byte("\n"))
	switch {
	case len(fields) == 0 || hasHeader && count == 0:
		return nil, errEmpty
	case bytes.ContainsRune(bytes.TrimSpace(first), '\r'):
		return nil, errors.New("its lines end in lone carriage returns; save it with LF or CRLF line ends")
	case width < 1 || width > maxWidth:
		return nil, fmt.Errorf("line %d is neither a word and 1 to %d numbers, nor the counts of words and of numbers",
			line, maxWidth)
	case !hasHeader:
		return newTable(width).readText(ctx, in, 1, unknownCount)
	}
	binary := isBinary(rest, width)
	_, _ = in.Discard(len(head) - len(rest))
	if binary {
		return newTable(width).readBinary(ctx, in, count)
	}
	return newTable(width).readText(ctx, in, line+1, count)
}

// unpack undoes gzip and bzip2.
func unpack(r io.Reader) (*bufio.Reader, error) {
	in := bufio.NewReaderSize(r, blockSize)
	switch {
	case startsWith(in, "\x1f\x8b"):
		unpacked, err := gzip.NewReader(in)
		return bufio.NewReaderSize(unpacked, blockSize), err
	case startsWith(in, "BZh"):
		return bufio.NewReaderSize(bzip2.NewReader(in), blockSize), nil
	}
	return in, nil
}

func startsWith(in *bufio.Reader, magic string) bool {
	head, _ := in.Peek(len(magic)) // a later read meets the error again
	return string(head) == magic
}

// parseHeader reads the first line, which in all formats but GloVe's holds the number of words and their width.
func parseHeader(fields []string) (count, width int, ok bool) {
	if len(fields) == 2 {
		count, err1 := strconv.ParseUint(fields[0], 10, 31)
		width, err2 := strconv.ParseUint(fields[1], 10, 31)
		if err1 == nil && err2 == nil {
			return int(count), int(width), true
		}
	}
	return 0, len(fields) - 1, false
}

// isBinary judges what follows a header. A faulty line of text must still count as text, to get its own error.
func isBinary(body []byte, width int) bool {
	line, _, _ := bytes.Cut(body, []byte("\n"))
	if _, err := parseLine(make([]float32, width), line); err == nil {
		return false
	}
	_, values, _ := bytes.Cut(body[:min(len(body), 1024)], []byte(" "))
	return bytes.ContainsFunc(values, func(r rune) bool { return r < ' ' && r != '\n' && !isBlank(byte(r)) })
}
