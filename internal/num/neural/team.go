package neural

import (
	"math/bits"
	"runtime"
	"sync/atomic"
)

// team runs the parts of a job at once. A job lasts microseconds, less than it
// takes to wake a thread, so the helpers spin between jobs.
//
// A job has two stages, and every part ends the first before any starts the
// second. Each message between cores can cost 200 ns, so there are few.
type team struct {
	first  func(part int) float64
	second func(part int)
	slots  []slot // one for each part; the first is the caller's
	closed atomic.Bool
}

// slot is the state of one part. A part keeps its helper from job to job, so its data stays in that core's cache.
type slot struct {
	state  atomic.Int64 // phases·(the job's number) + its phase
	parts  int
	result float64        // of the first stage
	_      [128 - 24]byte // two cache lines, since processors fetch them in pairs
}

// The phases of a part.
const (
	offered = iota
	taken
	halfway
	finished
	phases
)

func newTeam(size int, first func(part int) float64, second func(part int)) *team {
	t := &team{first: first, second: second, slots: make([]slot, size)}
	for part := range size {
		t.slots[part].state.Store(finished)
		if part > 0 {
			go t.help(part)
		}
	}
	return t
}

// run runs the first parts of a job, and returns when they are finished. The caller takes any
// that is still waiting, so a helper that has no processor delays nothing.
func (t *team) run(parts int) {
	job := t.slots[0].state.Load() - finished + phases
	for part := 1; part < parts; part++ {
		t.slots[part].parts = parts
		t.slots[part].state.Store(job + offered)
	}
	t.begin(0, job)
	own := uint64(1) // a bit for each part that the caller has taken
	for part := 1; part < parts; part++ {
		if t.claim(part, job) {
			t.begin(part, job)
			own |= 1 << part
		}
	}
	t.await(parts, job+halfway)
	for ; own != 0; own &= own - 1 {
		t.finish(bits.TrailingZeros64(own), job)
	}
	t.await(parts, job+finished)
}

// result returns what the first stage of a part returned.
func (t *team) result(part int) float64 { return t.slots[part].result }

func (t *team) help(part int) {
	d := &t.slots[part]
	for spins := 1; !t.closed.Load(); spins++ {
		if job := d.state.Load(); job%phases == offered && t.claim(part, job) {
			t.begin(part, job)
			t.await(d.parts, job+halfway)
			t.finish(part, job)
		}
		yield(spins)
	}
}

func (t *team) claim(part int, job int64) bool {
	state := &t.slots[part].state
	return state.Load() == job+offered && state.CompareAndSwap(job+offered, job+taken)
}

func (t *team) begin(part int, job int64) {
	t.slots[part].result = t.first(part)
	t.slots[part].state.Store(job + halfway)
}

func (t *team) finish(part int, job int64) {
	t.second(part)
	t.slots[part].state.Store(job + finished)
}

func (t *team) await(parts int, state int64) {
	for part := range parts {
		for spins := 1; t.slots[part].state.Load() < state; spins++ {
			yield(spins)
		}
	}
}

// yield lets another goroutine have the processor, now and then.
func yield(spins int) {
	if spins%16384 == 0 {
		runtime.Gosched()
	}
}

func (t *team) close() { t.closed.Store(true) }
