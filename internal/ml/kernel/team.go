package kernel

import (
	"runtime"
	"sync/atomic"
	"time"
	"unsafe"
)

// Team spreads work over cores, and holds the scratch space for it. One goroutine uses it at a time.
//
// A layer of a short text takes tens of microseconds, about as long as waking a thread. So helpers poll for work,
// and leave once there has been none for a while: an idle team costs nothing and needs no closing.
type Team struct {
	members []*Team // a team of one for each part of a split; empty if this is one

	work      Work
	n, parts  int
	unclaimed atomic.Int32
	pending   atomic.Int32
	helpers   atomic.Int32
	helper    func() // t.help, bound once so that starting a helper allocates nothing

	product                           product // the one under way
	lent, panel, edge, turned, ranges []float32
	bytes                             []uint8
	packed                            []int8    // a rounded product's panels
	columns                           []float32 // and their steps
	ints, strip                       []int8    // rows and columns on their way to being laid out
}

const patience = 300 * time.Microsecond

// NewTeam returns a team of n threads, the caller's included.
func NewTeam(n int) *Team {
	t := &Team{}
	t.helper = t.help
	for n > 1 && len(t.members) < n {
		t.members = append(t.members, &Team{})
	}
	return t
}

// Size is the number of threads.
func (t *Team) Size() int { return max(1, len(t.members)) }

// Work is a loop that threads can share. Do gets a team of one for the products that it needs.
//
// A closure that another thread calls has to be allocated. So what inference runs is a pointer into a Team or a
// graph, where its operands are kept.
type Work interface {
	Do(solo *Team, lo, hi int)
}

// Func is a function as Work.
type Func func(solo *Team, lo, hi int)

// Do calls the function.
func (f Func) Do(solo *Team, lo, hi int) { f(solo, lo, hi) }

// Split is Share for a function.
func (t *Team) Split(n, grain int, work Func) { t.Share(n, grain, work) }

// Share cuts 0..n into at most one range for each thread, of at least grain items, and returns when all are done.
func (t *Team) Share(n, grain int, work Work) {
	parts := min(len(t.members), n/max(grain, 1))
	if parts <= 1 {
		work.Do(t.solo(), 0, n)
		return
	}
	t.work = work
	t.n = n
	t.parts = parts
	t.pending.Store(int32(parts))
	t.unclaimed.Store(int32(parts))
	for int(t.helpers.Load()) < parts-1 {
		t.helpers.Add(1)
		go t.helper()
	}
	for t.pending.Load() > 0 {
		if !t.claim() {
			runtime.Gosched()
		}
	}
	t.work = nil
}

func (t *Team) solo() *Team {
	if len(t.members) == 0 {
		return t
	}
	return t.members[0]
}

// claim does one part, if one is left. The split's fields cannot change while a claimed part is pending.
func (t *Team) claim() bool {
	left := t.unclaimed.Load()
	if left == 0 || !t.unclaimed.CompareAndSwap(left, left-1) {
		return false
	}
	part := t.parts - int(left)
	t.work.Do(t.members[part], t.n*part/t.parts, t.n*(part+1)/t.parts)
	t.pending.Add(-1)
	return true
}

func (t *Team) help() {
	defer t.helpers.Add(-1)
	for last := time.Now(); time.Since(last) < patience; runtime.Gosched() {
		for range 200 {
			if t.claim() {
				last = time.Now()
			}
		}
	}
}

// Scratch lends n float32s of arbitrary value, until the next call.
func (t *Team) Scratch(n int) []float32 { return scratch(&t.lent, n) }

// Aligned allocates n zeros that start on a cache line, so that no vector load straddles two.
func Aligned[T float32 | int8 | uint8](n int) []T {
	const line = 64
	size := int(unsafe.Sizeof(T(0)))
	s := make([]T, n+line/size)
	skip := int(-uintptr(unsafe.Pointer(&s[0]))%line) / size
	return s[skip : skip+n : skip+n]
}

// scratch returns n elements of *buffer, which it grows as needed. Their values are arbitrary.
func scratch[T float32 | int8 | uint8](buffer *[]T, n int) []T {
	if len(*buffer) < n {
		*buffer = Aligned[T](n + n/4)
	}
	return (*buffer)[:n]
}
