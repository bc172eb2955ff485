package pipe

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/salient/salient/internal/format"
)

// parent is the other end of a session.
type parent struct {
	t       *testing.T
	in      *io.PipeWriter
	replies chan string
	ended   chan error
}

func serve(t *testing.T, methods map[string]Method) *parent {
	childIn, in := io.Pipe()
	out, childOut := io.Pipe()
	p := &parent{t: t, in: in, replies: make(chan string, 100), ended: make(chan error, 1)}
	go func() {
		p.ended <- Serve(t.Context(), childIn, childOut, "v1", methods)
		childOut.Close()
	}()
	go func() {
		for lines := bufio.NewScanner(out); lines.Scan(); {
			p.replies <- lines.Text()
		}
	}()
	t.Cleanup(func() { in.Close() })
	p.expect(fmt.Sprintf(`{"protocol":%d,"version":"v1","cores":`, Protocol))
	return p
}

func (p *parent) send(lines ...string) { fmt.Fprintln(p.in, strings.Join(lines, "\n")) }

func (p *parent) expect(prefix string) {
	p.t.Helper()
	if reply := <-p.replies; !strings.HasPrefix(reply, prefix) {
		p.t.Fatalf("got %s, want %s", reply, prefix)
	}
}

func waitForCancel(ctx context.Context, _ *Call) (any, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestCallsRunSideBySideUntilTheyAreCancelled(t *testing.T) {
	p := serve(t, map[string]Method{
		"wait": waitForCancel,
		"count": func(_ context.Context, call *Call) (any, error) {
			call.Warn("mind")
			return len(call.Records), nil
		},
	})
	p.send(`{"id":1,"method":"wait"}`, `{}`)
	p.send(`{"id":2,"method":"count","records":2}`, `{}`, `"a"`, `not JSON`)
	p.expect(`{"id":2,"warning":"mind"}`)
	p.expect(`{"id":2,"result":2}`)
	p.send(`{"id":2,"method":"cancel"}`, `{"id":1,"method":"cancel"}`)
	p.expect(`{"error":{"kind":"cancelled","message":"context canceled"},"id":1}`)
}

func TestTheEndOfTheInputCancelsEveryCall(t *testing.T) {
	p := serve(t, map[string]Method{"wait": waitForCancel})
	p.send(`{"id":1,"method":"wait"}`, `{}`, `{"id":2,"method":"wait","records":5}`, `{}`)
	p.in.Close()
	p.expect(`{"error":{"kind":"cancelled"`)
	if err := <-p.ended; err != nil {
		t.Error(err)
	}
}

func TestAPartWaitsToBeAskedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, map[string]Method{"parts": func(ctx context.Context, call *Call) (any, error) {
			return "last", call.Part(ctx, "first")
		}})
		p.send(`{"id":1,"method":"parts"}`, `{}`)
		p.expect(`{"id":1,"part":"first"}`)
		synctest.Wait()
		if len(p.replies) > 0 {
			t.Fatal("it went on unasked:", <-p.replies)
		}
		p.send(`{"id":1,"method":"more"}`)
		p.expect(`{"id":1,"result":"last"}`)
	})
}

func TestAFailedCallHasAKindAndSpoilsNoOther(t *testing.T) {
	fault := errors.New("no")
	fails := func(err error) Method { return func(context.Context, *Call) (any, error) { return nil, err } }
	p := serve(t, map[string]Method{
		"option": fails(BadOption(fault)), "file": fails(format.At("a.csv", 2, fault)),
		"missing": fails(BadInput(fs.ErrNotExist)),
		"panic":   func(context.Context, *Call) (any, error) { panic("oops") },
		"params":  func(_ context.Context, call *Call) (any, error) { return nil, call.Params(new(int)) },
	})
	for method, kind := range map[string]string{
		"option": "option", "file": "input", "missing": "not-found",
		"panic": "failed", "unknown": "failed", "params": "option",
	} {
		p.send(fmt.Sprintf(`{"id":1,"method":%q}`, method), `{`)
		p.expect(fmt.Sprintf(`{"error":{"kind":%q`, kind))
	}
}

func TestTextIsNotACall(t *testing.T) {
	p := serve(t, nil)
	p.send("Never stop learning")
	if err := <-p.ended; err == nil || !strings.Contains(err.Error(), "is not the header of a call") {
		t.Error(err)
	}
}
