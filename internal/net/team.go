package net

import (
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"
)

// team runs the parts of a job at once. A job lasts microseconds, less than it
// takes to wake a thread, so the helpers spin between jobs.
type team struct {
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
	state atomic.Int32
	job   func(part int)
	_     cpu.CacheLinePad
}

// The states of a desk.
const (
	idle = iota
	offered
	taken
)

func newTeam(size int) *team {
	t := &team{desks: make([]desk, size), solo: size == 1, round: shortestRound}
	for part := 1; part < size; part++ {
		go t.workUntil(part, t.closed.Load)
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

// run returns when the given number of parts are done. The caller takes up any
// that is still waiting, so a helper that has no processor delays nothing.
func (t *team) run(parts int, job func(part int)) {
	for part := 1; part < parts; part++ {
		t.desks[part].job = job
		t.desks[part].state.Store(offered)
	}
	job(0)
	for part := 1; part < parts; part++ {
		t.workUntil(part, func() bool { return t.desks[part].state.Load() == idle })
	}
}

func (t *team) workUntil(part int, finished func() bool) {
	d := &t.desks[part]
	for spins := 1; !finished(); spins++ {
		if d.state.Load() == offered && d.state.CompareAndSwap(offered, taken) {
			d.job(part)
			d.state.Store(idle)
		} else if spins%4096 == 0 {
			runtime.Gosched()
		}
	}
}

func (t *team) close() { t.closed.Store(true) }
