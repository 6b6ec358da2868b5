package plot

import (
	"errors"
	"fmt"
	"slices"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/summary"
)

// scene is a subject, with what every kind of picture asks of its model.
type scene struct {
	Subject
	style   Style
	fitted  *model.Model
	summary summary.Fit
	history summary.History
	inputs  []regress.Input
	family  *family.Family // nil if the model has none
	// exposure is the position of the input that a count is a rate of, or −1. The predictors are the other positions.
	exposure   int
	predictors []int
	// degreesNote is set if the polynomials of compareDegrees were not fitted to all the rows.
	degreesNote string
}

// newScene returns an error if the subject has no fitted model.
func newScene(subject Subject) (*scene, error) {
	s := &scene{Subject: subject}
	if s.Model != nil {
		s.fitted = probe.ModelOf(s.Model)
	}
	if s.fitted == nil {
		return nil, read.Errorf(regress.ErrZeroValue, "the subject has no model; set its Model to one that was fitted or loaded")
	}
	if len(s.Along) == 0 {
		s.Along = nil
	}
	s.summary = s.Model.Summary()
	s.history = s.Model.History()
	s.inputs = s.Model.Inputs()
	s.family = s.fitted.Family()
	s.exposure = probe.Exposure(s.fitted)
	s.predictors = probe.Predictors(s.fitted)
	return s, nil
}

var errOtherSample = errors.New("the sample is of another model; take one with this model's Sample")

// check returns an error if the subject's names or samples are not those of its model.
func (s *scene) check() error {
	names := s.names()
	for _, name := range s.Along {
		if !slices.Contains(names, name) {
			return badOption("--along", "names %s, which is not a predictor; %s", read.Quote(name), read.Suggest(name, names, "predictors"))
		}
		if s.input(name) == s.exposure {
			return badOption("--along", "names %s, the exposure, which the curves are rates of; name a predictor", read.Quote(name))
		}
	}
	for _, sample := range []*summary.Sample{s.Rows, s.Test, s.New} {
		if sample == nil {
			continue
		}
		if len(sample.Columns) < len(names) || !slices.Equal(sample.Columns[:len(names)], names) || sample.Rates != nil && s.family == nil {
			return errOtherSample
		}
	}
	return nil
}

func (s *scene) names() []string {
	return each(s.inputs, func(in regress.Input) string { return in.Name })
}

// input returns the position of an input, or −1.
func (s *scene) input(name string) int {
	return slices.IndexFunc(s.inputs, func(in regress.Input) bool { return in.Name == name })
}

// needs returns what is lacking, unless a condition holds.
func needs(holds bool, lacking string) string {
	if holds {
		return ""
	}
	return lacking
}

func (s *scene) lacksRows() string {
	return needs(s.Rows != nil, someRows)
}

func numeric(in regress.Input) bool { return in.Levels == nil }

// varies reports whether an input is a number that took more than one value.
func varies(in regress.Input) bool { return in.Low < in.High }

// heldNote says where the inputs that a picture does not show are held.
func (s *scene) heldNote(shown int) string {
	switch {
	case len(s.predictors) <= shown:
		return ""
	case s.Rows == nil:
		return "Other predictors are held at a central value, or their first level. "
	case s.family != nil:
		return "Other predictors are held at their median, or their commonest level, and the points are adjusted to match. "
	}
	return "Other predictors are held at their median, or their commonest level, " +
		"and each point is the prediction there plus its row's residual. "
}

func (s *scene) percent() string { return words.Number(100*s.summary.Level, 6) + "%" }

func (s *scene) sampleNote() string {
	if s.Rows == nil || s.Rows.Complete() {
		return ""
	}
	return fmt.Sprintf("The points are a sample of the %s rows that favours the outliers. ", words.Whole(s.Rows.Rows))
}

// quantity returns the name of what the model predicts: "price" for log(price).
func (s *scene) quantity() string { return s.fitted.Layout.Response.Quantity.Label }
