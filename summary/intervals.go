package summary

import (
	"fmt"

	"github.com/regress/regress/internal/base/words"
)

// Intervals says how a model makes its prediction intervals.
type Intervals struct {
	Method IntervalMethod `json:"method"`
	// Because says why they are classic.
	Because Reason `json:"because,omitempty"`
	// Residuals is how many were examined, and HeldOut says that the intervals rest on those of rows left out of a fit.
	Residuals int  `json:"residuals,omitempty"`
	HeldOut   bool `json:"held_out,omitempty"`
	// ByPrediction says that adaptive intervals change with the prediction, and By lists the columns that they change with.
	ByPrediction bool     `json:"by_prediction,omitempty"`
	By           []string `json:"by,omitempty"`
}

// IntervalMethod is a way to make prediction intervals.
type IntervalMethod string

// The methods.
const (
	ClassicIntervals  IntervalMethod = "classic"  // even and symmetric
	AdaptiveIntervals IntervalMethod = "adaptive" // following the residuals' spread and skew
	FamilyIntervals   IntervalMethod = "family"   // its quantiles
	StatedIntervals   IntervalMethod = "stated"   // as the kind of model gives them, such as from known errors
	ForwardIntervals  IntervalMethod = "forward"  // from the errors of forecasts, by their horizon
)

// Reason is why intervals are classic.
type Reason string

// The reasons.
const (
	EvenResiduals   Reason = "even"
	TooFewResiduals Reason = "too few rows"
	NoResiduals     Reason = "no residuals"
	ExactFit        Reason = "exact fit"
	TwoValues       Reason = "two values"
)

var reasons = map[Reason]string{
	EvenResiduals:   "the residuals show no uneven spread or skew",
	TooFewResiduals: "too few rows to judge the spread",
	NoResiduals:     "no residuals were at hand to judge the spread",
	ExactFit:        "the fit is exact",
	TwoValues:       "the response has only two values",
}

// notes returns the sentence under a table of statistics. A family and known errors are named elsewhere, and need none.
func (i *Intervals) notes() []string {
	switch {
	case i == nil:
	case i.Method == ClassicIntervals:
		return []string{"Prediction intervals are classic: " + reasons[i.Because] + "."}
	case i.Method == ForwardIntervals:
		return []string{"Prediction intervals come from forward errors, and widen with the horizon."}
	case i.Method == AdaptiveIntervals:
		return []string{"Prediction intervals are adaptive: " + i.follows() + "."}
	}
	return nil
}

func (i *Intervals) follows() string {
	const most = 3
	var names []string
	if i.ByPrediction {
		names = append(names, "the prediction")
	}
	names = append(names, i.By...)
	if len(names) > most {
		names = append(names[:most-1], words.Count(len(names)-most+1, "more column"))
	}
	if names == nil {
		return "the residuals are even, but their tails are not normal"
	}
	return "the spread follows " + words.List(names)
}

// coverage returns the value and the remark of a score's coverage, which it has.
func (s Score) coverage(rows string) (value, remark string) {
	return fmt.Sprintf("%.1f%%", 100**s.Coverage), "of the " + rows + " lie in their " + words.Number(100*s.Level, 6) + "% prediction interval"
}

// addCoverage adds the row of a test's coverage, if it has any.
func (rows *statistics) addCoverage(test *Score) {
	if test != nil && test.Coverage != nil {
		value, remark := test.coverage("test rows")
		rows.addText("Coverage", value, remark)
	}
}
