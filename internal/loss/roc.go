package loss

import (
	"math"
	"slices"

	"github.com/regress/regress/summary"
)

// ROC returns the curve, without the steps that are too short to see. It is nil unless there are events and non-events.
func (k *ranking) ROC() *summary.ROC {
	const shortest = 1.0 / 1024
	roc := &summary.ROC{FalsePositives: []float64{0}, TruePositives: []float64{0}, AUC: k.AUC()}
	if math.IsNaN(roc.AUC) {
		return nil
	}
	sorted := ranking{slices.Clone(k.ranks), k.shift}
	sorted.sort()
	var all, above rank
	for _, r := range slices.Backward(sorted.ranks) {
		all.events += r.events
		all.others += r.others
	}
	drawn := 0.0
	for i, r := range slices.Backward(sorted.ranks) {
		above.events += r.events
		above.others += r.others
		x, y := above.others/all.others, above.events/all.events
		if x+y-drawn >= shortest || i == 0 {
			roc.FalsePositives = append(roc.FalsePositives, x)
			roc.TruePositives = append(roc.TruePositives, y)
			drawn = x + y
		}
	}
	return roc
}
