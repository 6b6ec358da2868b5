package net

import (
	"math/bits"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"
)

// team runs the parts of a job at once. A job lasts microseconds, less than it
// takes to wake a thread, so the helpers spin between jobs.
//
// A job has two stages, and every part ends the first before any starts the
// second. Each message between cores can cost 200 ns, so there are few.
type team struct {
	first  func(part int) float64
	second func(part int)
	desks  []desk // one for each part; the first is the caller's
	closed atomic.Bool
	_      cpu.CacheLinePad

	solo     bool // the caller should do whole jobs itself
	steps    int  // in this round
	round    int
	lapStart time.Time
	usualLap time.Duration
}

// desk is where a part waits for its helper, who thus always meets the same data.
type desk struct {
	state  atomic.Int64 // phases·(the job's number) + its phase
	parts  int
	result float64 // of the first stage
	_      [128 - 24]byte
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
	t := &team{first: first, second: second, desks: make([]desk, size), solo: size == 1, round: shortestRound}
	for part := range size {
		if t.desks[part].state.Store(finished); part > 0 {
			go t.help(part)
		}
	}
	return t
}

// These count steps.
const lap, shortestRound, longestRound = 4, 128, 2048

// pace is called before each step. Cores that are busy or share no cache can
// make a team slower than one thread, so now and then it times a lap each way
// and keeps the faster, and asks less often while the team wins. The results are
// the same either way.
func (t *team) pace() {
	if len(t.desks) == 1 {
		return
	}
	switch t.steps = (t.steps + 1) % t.round; t.steps {
	case lap:
		t.lapStart = time.Now()
	case 2 * lap:
		t.usualLap, t.lapStart, t.solo = time.Since(t.lapStart), time.Now(), !t.solo
	case 3 * lap:
		if time.Since(t.lapStart) > t.usualLap {
			t.solo = !t.solo
		}
		if t.round = min(4*t.round, longestRound); t.solo {
			t.round = shortestRound
		}
	}
}

// run returns when so many parts are finished. The caller takes up any that is
// still waiting, so a helper that has no processor delays nothing.
func (t *team) run(parts int) {
	job := t.desks[0].state.Load() - finished + phases
	for part := 1; part < parts; part++ {
		t.desks[part].parts = parts
		t.desks[part].state.Store(job + offered)
	}
	t.begin(0, job)
	own := uint64(1)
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

func (t *team) help(part int) {
	d := &t.desks[part]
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
	state := &t.desks[part].state
	return state.Load() == job+offered && state.CompareAndSwap(job+offered, job+taken)
}

func (t *team) begin(part int, job int64) {
	t.desks[part].result = t.first(part)
	t.desks[part].state.Store(job + halfway)
}

func (t *team) finish(part int, job int64) {
	t.second(part)
	t.desks[part].state.Store(job + finished)
}

func (t *team) await(parts int, state int64) {
	for part := range parts {
		for spins := 1; t.desks[part].state.Load() < state; spins++ {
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
