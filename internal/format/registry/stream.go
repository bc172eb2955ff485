package registry

import (
	"bytes"
	"io"
	"sync/atomic"
	"time"
)

const (
	headSize = 8 << 10
	// longHeadSize reaches past the text of some days of speech; see hasLongText.
	longHeadSize = 4 << 20
	// maxPause is how long a stream may pause after a whole line before its format is told from what has come.
	maxPause = 50 * time.Millisecond
)

// peek returns the first size bytes of r, and a reader of all of it. If r is live, its writer may have sent a line
// and be waiting for the answer, so a pause ends the head.
func peek(r io.Reader, size int, live bool) (head []byte, all io.Reader) {
	var pause <-chan time.Time
	for len(head) < size {
		next := &pendingRead{done: make(chan struct{}), data: make([]byte, min(headSize, size-len(head))), rest: r}
		go next.run()
		select {
		case <-next.done:
		case <-pause:
			return head, io.MultiReader(bytes.NewReader(head), next)
		}
		head = append(head, next.data...)
		if next.err != nil {
			next.data = head
			return head, next
		}
		if bytes.IndexByte(head, '\n') >= 0 && live {
			pause = time.After(maxPause)
		}
	}
	return head, io.MultiReader(bytes.NewReader(head), r)
}

// hasLongText reports whether head is the start of one JSON object, much of which is a string. A transcript may
// start with its whole text, and show only after that what it is.
func hasLongText(head []byte) bool {
	isOneObject := bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) && !bytes.Contains(head, []byte("\n{"))
	return isOneObject && len(abridge(head)) < len(head)
}

// abridge returns a head's worth of JSON, with each long string cut short.
func abridge(head []byte) []byte {
	const longest = 1 << 10
	var abridged []byte
	length := -1 // of the string at hand
	for i := 0; i < len(head) && len(abridged) < headSize; i++ {
		char := head[i : i+1]
		switch {
		case head[i] == '"' && length < 0:
			length = 0
		case head[i] == '"':
			length = -1
		case head[i] == '\\' && i+1 < len(head):
			char = head[i : i+2]
			i++
		}
		if length >= 0 {
			length++
		}
		if length < longest {
			abridged = append(abridged, char...)
		}
	}
	return abridged
}

// pendingRead is a read that is under way, followed by the rest of its reader.
type pendingRead struct {
	done chan struct{}
	data []byte
	err  error
	rest io.Reader
}

func (p *pendingRead) run() {
	n, err := p.rest.Read(p.data)
	p.data, p.err = p.data[:n], err
	close(p.done)
}

func (p *pendingRead) Read(dst []byte) (int, error) {
	<-p.done
	switch {
	case len(p.data) > 0:
		n := copy(dst, p.data)
		p.data = p.data[n:]
		return n, nil
	case p.err != nil:
		return 0, p.err
	}
	return p.rest.Read(dst)
}

// countingReader counts what passes through it.
type countingReader struct {
	r               io.Reader
	bytes, newlines atomic.Int64
}

func (m *countingReader) Read(p []byte) (int, error) {
	n, err := m.r.Read(p)
	m.bytes.Add(int64(n))
	m.newlines.Add(int64(bytes.Count(p[:n], []byte{'\n'})))
	return n, err
}
