package design

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/table"
)

// Derivatives returns that of each regressor with respect to a numeric input, or nil where it is 0.
func (d *Design) Derivatives(input int) []*expr.Node {
	nodes := make([]*expr.Node, len(d.Regressors()))
	for a, x := range d.Regressors() {
		nodes[a] = arith.Derivative(x.Node, input)
	}
	return nodes
}

// Tangent is the exact derivatives of an Encoder's columns with respect to one input. Every row keeps its levels.
type Tangent struct {
	// Rows holds them in place of the columns.
	Rows
	// Offsets holds those of the offsets, or is nil if they are 0.
	Offsets []float64

	encoder   *Encoder
	nodes     []*expr.Node
	arguments [][]float64
	outputs   []kernel.Panel // by basis
}

// NewTangent returns the tangent of an encoder for predicting, given the design's Derivatives.
func (e *Encoder) NewTangent(derivatives []*expr.Node) *Tangent {
	return &Tangent{encoder: e, nodes: derivatives, arguments: make([][]float64, len(derivatives)), outputs: slices.Clone(e.outputs)}
}

// Follow computes the derivatives on the rows that were last encoded.
func (t *Tangent) Follow(v *Values) error {
	e, d := t.encoder, t.encoder.design
	for a, node := range t.nodes {
		if node == nil {
			continue
		}
		t.arguments[a] = e.block.Evaluate(node)
		if _, bad := extentOf(t.arguments[a]); bad >= 0 {
			return errNoSlope(d.Arguments[a].Label, v, bad)
		}
	}
	if d.Offset >= 0 {
		t.Offsets = t.arguments[d.Offset]
	}
	for k := range d.Bases {
		if err := t.followBasis(k, v); err != nil {
			return err
		}
	}
	t.N, t.Levels = v.N, e.rows.Levels
	if t.Hi.Stride != e.rows.Hi.Stride {
		t.Hi = e.rows.Hi.Like()
	}
	for _, s := range d.program.steps {
		t.run(s)
	}
	return nil
}

func errNoSlope(label string, v *Values, row int) error {
	return &table.Error{Place: v.Place(row), Cause: table.ErrBadCell, Problem: fmt.Sprintf(
		"%s has no finite slope here; leave the row out with --where, or compare some values with --at", label)}
}

func (t *Tangent) followBasis(k int, v *Values) error {
	e := t.encoder
	b := &e.design.Bases[k]
	inner := t.arguments[b.Argument]
	if inner == nil {
		return nil
	}
	out := &t.outputs[k]
	if out.Stride < max(v.N, 1) {
		*out = kernel.NewPanel(v.N, b.Columns)
	}
	slopes := b.derivative(1 / e.design.Arguments[b.Argument].Scale())
	row := e.block.Column(b.Columns)
	for r, x := range e.Arguments[b.Argument] {
		slopes(row, x)
		if slices.ContainsFunc(row, isNotFinite) {
			return errNoSlope(b.Label, v, r)
		}
		for j, slope := range row {
			out.Data[j*out.Stride+r] = slope * inner[r]
		}
	}
	return nil
}

// run is the derivative of a step of the encoder's.
func (t *Tangent) run(s step) {
	d, values := t.encoder.design, t.encoder.rows.Hi
	out := t.Hi.Column(s.column, t.N)
	switch s.op {
	case fillOnes:
	case scaleOnly, scaleCentre:
		v := d.Variables[s.a]
		slopes := t.arguments[v.Argument]
		if slopes == nil {
			return
		}
		if v.Basis >= 0 {
			slopes = t.outputs[v.Basis].Column(v.Output, t.N)
		}
		kernel.Centre(out, slopes, d.Frame(s.a).Scale(), 0)
	case multiplyTwo:
		a, b := values.Column(s.a, t.N), values.Column(s.b, t.N)
		da, db := t.Hi.Column(s.a, t.N), t.Hi.Column(s.b, t.N)
		for r := range out {
			out[r] = float64(da[r]*b[r]) + float64(a[r]*db[r])
		}
	case copyOne:
		copy(out, t.Hi.Column(s.a, t.N))
	}
}

// Steps sets dst to the change in the input that would move each row's fastest column by a size.
func (t *Tangent) Steps(dst []float64, size float64) {
	clear(dst)
	for _, effect := range t.encoder.design.Effects {
		for r, slope := range t.Hi.Column(effect.Column, t.N) {
			dst[r] = max(dst[r], math.Abs(slope))
		}
	}
	for r, fastest := range dst {
		dst[r] = size / cmp.Or(fastest, 1)
	}
}

// Move sets dst to the encoder's rows, each moved along the tangent by a multiple of its step.
func (t *Tangent) Move(dst *Rows, steps []float64, multiple float64) {
	from, panel := &t.encoder.rows, dst.Hi
	if panel.Stride != from.Hi.Stride {
		panel = from.Hi.Like()
	}
	*dst = *from
	dst.Hi = panel
	copy(panel.Data, from.Hi.Data)
	for _, effect := range t.encoder.design.Effects {
		moved := panel.Column(effect.Column, t.N)
		for r, slope := range t.Hi.Column(effect.Column, t.N) {
			moved[r] += float64(multiple * steps[r] * slope)
		}
	}
}
