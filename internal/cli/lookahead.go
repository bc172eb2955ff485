package cli

import (
	"iter"

	"github.com/salient/salient/internal/format"
)

// lookahead shows the first records of a sequence before the sequence is used. It reads no more of them than it is
// asked for, since a program at the other end of a pipe may wait for its answer before it sends the next.
type lookahead struct {
	next     func() (format.Record, error, bool)
	stop     func()
	seen     []format.Record
	firstErr error
}

func newLookahead(records iter.Seq2[format.Record, error]) *lookahead {
	next, stop := iter.Pull2(records)
	return &lookahead{next: next, stop: stop}
}

// first returns the first record, which is zero if there is none. The error says that its file cannot be read at all.
func (l *lookahead) first() (format.Record, error) {
	if !l.readUpTo(1) {
		return format.Record{}, nil
	}
	return l.seen[0], l.firstErr
}

func (l *lookahead) hasSeveral() bool { return l.readUpTo(2) }

// readUpTo reports whether the sequence has n records.
func (l *lookahead) readUpTo(n int) bool {
	for len(l.seen) < n {
		rec, err, ok := l.next()
		if !ok {
			return false
		}
		if len(l.seen) == 0 {
			l.firstErr = err
		}
		l.seen = append(l.seen, rec)
	}
	return true
}

// all is the whole sequence. It can be used once.
func (l *lookahead) all(yield func(format.Record, error) bool) {
	defer l.stop()
	for _, rec := range l.seen {
		if !yield(rec, nil) {
			return
		}
	}
	for {
		rec, err, ok := l.next()
		if !ok || !yield(rec, err) {
			return
		}
	}
}
