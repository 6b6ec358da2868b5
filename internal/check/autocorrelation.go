package check

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/summary"
)

// autocorrelation is concerned by related neighbours, unless sorting alone made
// them so. Curved says that the model may miss a curve.
func (s Subject) autocorrelation(ctx context.Context, all *series, curved bool) (summary.Finding, error) {
	rho := all.neighbours / all.squares
	p := math.Erfc(math.Abs(rho) * math.Sqrt(float64(all.rows)/2)) // under independence, rho·√n is standard normal
	finding := summary.Finding{Name: summary.Autocorrelation, Statistic: rho, P: p}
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
	finding.Concern = !s.allowsRelated() || s.shuffled() && rho > 0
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
	var spoilt, remedies []string
	if (s.Fit.Regression != nil || s.ofQuantile()) && !s.allowsRelated() {
		spoilt = append(spoilt, "the standard errors do not hold")
		if errors := o.errorsThatHold(); errors != "" {
			remedies = append(remedies, "use --se "+shellQuoted(errors))
		}
	}
	if s.shuffled() && rho > 0 {
		spoilt = append(spoilt, "shuffled folds are too hopeful")
		switch {
		case o.groups != "":
			remedies = append(remedies, "judge it with --fold-column "+shellQuoted(o.groups))
		case o.timed:
			remedies = append(remedies, "judge a forecast with --time-ordered")
		default:
			remedies = append(remedies, "if the rows are in order of time, judge it with --time-ordered")
		}
	}
	switch {
	case o.groups != "" && remedies != nil: // the groups account for them
	case o.timed:
		remedies = append(remedies, "a term for a trend or a season, or a column of the previous response, may account for them")
	default:
		remedies = append(remedies, "a column for what the neighbours share may account for them")
	}
	if spoilt == nil {
		spoilt = []string{"the model misses a pattern"}
	}
	return ", so " + strings.Join(spoilt, ", and ") + "; " + strings.Join(remedies, "; ")
}

// lagsAcrossGroups returns a warning if Newey–West errors found no time to follow, and the rows come in groups.
func (s Subject) lagsAcrossGroups(ctx context.Context) ([]string, error) {
	if !s.Serial || s.Time != "" || s.Rules.Roles.Time != (design.Input{}) || !s.Rereadable() {
		return nil, nil
	}
	o, err := s.readOrder(ctx)
	if err != nil || !o.labelled {
		return nil, err
	}
	return []string{"--se hac found no column of dates or periods, so its lags run along the rows, across the groups of " +
		read.Quote(o.groups) + "; if this is a panel, name its columns, as in --se hac:time=COLUMN,unit=COLUMN, " +
		"and otherwise say --se hac:time=rows"}, nil
}

// allowsRelated reports whether the standard errors allow for related rows.
func (s Subject) allowsRelated() bool { return s.Clusters != nil || s.Serial }

// errorsThatHold returns the value of --se that allows for related neighbours in this order, or "" if none is known to.
func (o order) errorsThatHold() string {
	switch {
	case o.groups != "":
		return "cluster:" + o.groups
	case o.timed:
		return "hac"
	}
	return ""
}

// shellQuoted quotes a flag's value, if a shell would split it.
func shellQuoted(value string) string {
	if strings.ContainsAny(value, " ()[]&;|<>$*?#") {
		return "'" + value + "'"
	}
	return value
}
