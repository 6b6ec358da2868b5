package summary

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/nulljson"
	"github.com/regress/regress/internal/base/words"
)

// Selection compares candidate models on the same rows and folds.
type Selection struct {
	Candidates []Candidate `json:"candidates"` // in the order given
	Best       Fit         `json:"best"`       // refitted on all the rows
	Folds      int         `json:"folds"`
	// SampleRows is set if the table was long, and the candidates' errors are those of a sample of so many rows.
	SampleRows int64 `json:"sample_rows,omitempty"`
	// Groups takes the place of the rest, if each group had a selection of its own.
	Groups *Groups `json:"-"`
}

// Candidate is one model of a [Selection]. Its errors are in the response's own units.
type Candidate struct {
	Name      string  `json:"name"`
	TrainRMSE float64 `json:"train_rmse"`
	CVRMSE    float64 `json:"cv_rmse"`
	TestRMSE  float64 `json:"test_rmse"`
	// CVStdError is the standard error of CVRMSE, from its spread between the folds.
	CVStdError float64 `json:"cv_std_error"`
	Parameters float64 `json:"parameters"` // in effect
	Formula    string  `json:"formula"`
	Family     string  `json:"family,omitempty"`
	Ridge      float64 `json:"ridge"`
	Lasso      float64 `json:"lasso"`
	Hidden     []int   `json:"hidden,omitempty"`
	// Deviances is nil unless the response has a family. The candidates then go by those.
	Deviances *Deviances `json:",inline"`
	// Pinballs is nil unless a quantile is fitted. The candidates then go by those.
	Pinballs *Pinballs `json:",inline"`
	// Robust is nil unless the loss is robust. The candidates then go by those.
	Robust *RobustErrors `json:",inline"`
	// Best marks the least cross-validated error, and Simplest the fewest parameters within one standard error of it.
	Best     bool `json:"best"`
	Simplest bool `json:"simplest"`
	// Readable marks the candidate to take if the model must be read: the simplest within 2% of the best that is neither a net nor an average.
	Readable bool `json:"readable,omitempty"`
	// Dropped says that it was judged on only some folds or rows, and fell behind. Its errors are scaled by the leader's there.
	Dropped bool `json:"dropped,omitempty"`
}

// Deviances are the mean deviances of a [Candidate]. Those of a negative binomial are all under one θ.
type Deviances struct {
	CV       float64 `json:"mean_deviance"`
	StdError float64 `json:"mean_deviance_std_error"` // of CV
	Train    float64 `json:"train_mean_deviance"`
	Test     float64 `json:"test_mean_deviance"`
	// AUC is of the held-out rows of a binomial response, and otherwise NaN.
	AUC float64 `json:"auc"`
}

// Measure names what the candidate goes by: "RMSE", "robust RMSE", "mean deviance" or "pinball loss".
func (c Candidate) Measure() string {
	if c.Pinballs != nil {
		return PinballLoss
	}
	if c.Robust != nil {
		return "robust RMSE"
	}
	if c.Deviances != nil {
		return "mean deviance"
	}
	return "RMSE"
}

// Errors returns that measure on the training rows, on those held out, and on the test rows.
func (c Candidate) Errors() (train, cv, test float64) {
	if p := c.Pinballs; p != nil {
		return p.Train, p.CV, p.Test
	}
	if d := c.Deviances; d != nil {
		return d.Train, d.CV, d.Test
	}
	if r := c.Robust; r != nil {
		return r.Train, r.CV, r.Test
	}
	return c.TrainRMSE, c.CVRMSE, c.TestRMSE
}

// StdError returns the standard error of that measure on the rows held out.
func (c Candidate) StdError() float64 {
	switch {
	case c.Pinballs != nil:
		return c.Pinballs.StdError
	case c.Deviances != nil:
		return c.Deviances.StdError
	case c.Robust != nil:
		return c.Robust.StdError
	}
	return c.CVStdError
}

// The kinds of [Verdict].
const (
	NothingFound = "nothing found"
	UnderFitted  = "under-fitted"
	Sound        = "sound"
	Unproven     = "unproven"
	OverFitted   = "over-fitted"
	FailedTest   = "failed the test"
)

// Verdict says how well a model generalises, and what would help.
type Verdict struct {
	Kind          string `json:"kind"`
	MoreDataHelps bool   `json:"more_data_helps"`
	Text          string `json:"text"`
	// Learning holds the model's errors when it is trained on fewer rows, the fewest first.
	Learning []LearningPoint `json:"learning_curve,omitempty"`
	// LearningOf names the quantity that those errors are in, if that is not the response as fitted.
	LearningOf string `json:"learning_of,omitempty"`
	// CVStdError is the standard error of the cross-validated RMSE. Under a family, it and the
	// learning curve are of the root of the mean deviance, and for a quantile they are of the pinball loss.
	CVStdError float64 `json:"cv_std_error,omitzero"`
	// Untested is what the folds alone said, if test rows were heeded too.
	Untested *Judgement `json:"untested,omitempty"`
}

// Judgement is the conclusion of a [Verdict], without its evidence.
type Judgement struct {
	Kind          string `json:"kind"`
	MoreDataHelps bool   `json:"more_data_helps"`
	Text          string `json:"text"`
}

