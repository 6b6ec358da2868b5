// Package gist says what a model means, in plain words, for a reader who has no statistics: what it
// predicts, how far off it is, what matters most, and whether to rely on it.
//
// It goes by what every model offers, which is predictions, scores and a summary. It asks
// what is predicted, such as a chance or a quantile, and never how that was fitted.
package gist

import (
	"fmt"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/choose"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
)

// Gist is the account of a model.
type Gist struct {
	// Title says what is predicted, and Basis from what.
	Title, Basis string
	Trust        Trust
	Miss         Miss
	// Drivers are the few inputs that matter most, the strongest first. Others accounts for the rest.
	Drivers []Driver
	Others  string
	// Groups has a line for each group, the least reliable first. It is nil unless the model has groups.
	Groups []Group
}

// Of returns the account of a fitted model. The samples, of its training rows and of test rows, may be nil.
func Of(m *regress.Model, rows, test *summary.Sample) Gist {
	if m.By() == nil {
		return newSubject(m, rows, test).gist()
	}
	return ofGroups(m, rows, test)
}

// subject is one fit, with what is known of its rows.
type subject struct {
	model *regress.Model
	core  *model.Model
	fit   summary.Fit
	rows  *summary.Sample
	// fan holds the fit of each quantile, if there are several. The subject is then the central one.
	fan []*subject
}

func newSubject(m *regress.Model, rows, test *summary.Sample) *subject {
	return &subject{model: m, core: probe.ModelOf(m), fit: choose.WithTest(m.Summary(), test), rows: rows}
}

func (s *subject) gist() Gist {
	g := Gist{Title: s.title(), Basis: basis(s.model.Inputs(), s.fit.Rows), Trust: s.trust(), Miss: s.miss()}
	g.Drivers, g.Others = s.drivers()
	g.Drivers, g.Others = leading(g.Drivers, g.Others)
	return g
}

func basis(inputs []regress.Input, rows int64) string {
	const fewInputs = 3
	var names []string
	for _, in := range inputs {
		names = append(names, in.Name)
	}
	from := words.List(names)
	if len(names) == 0 {
		return "Learned on " + words.Count(rows, "row") + " of data."
	}
	if len(names) > fewInputs {
		from = words.Count(len(names), "input")
	}
	return fmt.Sprintf("From %s, learned on %s of data.", from, words.Count(rows, "row"))
}
