package neural

import "time"

// pacer chooses between a team and one thread, which give the same results.
// Cores that are busy or share no cache can make the team slower, so now and then
// it times a lap each way and keeps the faster, and asks less often while the team wins.
type pacer struct {
	solo     bool
	steps    int // in this round
	round    int
	lapStart time.Time
	usualLap time.Duration
}

// These count steps.
const lap, shortestRound, longestRound = 4, 128, 2048

// alone is called before each step, and reports whether one thread should take it.
func (p *pacer) alone() bool {
	switch p.steps = (p.steps + 1) % p.round; p.steps {
	case lap:
		p.lapStart = time.Now()
	case 2 * lap:
		p.usualLap, p.lapStart, p.solo = time.Since(p.lapStart), time.Now(), !p.solo
	case 3 * lap:
		if time.Since(p.lapStart) > p.usualLap {
			p.solo = !p.solo
		}
		if p.round = min(4*p.round, longestRound); p.solo {
			p.round = shortestRound
		}
	}
	return p.solo
}
