package summary

import "github.com/regress/regress/internal/base/nulljson"

// History is how a model came to be chosen and fitted. Each part is empty where it does not apply.
type History struct {
	// Candidates are those of the selection that chose the model.
	Candidates []Candidate `json:"candidates,omitempty"`
	Curves     *Curves     `json:"curves,omitempty"`
	Path       *Path       `json:"path,omitempty"`
	// Epochs holds an iterative fit's first epochs, then evenly spaced ones, and its last.
	Epochs []Epoch `json:"epochs,omitempty"`
}

// Curves holds what the candidates of a selection predict along one input, with any others at typical values.
type Curves struct {
	Input string `json:"input"`
	Time  bool   `json:"time,omitempty"`
	// Log says that the values of X are evenly spaced on a log scale, after any 0.
	Log bool `json:"log,omitempty"`
	// X holds the input's values, and At those of the chosen model's inputs, as in a [Point].
	X  []float64 `json:"x"`
	At []float64 `json:"at"`
	// Values is by candidate. Of very many candidates, only some have any.
	Values [][]float64 `json:"values"`
}

// Epoch is the state of an iterative fit. Epoch 0 is the start.
type Epoch struct {
	Epoch int `json:"epoch"`
	// SSE is exact if a trace was asked for. Otherwise it may be summed over the
	// steps of the epoch, which costs no further pass.
	SSE float64 `json:"sse"`
	// Coefficients is kept for a linear model that has two.
	Coefficients []float64 `json:"coefficients,omitempty"`
}

// Path is the penalties that cross-validation tried, the largest first.
type Path struct {
	Penalty string    `json:"penalty"` // "ridge" or "lasso"
	Values  []float64 `json:"values"`
	CVRMSE  []float64 `json:"cv_rmse"` // on the fitted scale
	// CVMeanDeviance takes the place of CVRMSE under a family.
	CVMeanDeviance []float64 `json:"cv_mean_deviance,omitempty"`
	// Terms are those whose coefficients grow largest.
	Terms []PathTerm `json:"terms"`
}

// PathTerm is a term's standardised coefficient at each value of a [Path].
type PathTerm struct {
	Term         string    `json:"term"`
	Standardised []float64 `json:"standardised"`
}

// MarshalJSON writes what is undefined as null.
func (h History) MarshalJSON() ([]byte, error) { return nulljson.Marshal(&h) }

// UnmarshalJSON reads null as NaN.
func (h *History) UnmarshalJSON(data []byte) error { return unmarshal(data, h) }
