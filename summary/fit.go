// Package summary holds what regress says about its models: plain data, which
// prints as text and as JSON. What is undefined is NaN, and null in JSON.
package summary

import (
	"errors"

	"github.com/regress/regress/internal/base/nulljson"
)

// Fit describes a fit. Its statistics follow R's lm, and are on the fitted
// scale; Test and CV are in the response's own units.
type Fit struct {
	Formula      string        `json:"formula"`
	Rows         int64         `json:"rows"`
	RowsDropped  int64         `json:"rows_dropped"` // for a missing value
	Rank         int           `json:"rank"`
	Coefficients []Coefficient `json:"coefficients"`
	// Smooths holds the terms that are penalised, which have no Coefficients.
	Smooths []Smooth `json:"smooths,omitempty"`
	// Offset is the terms whose coefficient is 1.
	Offset string `json:"offset,omitempty"`

	SSE         float64 `json:"sse"`
	RMSE        float64 `json:"rmse"`
	ResidualSD  float64 `json:"residual_sd"`
	RSquared    float64 `json:"r_squared"` // uncentred if there is no intercept
	AdjRSquared float64 `json:"adj_r_squared"`
	F           float64 `json:"f"`
	FP          float64 `json:"f_p"`
	AIC         float64 `json:"aic"`
	BIC         float64 `json:"bic"`
	Ridge       float64 `json:"ridge"`
	Lasso       float64 `json:"lasso"`

	// Family is nil unless the response has one. The sums of squares and R² are then of the response itself.
	Family *Family `json:",inline"`
	// Quantile is nil unless one was fitted. R² and the residual standard deviation are then undefined.
	Quantile *Quantile `json:",inline"`

	// Robust is nil unless the loss is. The sums of squares and R² still count every row.
	Robust *Robust `json:",inline"`

	// Misfit is nil unless the errors were known, from the column Sigma. The standard errors then rest on those alone.
	Misfit *Misfit `json:",inline"`
	Sigma  string  `json:"sigma,omitempty"`

	// Curve is nil unless the formula is one. The coefficients are then its parameters.
	Curve *Nonlinear `json:"curve,omitempty"`

	Solver   Run      `json:"solver"`
	CV       *Score   `json:"cv"`
	Test     *Score   `json:"test"`
	Warnings []string `json:"warnings"`

	// Title names the kind of model, as in "Ridge regression".
	Title      string  `json:"title"`
	Response   string  `json:"response"`           // as fitted, such as "log(price)"
	ResponseSD float64 `json:"response_sd"`        // the RMSE of predicting its mean
	Quantity   string  `json:"quantity,omitempty"` // what is predicted and scored, if that is not the response: "price"
	Intercept  bool    `json:"intercept"`
	Weights    string  `json:"weights,omitempty"`
	Level      float64 `json:"level"` // of the coefficients' intervals
	// Parameters is the effective number of them, which a penalty lowers.
	Parameters float64 `json:"parameters"`
	// StdErrors is as --se spells them, such as "hc1", "cluster:firm,year" or "hac:4", or empty for the classic ones.
	StdErrors string    `json:"std_errors,omitempty"`
	Timeline  *Timeline `json:"timeline,omitempty"` // for hac
	// RobustErrors is the kind of any Robust errors of the coefficients.
	RobustErrors string `json:"robust_errors,omitempty"`
	// WithinRSquared is the share that the terms explain of what the Absorbed effects leave.
	WithinRSquared *float64     `json:"within_r_squared,omitempty"`
	Absorbed       *Absorbed    `json:"absorbed,omitempty"`
	FirstStages    []FirstStage `json:"first_stages,omitempty"`
	// WaldDF holds the two degrees of freedom of F where that is a Wald test, under such errors.
	WaldDF []int64 `json:"wald_df,omitempty"`
	// Bounds and Nonnegative are the limits that the coefficients were held to.
	Bounds      string `json:"bounds,omitempty"`
	Nonnegative bool   `json:"nonnegative,omitempty"`
	// Forecast is nil unless the model has a trend of its own. The Coefficients then lack the intercept and the date.
	Forecast *Forecast `json:"forecast,omitempty"`
	// Future is set if the model was chosen on the latest dates, which CV is then of.
	Future *Future `json:"future,omitempty"`
	// Chosen lists the penalties, "ridge" and "lasso", that cross-validation chose.
	Chosen  []string `json:"chosen,omitempty"`
	Net     *Net     `json:"net,omitempty"`
	Average *Average `json:"average,omitempty"`
	Checks  *Checks  `json:"checks,omitempty"`
	Verdict *Verdict `json:"verdict,omitempty"`
	// Intervals is nil if the model has no prediction intervals.
	Intervals *Intervals `json:"intervals,omitempty"`
	// Optimism is set if the model won a selection narrowly. It multiplies the CV errors, and the reach of prediction intervals.
	Optimism float64 `json:"optimism,omitempty"`
	// Baselines are the levels that the coefficients of categories are measured from, such as "city[Busan]".
	Baselines []string `json:"baselines,omitempty"`
	// Reading says what was skipped or assumed in reading the table.
	Reading []string `json:"reading,omitempty"`
	// Where is the condition that the rows met, and RowsExcluded counts those that did not.
	Where        string `json:"where,omitempty"`
	RowsExcluded int64  `json:"rows_excluded,omitempty"`
	// Filled lists the predictors whose missing values were filled.
	Filled []Filled `json:"filled,omitempty"`
	// Equations says how to print the coefficients so that they can be copied and used.
	Equations Equations `json:"-"`
}

