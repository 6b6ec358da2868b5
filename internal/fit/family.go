package fit

import (
	"math"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
)

// CheckFamily returns the family that the options name, with its link.
func (o *Options) CheckFamily() (*family.Family, error) {
	f, err := family.Parse(o.Family)
	if err != nil {
		return nil, Refuse(Family, "%v", err)
	}
	if err := f.SetLink(o.Link); err != nil {
		return nil, Refuse(Link, "%v", err)
	}
	if o.Trials != "" && f.Name != family.Binomial {
		return nil, Refuse(Trials, "is for --family binomial; for a count over an exposure, add the term offset(log(exposure))")
	}
	return f, nil
}

// NullStart takes the mean response of a job's rows. It returns a mean within the family's range, and an intercept that roughly gives it.
func NullStart(data *rows.Data, job Job, f *family.Family, mean float64) (_, intercept float64, err error) {
	if f.AtEnd(mean) && job.Final {
		return 0, 0, errOneOutcome(data, mean)
	}
	if f.AtEnd(mean) { // a fold may be so by chance
		mean = math.Abs(mean - 0.5/float64(data.Rows(job.Train)))
	}
	intercept = f.Link.Of(mean)
	if l := data.Layout; l.Offset >= 0 {
		intercept -= l.Arguments[l.Offset].Centre
	}
	return mean, intercept, nil
}

func errOneOutcome(data *rows.Data, mean float64) error {
	l, outcome := data.Layout, words.Number(mean, 1)
	switch {
	case l.Outcomes != nil:
		outcome = read.Quote(l.Outcomes[int(mean)])
	case l.Trials != "" && mean == 1:
		outcome = "all of " + read.Quote(l.Trials)
	}
	return data.Fault("the response %s is %s on every usable row, so there is nothing to fit", read.Quote(l.Target().Label), outcome)
}

// ErrNoStart is the error of a search that found no means within the family's range.
func ErrNoStart(data *rows.Data, f *family.Family) error {
	if !f.KeepsRange() {
		return data.Fault("the fit did not converge: with the %s link, no start was found that keeps every mean within the %s family's range; "+
			"add an intercept, or leave out --link", f.Link.Name, f.Name)
	}
	return data.Fault("the fit did not converge: its means overflow from the start; " +
		"rescale the response, or check that an offset is a logarithm")
}

// ErrNoEnd is the error of a search that did not settle in so many steps.
func ErrNoEnd(data *rows.Data, f *family.Family, steps int) error {
	if !f.KeepsRange() {
		return data.Fault("the fit did not converge: with the %s link, the best fit takes some rows' means to the end of the %s family's range; "+
			"leave out --link, for one that keeps them within it", f.Link.Name, f.Name)
	}
	return data.Fault("the fit did not converge in %d steps, as when a few rows lie very far from the rest; "+
		"rescale or drop the most extreme values, or use fewer terms", steps)
}

// ErrThetaMoving is the error of a search for θ that did not settle.
func ErrThetaMoving(data *rows.Data, f *family.Family) error {
	return data.Fault("the fit did not converge: θ was still moving, at %.3g; use --family poisson with --se hc3", f.Theta)
}

// DescribeFamily starts the family's part of the summary, and returns it for the kind to add its deviances.
func (r *Result) DescribeFamily(l *design.Layout, f *family.Family) *summary.Family {
	described := &summary.Family{
		Name: f.String(), Link: f.Link.Name, Trials: l.Trials, ResidualDF: int64(r.ResidualDF),
		Dispersion: f.Dispersion, Theta: math.NaN(), ThetaStdError: math.NaN(),
	}
	if l.Outcomes != nil {
		described.Event = l.Outcomes[1]
	}
	if !math.IsInf(f.Theta, 1) {
		described.Theta = f.Theta
	} else if f.Name == family.NegBin {
		r.Summary.Warnings = append(r.Summary.Warnings,
			"the counts spread no more than Poisson's, so θ is infinite, and this is the Poisson fit; --family poisson says the same")
	}
	r.Summary.Family = described
	return described
}
