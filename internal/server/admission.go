package server

import (
	"net/http"
	"sync/atomic"

	"github.com/salient/salient/internal/format"
)

// What a request is reckoned to take in memory, in bytes. A byte of its answer takes one.
const (
	inputCost = 8   // a byte of its body or of what that unpacks to, which is copied as it is parsed
	tokenCost = 256 // a word or sign of its texts, with its pieces and its marks
	// freeCost of each request counts against no budget, so that large requests cannot crowd out small ones.
	freeCost = 1 << 20
)

// The limits that follow from the one on the body. A request that reaches them all just fits the memory.
func (l Limits) tokens() int          { return int(l.Body / 16) }
func (l Limits) answer() format.Limit { return 8 * l.Body }
func (l Limits) memory() int64        { return 32 * int64(l.Body) }

// budget bounds the memory that all requests together take.
type budget struct {
	limit int64
	held  atomic.Int64
}

// account is one request's share of a budget.
type account struct {
	budget *budget
	cost   int64
	held   int64
}

// charge notes that the request takes this much more memory.
func (a *account) charge(bytes int64) error {
	a.cost += bytes
	more := a.cost - freeCost - a.held
	if more <= 0 {
		return nil
	}
	if a.budget.held.Add(more) > a.budget.limit {
		a.budget.held.Add(-more)
		a.close() // at once, so that the requests it competed with can finish
		return problemf(http.StatusServiceUnavailable,
			"the server is busy: it holds as many large requests as it has room for; try again soon")
	}
	a.held += more
	return nil
}

func (a *account) close() {
	a.budget.held.Add(-a.held)
	a.held = 0
}

// admitInput notes that the request's input, in the largest of its forms so far, has this size.
func (req *request) admitInput(what string, size int64) error {
	if err := req.limits.checkSize(what, size); err != nil || size <= req.size {
		return err
	}
	more := size - req.size
	req.size = size
	return req.account.charge(more * inputCost)
}

// admitRecord counts a record's text, fields, labels and words towards the request's.
func (req *request) admitRecord(rec format.Record) error {
	req.textBytes += int64(len(rec.Text) + len(rec.Meta))
	req.labelBytes += int64(rec.LabelledBytes())
	if err := req.admitInput("the text", req.textBytes); err != nil {
		return err
	}
	if err := req.admitInput("the text that the labels cover", req.labelBytes); err != nil {
		return err
	}
	tokens := format.CountTokens(rec.Text)
	req.tokens += tokens
	if limit := req.limits.tokens(); req.tokens > limit {
		return tooLargef("the request has more than the limit of %s words and signs", format.Commas(limit))
	}
	return req.account.charge(int64(tokens) * tokenCost)
}

func (l Limits) checkSize(what string, size int64) error {
	if size > int64(l.Body) {
		return tooLargef("%s is larger than the limit of %v", what, l.Body)
	}
	return nil
}

func tooLargef(message string, args ...any) error {
	const advice = "; send it in parts, or ask whoever runs the server to raise its limit"
	return problemf(http.StatusRequestEntityTooLarge, message+advice, args...)
}

// answerBuffer holds an answer within its request's limit and account. It is a list of chunks, so it grows without
// being copied.
type answerBuffer struct {
	req     *request
	chunks  [][]byte
	size    int
	refusal error // for a writer that rewords its errors
}

func (b *answerBuffer) Write(p []byte) (int, error) {
	const chunkSize = 64 << 10
	if limit := b.req.limits.answer(); b.refusal == nil && b.size+len(p) > int(limit) {
		b.refusal = tooLargef("the answer is larger than the limit of %v", limit)
	}
	if b.refusal == nil {
		b.refusal = b.req.account.charge(int64(len(p)))
	}
	if b.refusal != nil {
		return 0, b.refusal
	}
	if len(b.chunks) == 0 || len(b.chunks[len(b.chunks)-1]) >= chunkSize {
		b.chunks = append(b.chunks, nil)
	}
	last := &b.chunks[len(b.chunks)-1]
	*last = append(*last, p...)
	b.size += len(p)
	return len(p), nil
}