// Coefficient is one row of the coefficient table, in the user's units.
type Coefficient struct {
	Term     string  `json:"term"`
	Estimate float64 `json:"estimate"` // NaN for a column that depends on earlier ones
	StdError float64 `json:"std_error"`
	T        float64 `json:"t"`
	P        float64 `json:"p"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
	// DF is Satterthwaite's degrees of freedom for T, in a model of least squares with a random intercept. Otherwise it is 0.
	DF float64 `json:"df,omitzero"`
	// Bound is "lower", "upper" or "fixed" if the estimate lies on a bound. It then has no error, and no p.
	Bound string `json:"bound,omitempty"`
	// Robust holds another error where the checks found that the classic one above does not hold.
	Robust *Uncertainty `json:"robust,omitempty"`
	// Of is the term of categories that it belongs to, such as city:x for city[Seoul]:x. A table folds a long one.
	Of string `json:"-"`
}

// Uncertainty is an estimate's standard error, and the test and the interval that follow from it.
type Uncertainty struct {
	StdError float64 `json:"std_error"`
	T        float64 `json:"t"`
	P        float64 `json:"p"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

// Run says how a solver fared.
type Run struct {
	Name      string `json:"name"`
	Converged bool   `json:"converged"`
	Epochs    int    `json:"epochs"`
	// Method is set only in an older file, in which another solver took the place of the one named.
	Method string `json:"method,omitempty"`
	// Orthonormal says that the steps were on columns made orthonormal, where the way to the minimum is straight.
	Orthonormal bool `json:"orthonormal,omitempty"`
	// Stop says why an iterative solver stopped, in words that follow "because".
	Stop          string         `json:"stop,omitempty"`
	GradientCheck *GradientCheck `json:"gradient_check,omitempty"`
}

// GradientCheck compares the gradient at the start with central finite differences.
type GradientCheck struct {
	Analytic []float64 `json:"analytic"`
	Numeric  []float64 `json:"numeric"`
	// Error is the largest difference beyond rounding, as a share of the largest derivative.
	Error float64 `json:"error"`
}

// MarshalJSON writes what is undefined as null.
func (s Fit) MarshalJSON() ([]byte, error) { return nulljson.Marshal(&s) }

// UnmarshalJSON reads null as NaN.
func (s *Fit) UnmarshalJSON(data []byte) error { return unmarshal(data, s) }

// MarshalJSON writes what is undefined as null.
func (c Coefficient) MarshalJSON() ([]byte, error) { return nulljson.Marshal(&c) }

func unmarshal[T Fit | History](data []byte, dst *T) error {
	if dst == nil {
		return errors.New("cannot unmarshal into a nil pointer")
	}
	return nulljson.Unmarshal(data, dst)
}
