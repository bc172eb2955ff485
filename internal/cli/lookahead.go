package cli

import (
	"iter"

	"github.com/salient/salient/internal/format"
)

// lookahead shows the first records of a sequence before the sequence is used.
type lookahead struct {
	next func() (format.Record, error, bool)
	stop func()
	seen []format.Record
	// fatal is the error that came with the first record: its file cannot be read at all.
	fatal error
}

func lookAhead(records iter.Seq2[format.Record, error]) *lookahead {
	next, stop := iter.Pull2(records)
	return &lookahead{next: next, stop: stop}
}

// first returns the first n records, or all if there are fewer.
func (l *lookahead) first(n int) []format.Record {
	for len(l.seen) < n {
		rec, err, ok := l.next()
		if !ok {
			break
		}
		if l.seen = append(l.seen, rec); len(l.seen) == 1 {
			l.fatal = err
		}
	}
	return l.seen[:min(n, len(l.seen))]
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
		if rec, err, ok := l.next(); !ok || !yield(rec, err) {
			return
		}
	}
}