// LearningPoint is a model's errors when it is trained on so many rows. The last has the cross-validated RMSE of the fit.
type LearningPoint struct {
	Rows      int64   `json:"rows"`
	TrainRMSE float64 `json:"train_rmse"`
	CVRMSE    float64 `json:"cv_rmse"`
}

// MarshalJSON writes what is undefined as null.
func (s Selection) MarshalJSON() ([]byte, error) {
	if s.Groups != nil {
		return s.Groups.MarshalJSON()
	}
	return nulljson.Marshal(&s)
}

// String returns the table of candidates, and then the summary of the best.
func (s Selection) String() string {
	if s.Groups != nil {
		return s.Groups.String()
	}
	method := "cross-validation"
	if len(s.Candidates) > 0 && s.Candidates[0].Measure() != "RMSE" {
		method = "cross-validated " + s.Candidates[0].Measure()
	}
	folds := words.Count(s.Folds, "fold")
	if s.SampleRows > 0 {
		folds += " of a sample of " + words.Count(s.SampleRows, "row")
	}
	heading := fmt.Sprintf("%s, compared by %s on %s\n", words.Count(len(s.Candidates), "candidate"), method, folds)
	if f := s.Best.Future; f != nil {
		heading += words.Wrap(f.String())
	}
	return fmt.Sprintf("%s\n%s\n%s", heading, s.Table(), s.Best)
}

// optimismNote says how much of the CV error is the allowance for the model's having been chosen.
func (s *Fit) optimismNote() []string {
	if s.Optimism == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The CV error and prediction intervals are raised %.0f%% for the luck of the choice.", 100*(s.Optimism-1))}
}

// readableNote names the readable candidate, unless that is the best.
func (s Selection) readableNote() []string {
	const nearly = 1.05
	best := slices.IndexFunc(s.Candidates, func(c Candidate) bool { return c.Best })
	readable := slices.IndexFunc(s.Candidates, func(c Candidate) bool { return c.Readable })
	if best < 0 || readable < 0 || best == readable {
		return nil
	}
	_, least, _ := s.Candidates[best].Errors()
	_, own, _ := s.Candidates[readable].Errors()
	lead := "Nearly as good, and readable"
	switch {
	case s.Best.Net == nil && s.Best.Average == nil:
		lead = "Nearly as good, and simpler"
	case !(own <= nearly*least):
		lead = "The readable choice"
	}
	text := fmt.Sprintf("%s: %s (its error is %s%% higher). --readable takes it.",
		lead, s.Candidates[readable].Name, words.Number(math.Round(1000*(own/least-1))/10, 3))
	return strings.Split(strings.TrimSpace(words.Wrap(text)), "\n")
}

// Table returns a row of titles, and then one for each candidate.
func (s Selection) Table() Table {
	rows := [][]string{{"Candidate", "Parameters", "Train RMSE", "CV RMSE", "± s.e.", "CV AUC", "Test RMSE", ""}}
	aligns := []words.Align{words.Left, words.Point, words.Point, words.Point, words.Point, words.Point, words.Point, words.Left}
	const aucColumn, testColumn = 5, 6
	filled := map[int]bool{}
	for _, c := range s.Candidates {
		train, cv, test := c.Errors()
		auc := math.NaN()
		if d := c.Deviances; d != nil {
			auc = d.AUC
			rows[0] = []string{"Candidate", "Parameters", "Train dev.", "CV dev.", "± s.e.", "CV AUC", "Test dev.", ""}
		}
		if c.Pinballs != nil {
			rows[0] = []string{"Candidate", "Parameters", "Train loss", "CV loss", "± s.e.", "CV AUC", "Test loss", ""}
		}
		if c.Robust != nil {
			rows[0] = []string{"Candidate", "Parameters", "Train error", "CV error", "± s.e.", "CV AUC", "Test error", ""}
		}
		var mark string // short, to keep the row within 80 columns
		if c.Best {
			mark = "←"
		}
		if c.Simplest {
			mark += "*"
		}
		if c.Dropped {
			mark = "†"
		}
		rows = append(rows, []string{
			c.Name, words.Number(math.Round(10*c.Parameters)/10, 6), words.Padded(train, 5), words.Padded(cv, 5),
			words.Padded(c.StdError(), 2), share(auc), words.Padded(test, 5), mark,
		})
		filled[aucColumn] = filled[aucColumn] || !math.IsNaN(auc)
		filled[testColumn] = filled[testColumn] || !math.IsNaN(test)
	}
	for _, column := range []int{testColumn, aucColumn} {
		if filled[column] {
			continue
		}
		for i, row := range rows {
			rows[i] = slices.Delete(row, column, column+1)
		}
		aligns = slices.Delete(aligns, column, column+1)
	}
	t := newTable(aligns, rows)
	t.Notes = []string{"← best   * simplest within one s.e. of the best"}
	if slices.ContainsFunc(s.Candidates, func(c Candidate) bool { return c.Dropped }) {
		t.Notes[0] += "   † dropped early"
	}
	t.Notes = append(t.Notes, s.readableNote()...)
	return t
}
