package summary

import (
	"fmt"
	"math"

	"github.com/regress/regress/internal/base/words"
)

// Robust is what a fit under a robust loss adds to its summary.
type Robust struct {
	// Loss is huber or mm.
	Loss string `json:"loss"`
	// Scale is a standard deviation of the residuals that outliers do not inflate. It is 0 if most rows are fitted exactly.
	Scale float64 `json:"scale"`
	// RSquared is that of robustbase::lmrob. It is NaN under Huber's loss.
	RSquared float64  `json:"robust_r_squared"`
	Outliers Outliers `json:"outliers"`
	// Misled says that Huber's fit follows outliers of high leverage.
	Misled bool `json:"follows_leverage,omitempty"`
}

// Outliers are the rows that lost their weight.
type Outliers struct {
	Count int64 `json:"count"`
	// Beyond is the size of residual from which a row is one, on the fitted scale and for a weight of 1.
	Beyond float64 `json:"beyond"`
	// Rows holds the first thousand.
	Rows []LostRow `json:"rows"`
}

// LostRow is a row that lost its weight. Its Source is set only to tell later files from the first.
type LostRow struct {
	Source string `json:"source,omitempty"`
	Line   int64  `json:"line,omitempty"` // 0 if the source has no lines, or is a long stream
	Row    int64  `json:"row"`
	// Weight is the share of its own weight that it kept.
	Weight float64 `json:"weight"`
}

// The methods of a Robust take nil for none.

// Lost reports whether a row lost its weight, given its residual on the fitted scale and its own weight.
func (r *Robust) Lost(residual, weight float64) bool {
	return r != nil && math.Abs(residual)*math.Sqrt(weight) > r.Outliers.Beyond
}

// note lists the outliers.
func (r *Robust) note() []string {
	switch {
	case r == nil:
		return nil
	case r.Outliers.Count == 0:
		return []string{"Outliers: no row lost its weight"}
	case r.Outliers.Count == 1:
		return []string{"Outliers: 1 row lost its weight, " + r.Outliers.Places()}
	}
	return []string{fmt.Sprintf("Outliers: %s lost their weight, %s", words.Count(r.Outliers.Count, "row"), r.Outliers.Places())}
}

// Places says where the first few are, as in "lines 8, 16–21 and 35".
func (o Outliers) Places() string {
	const mostRuns = 7
	if len(o.Rows) == 0 {
		return ""
	}
	unit, number := "row", func(row LostRow) int64 { return row.Row }
	if o.Rows[0].Line > 0 {
		unit, number = "line", func(row LostRow) int64 { return row.Line }
	}
	if o.Count > 1 {
		unit += "s"
	}
	var runs []string
	rest := o.Rows
	for len(rest) > 0 && len(runs) < mostRuns {
		first, length := rest[0], 1
		for length < len(rest) && rest[length].Source == first.Source && number(rest[length]) == number(first)+int64(length) {
			length++
		}
		run := fmt.Sprint(number(first))
		if length > 1 {
			run += fmt.Sprint("–", number(rest[length-1]))
		}
		if first.Source != "" {
			run += " of " + first.Source
		}
		runs, rest = append(runs, run), rest[length:]
	}
	if more := o.Count - int64(len(o.Rows)-len(rest)); more > 0 {
		runs = append(runs, words.Whole(more)+" more")
	}
	return unit + " " + words.List(runs)
}

// addTo adds the figures that outliers do not sway.
func (r *Robust) addTo(rows *statistics) {
	if r == nil {
		return
	}
	rows.add("Scale", r.Scale, 6, "of the residuals, as a robust standard deviation")
	if !math.IsNaN(r.RSquared) {
		rows.addText("Robust R²", share(r.RSquared), "")
	}
}

// noRobust stands in for none, where a figure is wanted.
var noRobust = Robust{Scale: math.NaN(), RSquared: math.NaN()}

// RobustScore is what a robust loss adds to a [Score]. Its RMSE caps each error at three robust standard deviations
// of them all, and its R² compares that with the same for the rows' median. Past 16,384 rows, they are those of a sample.
type RobustScore struct {
	RMSE     float64 `json:"robust_rmse"`
	RSquared float64 `json:"robust_r_squared"`
}

// RobustErrors are the robust RMSEs of a [Candidate].
type RobustErrors struct {
	CV       float64 `json:"cv_robust_rmse"`
	StdError float64 `json:"cv_robust_std_error"`
	Train    float64 `json:"train_robust_rmse"`
	Test     float64 `json:"test_robust_rmse"`
}

// lines returns those of a score's text, or none for nil.
func (r *RobustScore) lines() [][]string {
	if r == nil {
		return nil
	}
	return [][]string{{"Robust RMSE", words.Number(r.RMSE, 6)}, {"Robust R²", share(r.RSquared)}}
}

// robustRMSE is NaN for no score, and for one under another loss.
func (s *Score) robustRMSE() float64 {
	if s == nil || s.Robust == nil {
		return math.NaN()
	}
	return s.Robust.RMSE
}

// addRobust does nothing unless the score is under a robust loss.
func (s *Score) addRobust(rows *statistics, name, units string) {
	if s != nil && s.Robust != nil {
		rows.add(name, s.Robust.RMSE, 6, units+"with the outliers capped, robust R² "+share(s.Robust.RSquared))
	}
}
