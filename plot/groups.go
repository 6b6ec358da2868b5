package plot

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/summary"
)

// mostGroups is the most panels of a picture that has one for each group.
const mostGroups = 12

// multiples is a subject whose model has groups: a scene for each of those that are shown.
type multiples struct {
	Subject
	style  Style
	all    summary.Groups
	scenes []*scene
	labels []string
	// by names the columns that tell the scenes apart, and groups counts all that they might be. The quantiles of a fan share a scene.
	by     []string
	groups int
}

// newMultiples shows the first groups that have rows or, with no rows, that have a model.
func newMultiples(subject Subject) (*multiples, error) {
	m := &multiples{Subject: subject, all: subject.Model.GroupSummary()}
	quantiles := max(len(m.Model.Quantiles()), 1)
	m.by, m.groups = m.all.By, len(m.all.Groups)/quantiles
	if quantiles > 1 {
		m.by = m.by[:len(m.by)-1]
	}
	for _, sample := range []*summary.Sample{m.Rows, m.Test, m.New} {
		if sample != nil && (sample.Groups == nil) != (len(m.by) == 0) {
			return nil, errOtherSample
		}
	}
	lead := cmp.Or(m.Rows, m.New, m.Test)
	for k, group := range slices.Collect(slices.Chunk(m.Model.Groups(), quantiles)) {
		g := central(group)
		of := func(sample *summary.Sample) *summary.Sample {
			if sample == nil || len(m.by) == 0 {
				return sample
			}
			return sample.Groups[k]
		}
		if g.Model == nil || lead != nil && of(lead) == nil || len(m.scenes) == mostGroups {
			continue
		}
		own, err := newScene(Subject{Model: g.Model, Rows: of(m.Rows), Test: of(m.Test), New: of(m.New), Along: m.Along, fan: g.fan})
		if err != nil {
			return nil, err
		}
		m.scenes, m.labels = append(m.scenes, own), append(m.labels, summary.Groups{By: m.by}.Label(m.all.Groups[k*quantiles]))
	}
	if m.scenes == nil {
		return nil, errOtherSample
	}
	return m, nil
}

// inOnePanel lists the kinds that can show a group in a single panel.
var inOnePanel = []Kind{Fit, Calibration, ROC, Counts, Actual, Effects, Coefficients, Importance, Learning, Loss, Residuals, QQ, Leverage}

// kinds returns those that suit any group. A lone group can have any picture.
func (m *multiples) kinds() []Kind {
	if len(m.scenes) == 1 {
		return m.scenes[0].kinds()
	}
	return filter(inOnePanel, func(kind Kind) bool { return len(m.suiting(kind)) > 0 })
}

// suiting returns the positions of the scenes that a kind suits.
func (m *multiples) suiting(kind Kind) (suited []int) {
	for i, s := range m.scenes {
		if r, err := s.recipe(kind); err == nil && r.lacks(s) == "" {
			suited = append(suited, i)
		}
	}
	return suited
}

func drawGroups(ctx context.Context, subject Subject, kind Kind, style Style) (*Picture, error) {
	m, err := newMultiples(subject)
	if err != nil {
		return nil, err
	}
	m.style = style
	if kind == Coefficients && m.scenes[0].fan != nil && m.scenes[0].lacksCoefficients() == "" {
		return m.coefficients(), nil
	}
	if len(m.scenes) == 1 {
		return m.lone(ctx, kind)
	}
	suitable := m.kinds()
	if kind == "" && suitable != nil {
		kind = suitable[0]
	}
	switch {
	case kind.Check() != nil:
		return nil, kind.Check()
	case kind != "" && !slices.Contains(inOnePanel, kind):
		return nil, badOption("--kind", "%s shows one group; name the training file and pick one with --where, or choose from %s",
			kind, join(suitable))
	case kind == Coefficients && slices.Contains(suitable, kind):
		return m.coefficients(), nil
	case !slices.Contains(suitable, kind):
		return draw(ctx, m.scenes[0].Subject, kind, m.style) // which says what is lacking
	case kind == Effects && len(m.Along) > 1:
		return nil, badOption("--along", "takes one predictor for a model that has groups, each of which has a panel")
	}
	return m.panels(ctx, kind)
}

// lone draws the only group as a model of its own.
func (m *multiples) lone(ctx context.Context, kind Kind) (*Picture, error) {
	picture, err := draw(ctx, m.scenes[0].Subject, kind, m.style)
	if err == nil && len(m.by) > 0 {
		picture.figure.Note = strings.TrimSpace("This is " + m.labels[0] + ". " + picture.figure.Note)
	}
	return picture, err
}

// panels draws a kind for each group, side by side.
func (m *multiples) panels(ctx context.Context, kind Kind) (*Picture, error) {
	var panels []chart.Panel
	var first *Picture
	along := m.Along
	for _, i := range m.suiting(kind) {
		own := m.scenes[i].Subject
		own.Along = along
		if kind == Effects && along != nil && m.scenes[i].input(along[0]) < 0 && first != nil {
			continue // a selection gave this group other predictors
		}
		picture, err := draw(ctx, own, kind, m.style)
		if err != nil {
			return nil, err
		}
		panel := picture.figure.Panels[0]
		if kind == Effects && len(along) == 0 { // the first group's strongest predictor is drawn for them all
			along = []string{panel.X.Label}
		}
		if kind == ROC {
			panel.Title = m.labels[i] + ": " + panel.Title
		} else {
			panel.Title = m.labels[i]
		}
		panels, first = append(panels, panel), cmp.Or(first, picture)
	}
	note := ""
	if len(panels) < m.groups {
		note = fmt.Sprintf("These are %d of the %s groups; pick others with --where. ", len(panels), words.Whole(m.groups))
	}
	sharedX, sharedY := across.share(panels), upward.share(panels)
	if !sharedX || !sharedY {
		note += "The panels differ in their axes. "
	}
	caption := first.Caption
	if kind == Effects {
		caption = "Each panel moves " + along[0] + " and leaves the other predictors: the steeper a curve, the more it matters to that group."
		note += "Name another predictor with --along. "
	}
	return newPicture(first.Title+", by "+words.List(m.by), caption, note, panels...), nil
}

// heights returns those of a mark, unless it is a band, which may be far wider than the rows.
func heights(m chart.Mark) []float64 {
	if m.Loose && m.To != nil {
		return nil
	}
	return m.Y
}

// share lines up one axis of the panels, unless that would flatten any of them. It reports whether they then agree.
func (d direction) share(panels []chart.Panel) bool {
	const flattest = 20
	first := d.axis(&panels[0])
	var ends []float64
	narrowest := math.Inf(1)
	for i := range panels {
		axis := d.axis(&panels[i])
		if axis.Label != first.Label || axis.Scale != first.Scale || !slices.Equal(axis.Names, first.Names) {
			return false
		}
		low, high := extent(append(each(panels[i].Marks, d.values), axis.Cover)...)
		ends = append(ends, low, high)
		if high > low {
			narrowest = min(narrowest, high-low)
		}
	}
	low, high := extent(ends)
	switch {
	case first.Names != nil:
		return true
	case first.Scale != chart.Log && high-low > flattest*narrowest:
		return false
	}
	for i := range panels {
		d.axis(&panels[i]).Cover = []float64{low, high}
	}
	return true
}
