package neural

import "time"

// pacer chooses between a team and one thread, which give the same results. Cores
// that are busy or share no cache can make the team slower. So once in each round
// it times a lap each way, and keeps the faster. Rounds lengthen while the team wins.
type pacer struct {
	solo     bool
	steps    int // in this round
	round    int
	lapStart time.Time
	usualLap time.Duration
}

// These count steps.
const (
	lap           = 4
	shortestRound = 128
	longestRound  = 2048
)

// alone is called before each step, and reports whether one thread should take it.
func (p *pacer) alone() bool {
	p.steps = (p.steps + 1) % p.round
	switch p.steps {
	case lap:
		p.lapStart = time.Now()
	case 2 * lap:
		p.usualLap = time.Since(p.lapStart)
		p.lapStart = time.Now()
		p.solo = !p.solo
	case 3 * lap:
		if time.Since(p.lapStart) > p.usualLap {
			p.solo = !p.solo
		}
		p.round = min(4*p.round, longestRound)
		if p.solo {
			p.round = shortestRound
		}
	}
	return p.solo
}
