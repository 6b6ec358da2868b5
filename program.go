package regress

import (
	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/model"
)

// Program returns the model as plain arithmetic on the original columns, which
// package export prints in other languages. A model with a [Basis] of the
// user's own has none.
func (m *Model) Program() (*expr.Program, error) { return m.program(model.Job{}) }

// MeanProgram is [Model.Program] for the mean of a transformed response, as [PredictOptions.Mean] gives it.
func (m *Model) MeanProgram() (*expr.Program, error) { return m.program(model.Job{Mean: true}) }

func (m *Model) program(job model.Job) (_ *expr.Program, err error) {
	defer publish(&err)
	if m.grouped() {
		return m.grouping.Program(job)
	}
	if err := m.present(); err != nil {
		return nil, err
	}
	core, err := m.core.For(job)
	if err != nil {
		return nil, err
	}
	return core.Program()
}
