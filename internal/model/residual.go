package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
)

// Needs returns the inputs that a table must have for a job.
func (m *Model) Needs(job Job) []design.Input {
	if job.Solve.For != "" {
		return m.givens(job.Solve.For)
	}
	if job.Residuals {
		return m.Layout.Inputs
	}
	return m.Layout.PredictorInputs()
}

// responseFields returns the fields of the response. They are no inputs of the pass, since a row that lacks them is still predicted.
func (m *Model) responseFields(data *dataset.Dataset) (fields []read.Field, err error) {
	l := m.Layout
	for _, i := range l.Response.Quantity.Uses() {
		in := l.Inputs[i]
		if in.Lag > 0 || in.Among != "" && l.Outcomes == nil {
			return nil, fit.Refuse("--residuals", "cannot compute the response %s; add it as a column, and fit that", l.Target().Label)
		}
		column, err := data.FindBeside(in.Name, m.isInput)
		if err != nil {
			return nil, fmt.Errorf("--residuals needs the response: %w", err)
		}
		fields = append(fields, read.Field{Column: column, Kind: in.Kind, Usual: l.Spellings[in.Name], Fitted: true})
	}
	return fields, nil
}

func (m *Model) isInput(name string) bool {
	return slices.ContainsFunc(m.Layout.Inputs, func(in design.Input) bool { return in.Name == name })
}

// subtractor takes predictions from the actual responses, for one thread.
type subtractor struct {
	design   *design.Design
	quantity design.Expression
	uses     []int
	block    arith.Block
}

func (m *Model) newSubtractor() *subtractor {
	quantity := m.Layout.Response.Quantity
	block := arith.Block{Inputs: make([][]float64, len(m.Layout.Inputs))}
	return &subtractor{design: m.Layout.Design, quantity: quantity, uses: quantity.Uses(), block: block}
}

// residuals returns those of a block, given the columns of its responseFields. They are valid until the next call.
func (s *subtractor) residuals(response []read.Column, predictions []float64) []float64 {
	s.block.Reset()
	for k, i := range s.uses {
		s.block.Inputs[i] = response[k].Numbers
		if s.design.Outcomes != nil {
			s.block.Inputs[i] = s.design.CodeOutcomes(s.block.Column(len(predictions)), response[k].Cells)
		}
	}
	s.block.Rows = len(predictions)
	residuals := s.block.Column(len(predictions))
	for r, actual := range s.block.Evaluate(s.quantity.Node) {
		residuals[r] = actual - predictions[r]
		if math.IsInf(residuals[r], 0) {
			residuals[r] = math.NaN()
		}
	}
	return residuals
}
