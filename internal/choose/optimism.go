package choose

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/loss"
)

// optimism returns how many times the winner's held-out error is to be expected on new rows.
//
// The least of many errors is partly luck. So the choice is made again on bootstrap samples of the splits, and whichever
// entry wins there is scored on the splits that the sample lacks (Tsamardinos, Greasidou and Borboudakis, 2018).
// That fits nothing more. A winner that is clearly the best wins every sample, and the factor is then 1.
func (c *Contest) optimism() float64 {
	winner := c.Winner()
	size := winner.size()
	if !(size > 0 && size < math.Inf(1)) {
		return 1
	}
	// An entry that is further behind is no rival by chance. It may owe its error to one row, and would win the samples that lack it.
	bar := size * (1 + 6/math.Sqrt(float64(winner.Trial.Pooled().Rows)))
	losses := [][]float64{lossesOf(winner.Trial.Errors, size)}
	for i := range c.Entries {
		if e := &c.Entries[i]; e != winner && e.size() < bar && (!c.Readable || e.Readable()) {
			losses = append(losses, lossesOf(e.Trial.Errors, size))
		}
	}
	for _, errors := range c.mixes {
		if pooled(errors).RootMeanLoss() < bar {
			losses = append(losses, lossesOf(errors, size))
		}
	}
	const negligible = 1.005
	if factor := math.Sqrt(regret(losses)); factor > negligible {
		return factor
	}
	return 1
}

// lossesOf returns the total loss of each split, in units of a size squared.
func lossesOf(splits []loss.Errors, size float64) []float64 {
	losses := make([]float64, len(splits))
	all := pooled(splits)
	for k, errors := range splits {
		if errors.Rows > 0 {
			losses[k] = errors.Weight() * math.Pow(errors.Among(all).RootMeanLoss()/size, 2)
		}
	}
	return losses
}

// regret returns the loss of choosing among some rivals, as a multiple of that of the first, which is at least 1.
func regret(losses [][]float64) float64 {
	const draws, wild = 200, 6
	own := losses[0]
	typical := floats.Sum(own) / float64(len(own))
	rng := rand.New(rand.NewPCG(1, 1))
	counts, totals := make([]float64, len(own)), make([]float64, len(losses))
	var chosenLoss, ownLoss float64
	for range draws {
		clear(counts)
		for range counts {
			counts[rng.IntN(len(counts))]++
		}
		for i := range losses {
			totals[i] = floats.Dot(counts, losses[i])
		}
		chosen := losses[floats.MinIdx(totals)]
		for k, count := range counts {
			// A sample may choose a rival that swings wide on one split, which a choice by all the splits never would.
			if count == 0 {
				chosenLoss += min(chosen[k], wild*max(own[k], typical))
				ownLoss += own[k]
			}
		}
	}
	if !(chosenLoss > ownLoss && ownLoss > 0) {
		return 1
	}
	return chosenLoss / ownLoss
}
