package plot

import (
	"github.com/regress/regress"
	"github.com/regress/regress/internal/probe"
)

// strongest returns the inputs to draw: those asked for, or else up to so many that move the prediction most.
func (s *scene) strongest(most int, suits func(regress.Input) bool) []int {
	if s.Along != nil {
		return filter(each(s.Along, s.input), func(i int) bool { return i >= 0 && suits(s.inputs[i]) })
	}
	levers := probe.NewCohort(s.fitted, s.Rows).Rank(s.suitable(suits), &s.summary)
	return each(levers[:min(most, len(levers))], func(l probe.Lever) int { return l.Input })
}

// moves reports whether at least so many of the suitable predictors move the prediction.
func (s *scene) moves(least int, suits func(regress.Input) bool) bool {
	for range probe.NewCohort(s.fitted, s.Rows).Active(s.suitable(suits), &s.summary) {
		least--
		if least == 0 {
			return true
		}
	}
	return false
}

func (s *scene) suitable(suits func(regress.Input) bool) []int {
	return filter(s.predictors, func(i int) bool { return suits(s.inputs[i]) })
}

func anyInput(regress.Input) bool { return true }
