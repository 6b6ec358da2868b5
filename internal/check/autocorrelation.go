package check

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/regress/regress/summary"
)

// autocorrelation is concerned by related neighbours, unless sorting alone made
// them so. Curved says that the model may miss a curve.
func (s Subject) autocorrelation(ctx context.Context, all *series, curved bool) (summary.Finding, error) {
	rho := all.neighbours / all.squares
	finding := summary.Finding{Name: summary.Autocorrelation, Statistic: rho, P: math.Erfc(math.Abs(rho) * math.Sqrt(float64(all.rows)/2))}
	if related := finding.P < chance && math.Abs(rho) > 0.3; !related {
		finding.Text = fmt.Sprintf("neighbouring rows' residuals have a correlation of %.2f, %s", rho, harmless(finding))
		return finding, nil
	}
	finding.Text = fmt.Sprintf("neighbouring rows have related residuals (autocorrelation %.2f, Durbin–Watson %.2f)", rho, 2*(1-rho))
	o, err := s.readOrder(ctx)
	if err != nil {
		return finding, err
	}
	o.timed = o.timed || s.InTime && s.Reordering() == nil
	if !o.timed && merelySorted(all, o, curved) {
		finding.Text += ", but only as sorting would make them; if they are in order of time, say so with --time-ordered"
		return finding, nil
	}
	finding.Concern = s.Cluster == "" || s.shuffled() && rho > 0
	if finding.Concern {
		finding.Text += s.relatedAdvice(o, rho)
	}
	return finding, nil
}

// merelySorted reports whether sorting explains the related residuals of rows that no time orders.
func merelySorted(all *series, o order, curved bool) bool {
	switch {
	case all.neighbours < 0:
		return false
	case curved && o.arranged: // neighbours lie near each other on the curve that the model misses
		return true
	case !curved && (o.labelled || o.byPredictor): // they share their group's error, or a pattern along the predictor
		return false
	case !o.byPredictor && (all.overall.sorted() || all.withinCells.sorted()):
		return true
	}
	return !all.carriesOver(curved)
}

// relatedAdvice names what related residuals spoil in this fit, and what mends each thing.
func (s Subject) relatedAdvice(o order, rho float64) string {
	var spoilt, mends []string
	if s.Fit.Solution != nil && s.Cluster == "" {
		spoilt = append(spoilt, "the standard errors do not hold")
		if o.groups != "" {
			mends = append(mends, "use --se "+argument("cluster:"+o.groups))
		}
	}
	if s.shuffled() && rho > 0 {
		spoilt = append(spoilt, "shuffled folds are too hopeful")
		switch {
		case o.groups != "":
			mends = append(mends, "judge it with --fold-column "+argument(o.groups))
		case o.timed:
			mends = append(mends, "judge a forecast with --time-ordered")
		default:
			mends = append(mends, "if the rows are in order of time, judge it with --time-ordered")
		}
	}
	switch {
	case o.groups != "" && mends != nil:
	case o.timed:
		mends = append(mends, "a term for a trend or a season, or a column of the previous response, may account for them")
	default:
		mends = append(mends, "a column for what the neighbours share may account for them")
	}
	if spoilt == nil {
		spoilt = []string{"the model misses a pattern"}
	}
	return ", so " + strings.Join(spoilt, ", and ") + "; " + strings.Join(mends, "; ")
}

// argument quotes a flag's value, if a shell would split it.
func argument(value string) string {
	if strings.ContainsAny(value, " ()[]&;|<>$*?#") {
		return "'" + value + "'"
	}
	return value
}
