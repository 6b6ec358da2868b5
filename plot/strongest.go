package plot

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress"
)

// strongest returns the inputs to draw: those asked for, or else up to so many that move the prediction most.
func (s *scene) strongest(most int, suits func(regress.Input) bool) []int {
	if s.Along != nil {
		return filter(each(s.Along, s.input), func(i int) bool { return i >= 0 && suits(s.inputs[i]) })
	}
	inputs := filter(s.predictors, func(i int) bool { return suits(s.inputs[i]) })
	strength := make([]float64, len(s.inputs))
	if importances := s.summary.Importances(); importances != nil {
		for _, importance := range importances {
			strength[max(s.input(importance.Input), 0)] = importance.Rise
		}
		return largest(inputs, strength, most)
	}
	// Measuring every input of a wide model would take its width squared, so the coefficients make a shortlist.
	const shortlist = 64
	if len(inputs) > shortlist {
		inputs = largest(inputs, s.linearStrengths(), shortlist)
	}
	effects := s.Model.Effects(s.Rows)
	for _, i := range inputs {
		strength[i] = effects.Strength(i)
	}
	return largest(inputs, strength, most)
}

// linearStrengths returns |coefficient| × range for each input, or 0 for one that is not a term by itself.
func (s *scene) linearStrengths() []float64 {
	size := map[string]float64{}
	for _, c := range s.summary.Coefficients {
		size[strings.Trim(c.Term, "`")] = math.Abs(c.Estimate)
	}
	return each(s.inputs, func(in regress.Input) float64 { return size[in.Name] * (in.High - in.Low) })
}

// largest sorts the inputs by falling strength, and returns up to so many.
func largest(inputs []int, strength []float64, most int) []int {
	slices.SortStableFunc(inputs, func(a, b int) int { return cmp.Compare(strength[b], strength[a]) })
	return inputs[:min(most, len(inputs))]
}
