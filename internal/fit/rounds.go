package fit

import (
	"context"

	"github.com/regress/regress/internal/base/nulljson"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
)

// Iterative is an Estimator of a family that can fit rows which are never together, by one pass over them in each round.
type Iterative interface {
	// Begin returns where the first such pass is made. The data has the moments of all the rows, and no table.
	Begin(data *rows.Data) (*Iteration, error)
	// Sum makes the pass over a piece, whose data has the layout of all the rows.
	Sum(ctx context.Context, piece *rows.Data, at *Iteration) (*linear.Moments, Totals, error)
	// Advance takes the sums of all the pieces. It returns the next iteration or, if none is needed, the final fit.
	Advance(ctx context.Context, data *rows.Data, at *Iteration, working *linear.Moments, totals Totals) (*Iteration, *Result, error)
}

// Iteration is all that such a fit carries from one round to the next.
type Iteration struct {
	// Steps counts the passes before this one.
	Steps int `json:"steps"`
	// Search is for the stable coefficients, and then log θ if that is finite. The first pass has none, and starts from the responses.
	Search *family.SavedSearch `json:"search,omitempty"`
	// Null is for the intercept of the null model, which is found meanwhile. Mean is that of the response.
	Null family.SavedSearch `json:"null"`
	Mean float64            `json:"mean"`
	// Observed asks for Newton's weights, and not Fisher's.
	Observed bool `json:"observed,omitempty"`
	// Drifts counts the latest steps that were long, and yet gained nothing.
	Drifts int `json:"drifts,omitempty"`
	// LogWeights are those of penalties that are chosen on the way, until they are Frozen.
	LogWeights []float64 `json:"log_weights,omitempty"`
	Frozen     bool      `json:"frozen,omitempty"`
}

// Fits reports whether an iteration that came from outside suits a layout of some width.
func (it *Iteration) Fits(width int, f *family.Family) bool {
	if s := it.Search; s != nil && !s.Has(width) && (f.Name != family.NegBin || !s.Has(width+1)) {
		return false
	}
	return it.Null.Has(1)
}

// Totals is what a round adds up, beside the working moments. A deviance is NaN if a mean is outside the family's range.
type Totals struct {
	Deviance float64 `json:"deviance"`
	Squares  float64 `json:"squares"`
	Pearson  float64 `json:"pearson"`
	// Saturated is the log-likelihood of a perfect fit, at a dispersion of 1.
	Saturated float64 `json:"saturated"`
	// Weight and Response are the sums of the rows' own weights, and of their responses times those.
	Weight   float64 `json:"weight"`
	Response float64 `json:"response"`

	NullDeviance    float64 `json:"null_deviance"`
	NullScore       float64 `json:"null_score"`
	NullInformation float64 `json:"null_information"`

	Theta family.ThetaSums `json:"theta,omitzero"`
}

// Add counts in the other's.
func (t *Totals) Add(other Totals) {
	t.Deviance += other.Deviance
	t.Squares += other.Squares
	t.Pearson += other.Pearson
	t.Saturated += other.Saturated
	t.Weight += other.Weight
	t.Response += other.Response
	t.NullDeviance += other.NullDeviance
	t.NullScore += other.NullScore
	t.NullInformation += other.NullInformation
	t.Theta.Add(other.Theta)
}

// MarshalJSON writes what is not finite as null.
func (t Totals) MarshalJSON() ([]byte, error) { return nulljson.Marshal(&t) }

// UnmarshalJSON is the inverse of MarshalJSON.
func (t *Totals) UnmarshalJSON(data []byte) error { return nulljson.Unmarshal(data, t) }

// Finished returns an estimator whose fit has been made already.
func Finished(e Estimator, result *Result) Estimator { return finished{e, result} }

type finished struct {
	Estimator
	result *Result
}

func (f finished) Fit(context.Context, *rows.Data, Job) (*Result, error) { return f.result, nil }
