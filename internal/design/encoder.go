package design

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// Rows is a block of rows in the stable basis. The panels hold each group's
// products, and are zero from row N to a multiple of kernel.Lanes.
type Rows struct {
	N       int
	Hi      kernel.Panel
	Lo      kernel.Panel // what Hi lost to rounding; only from an extended Encoder
	Levels  [][]int32    // by category
	Weights []float64    // as given; nil if the rows have none
}

// Column returns a column of an extended Encoder's rows.
func (r *Rows) Column(j int) dd.Vector {
	return dd.Vector{Hi: r.Hi.Column(j, r.N), Lo: r.Lo.Column(j, r.N)}
}

// Response returns the framed response of rows that were encoded for fitting.
func (r *Rows) Response(d *Design) []float64 { return r.Hi.Column(d.targetColumn(), r.N) }

// Encoder computes a design's columns, for one thread.
type Encoder struct {
	design   *Design
	extended bool
	source   []int // for each of the design's inputs, its position in the Values

	// Arguments holds the values of the arguments on the last rows evaluated.
	Arguments [][]float64
	// Extents covers the arguments on every row so far.
	Extents Extents

	inputs  [][]float64
	outputs []kernel.Panel // by basis
	scratch arith.Scratch
	rows    Rows
}

// Purpose says what an Encoder computes.
type Purpose int

// The purposes.
const (
	Predicting      Purpose = iota // the columns, without the response
	Fitting                        // and the response
	FittingExtended                // both in double-double
)

// NewEncoder returns an encoder of Values that hold the given inputs.
func (d *Design) NewEncoder(inputs []Input, purpose Purpose) *Encoder {
	arguments := len(d.Arguments)
	if purpose == Predicting {
		arguments--
	}
	return &Encoder{
		design:    d,
		extended:  purpose == FittingExtended,
		source:    Positions(d.Inputs, inputs),
		Arguments: make([][]float64, arguments),
		Extents:   NoExtents(arguments),
		inputs:    make([][]float64, len(d.Inputs)),
		outputs:   make([]kernel.Panel, len(d.Bases)),
		rows:      Rows{Levels: make([][]int32, len(d.Categories))},
	}
}

// Dictionaries picks, from those of the Values' inputs, the dictionary of each category.
func (e *Encoder) Dictionaries(byInput []*Dictionary) []*Dictionary {
	own := make([]*Dictionary, len(e.design.Categories))
	for c, category := range e.design.Categories {
		own[c] = byInput[e.source[category.Input]]
	}
	return own
}

// Evaluate computes the arguments, which must all be finite.
func (e *Encoder) Evaluate(v *Values) error {
	for i, from := range e.source {
		if from >= 0 {
			e.inputs[i] = v.Numbers[from]
		}
	}
	e.scratch.Reset()
	for a := range e.Arguments {
		x := e.design.Arguments[a].Expression
		e.Arguments[a] = arith.Evaluate(x.Node, e.inputs, v.N, &e.scratch)
		if x.IsColumn() {
			e.Extents[a] = e.Extents[a].Union(v.Extents[e.source[x.Input()]])
			continue
		}
		extent, bad := extentOf(e.Arguments[a])
		if bad >= 0 {
			return e.undefined(x.Label, x, v, bad)
		}
		e.Extents[a] = e.Extents[a].Union(extent)
	}
	return nil
}

// undefined returns the error for a row on which a function of x has no finite value.
func (e *Encoder) undefined(label string, x Expression, v *Values, row int) error {
	var where []string
	for _, input := range x.Uses() {
		where = append(where, fmt.Sprintf("%s = %v", e.design.Inputs[input].Name, e.inputs[input][row]))
	}
	return &table.Error{Place: v.Place(row), Cause: table.ErrBadCell, Problem: fmt.Sprintf(
		"%s has no finite value at %s; correct or remove the row, or change the term", label, strings.Join(where, ", "))}
}

// Target returns the response of the rows last evaluated, on the fitted scale. The encoder is for fitting.
func (e *Encoder) Target() []float64 { return e.Arguments[len(e.design.Regressors())] }

// Quantity returns the response of the rows last evaluated, in its own units.
func (e *Encoder) Quantity(v *Values) ([]float64, error) {
	x := e.design.Response.Quantity
	values := arith.Evaluate(x.Node, e.inputs, v.N, &e.scratch)
	if _, bad := extentOf(values); bad >= 0 {
		return nil, e.undefined(x.Label, x, v, bad)
	}
	return values, nil
}

// Encode computes the columns of the rows. They are valid until the next call.
func (e *Encoder) Encode(v *Values) (*Rows, error) {
	if err := e.Evaluate(v); err != nil {
		return nil, err
	}
	if err := e.evaluateBases(v); err != nil {
		return nil, err
	}
	d, r := e.design, &e.rows
	r.N, r.Weights = v.N, v.Weights
	if r.Hi.Stride < max(v.N, 1) {
		// Kernels read whole tiles, which may reach past a group's last column.
		r.Hi = kernel.NewPanel(v.N, d.program.width+kernel.TileWidth-1)
		if e.extended {
			r.Lo = kernel.NewPanel(v.N, d.program.width+kernel.TileWidth-1)
		}
	}
	for c, category := range d.Categories {
		r.Levels[c] = v.Levels[e.source[category.Input]]
	}
	for _, s := range d.program.steps {
		e.run(s)
	}
	if fitting := len(e.Arguments) > len(d.Regressors()); fitting {
		e.centre(d.targetColumn(), e.Target(), d.TargetFrame(), true)
	}
	if padded := kernel.RoundUp(r.N, kernel.Lanes); padded > r.N {
		for j := range d.Groups[0].Width {
			clear(r.Hi.Column(j, padded)[r.N:])
			if e.extended {
				clear(r.Lo.Column(j, padded)[r.N:])
			}
		}
	}
	return r, nil
}

// Release gives up the memory of the rows last encoded.
func (e *Encoder) Release() {
	e.rows.Hi.Release()
	e.rows.Lo.Release()
}

var ones = slices.Repeat([]float64{1}, read.BlockRows)

func (e *Encoder) run(s step) {
	r := &e.rows
	switch s.op {
	case fillOnes:
		e.centre(s.column, ones[:r.N], Frame{}, false)
	case scaleOnly, scaleCentre:
		v := e.design.Variables[s.a]
		x := e.Arguments[v.Argument]
		if v.Basis >= 0 {
			x = e.outputs[v.Basis].Column(v.Output, r.N)
		}
		e.centre(s.column, x, e.design.Frame(s.a), s.op == scaleCentre)
	case multiplyTwo:
		if e.extended {
			kernel.MultiplyDD(r.Column(s.column), r.Column(s.a), r.Column(s.b))
		} else {
			kernel.Multiply(r.Hi.Column(s.column, r.N), r.Hi.Column(s.a, r.N), r.Hi.Column(s.b, r.N))
		}
	case copyOne:
		copy(r.Hi.Column(s.column, r.N), r.Hi.Column(s.a, r.N))
		if e.extended {
			copy(r.Lo.Column(s.column, r.N), r.Lo.Column(s.a, r.N))
		}
	}
}

// centre writes x to a column in the scale of a frame, and about its centre if centred is true.
func (e *Encoder) centre(column int, x []float64, frame Frame, centred bool) {
	if !centred {
		frame.Centre = 0
	}
	if e.extended {
		kernel.CentreDD(e.rows.Column(column), x, frame.Scale(), frame.Shift())
	} else {
		kernel.Centre(e.rows.Hi.Column(column, len(x)), x, frame.Scale(), frame.Shift())
	}
}
