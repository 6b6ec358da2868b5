package design

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/basis"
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
	Weights []float64    // as given, times any trials; nil if the rows have none
	// Bands, if any, hold some of the first group's columns again, in order.
	Bands []Band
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

	block    arith.Block
	compared []int32         // by input that is only compared: the number of its missing level
	coders   []coder         // by category
	outputs  []kernel.Panel  // by basis
	windows  []basis.Windows // likewise
	rows     Rows

	onlyForSums bool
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
	e := &Encoder{
		design:    d,
		extended:  purpose == FittingExtended,
		source:    Positions(d.Inputs, inputs),
		Arguments: make([][]float64, arguments),
		Extents:   NoExtents(arguments),
		block:     arith.Block{Inputs: make([][]float64, len(d.Inputs))},
		compared:  missingLevels(d.Inputs),
		coders:    make([]coder, len(d.Categories)),
		outputs:   make([]kernel.Panel, len(d.Bases)),
		windows:   make([]basis.Windows, len(d.Bases)),
		rows:      Rows{Levels: make([][]int32, len(d.Categories))},
	}
	for c := range e.coders {
		if d.Categories[c].Input < 0 {
			e.coders[c] = coder{levels: NewDictionary(), ids: map[float64]int32{}}
		}
	}
	return e
}

// NewEncoder returns an encoder that numbers the levels as the layout does, and knows no others.
func (l *Layout) NewEncoder(inputs []Input, purpose Purpose) *Encoder {
	e := l.Design.NewEncoder(inputs, purpose)
	for c := range e.coders {
		e.coders[c].levels, e.coders[c].settled = l.Levels[c], true
	}
	return e
}

// CodedLevels returns the levels so far of a category that is an expression, or nil for a column.
func (e *Encoder) CodedLevels(category int) *Dictionary {
	if e.design.Categories[category].Input >= 0 {
		return nil
	}
	return e.coders[category].levels
}

// Dictionaries picks, from those of the Values' inputs, the dictionary of each category.
func (e *Encoder) Dictionaries(byInput []*Dictionary) []*Dictionary {
	own := make([]*Dictionary, len(e.design.Categories))
	for c, category := range e.design.Categories {
		own[c] = e.coders[c].levels
		if category.Input >= 0 {
			own[c] = byInput[e.source[category.Input]]
		}
	}
	return own
}

// load makes the inputs ready for arithmetic.
func (e *Encoder) load(v *Values) {
	b := &e.block
	b.Reset()
	b.Rows = v.N
	for i, from := range e.source {
		switch {
		case from < 0:
		case e.compared[i] > 0:
			b.Inputs[i] = asNumbers(b.Column(v.N), v.Levels[from], e.compared[i])
		case e.design.Inputs[i].Kind.Numeric():
			b.Inputs[i] = v.Numbers[from]
		}
	}
	if e.design.Fills != nil {
		e.fill()
	}
}

// Evaluate computes the arguments, which must all be finite, and the levels.
func (e *Encoder) Evaluate(v *Values) error {
	e.load(v)
	if e.fitting() {
		if err := e.checkRange(v); err != nil {
			return err
		}
	}
	for a := range e.Arguments {
		x := e.design.Arguments[a].Expression
		e.Arguments[a] = e.argument(a)
		if x.IsColumn() {
			e.Extents[a] = e.Extents[a].Union(v.Extents[e.source[x.Input()]])
			continue
		}
		extent, err := e.checkFinite(x, e.Arguments[a], v)
		if err != nil {
			return err
		}
		e.Extents[a] = e.Extents[a].Union(extent)
	}
	for c := range e.coders {
		if err := e.code(c, v); err != nil {
			return err
		}
	}
	return nil
}

// fitting reports whether the encoder computes the response.
func (e *Encoder) fitting() bool { return len(e.Arguments) > len(e.design.Regressors()) }

// ValuesOf returns those of an expression on some rows, which may be missing. They are valid until the next call.
func (e *Encoder) ValuesOf(x Expression, v *Values) []float64 {
	e.load(v)
	return e.block.Evaluate(x.Node)
}

// checkFinite returns the extent of an expression's values, or the error for the first that is not finite.
func (e *Encoder) checkFinite(x Expression, values []float64, v *Values) (Extent, error) {
	extent, bad := extentOf(values)
	for r := bad; bad >= 0 && r < len(values); r++ {
		if isNotFinite(values[r]) && !e.awaitsFill(x, r) && !e.predictsZero(x, values[r]) {
			return extent, e.undefined(x.Label, x, v, r)
		}
	}
	return extent, nil
}

// undefined returns the error for a row on which a function of x has no finite value.
func (e *Encoder) undefined(label string, x Expression, v *Values, row int) error {
	var where []string
	for _, input := range x.Uses() {
		if e.compared[input] > 0 || e.block.Inputs[input] == nil { // a Deriver has no inputs
			continue
		}
		where = append(where, fmt.Sprintf("%s = %v", e.design.Inputs[input].Label(), e.block.Inputs[input][row]))
	}
	return &table.Error{Place: v.Place(row), Cause: table.ErrBadCell, Problem: fmt.Sprintf(
		"%s has no finite value at %s; correct or remove the row, or change the term", label, strings.Join(where, ", "))}
}

// Target returns the response of the rows last evaluated, on the fitted scale or, under a family, as it is. The encoder is for fitting.
func (e *Encoder) Target() []float64 {
	if e.design.Offset >= 0 && e.design.Response.Family == nil {
		return e.block.Evaluate(e.design.Response.fitted)
	}
	return e.Arguments[len(e.design.Regressors())]
}

// Quantity returns the response of the rows last evaluated, in its own units.
func (e *Encoder) Quantity(v *Values) ([]float64, error) {
	if err := e.checkRange(v); err != nil {
		return nil, err
	}
	x := e.design.Response.Quantity
	values := e.block.Evaluate(x.Node)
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
	return e.multiplyOut(v, e.Priors(v))
}

// multiplyOut computes the columns from the arguments.
func (e *Encoder) multiplyOut(v *Values, weights []float64) (*Rows, error) {
	if err := e.evaluateBases(v); err != nil {
		return nil, err
	}
	d, r := e.design, &e.rows
	r.N, r.Weights = v.N, weights
	if r.Hi.Stride < max(v.N, 1) {
		// Kernels read whole tiles, which may reach past a group's last column.
		r.Hi = kernel.NewPanel(v.N, d.program.width+kernel.TileWidth-1)
		if e.extended {
			r.Lo = kernel.NewPanel(v.N, d.program.width+kernel.TileWidth-1)
		}
	}
	for _, s := range d.program.steps {
		e.run(s)
	}
	if e.fitting() {
		e.centre(d.targetColumn(), e.Arguments[len(d.Regressors())], d.TargetFrame(), true)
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
		if v.Basis >= 0 && e.skips(v.Basis) {
			return
		}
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
