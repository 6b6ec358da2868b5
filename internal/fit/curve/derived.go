package curve

import (
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/summary"
)

// figure is a function of the parameters, such as a half-life.
type figure struct {
	name string
	tape *arith.Tape // its value, and then its gradient
	uses []int
}

// readFigures returns those of a named curve, and then the user's.
func readFigures(o fit.Options, names []string) (figures []figure, err error) {
	definitions := o.Derive
	if o.Shape != nil {
		definitions = slices.Concat(o.Shape.Derived, definitions)
	}
	for _, text := range definitions {
		own, err := readFigure(text, names)
		if err != nil {
			return nil, err
		}
		if slices.Contains(names, own.name) || slices.ContainsFunc(figures, func(other figure) bool { return other.name == own.name }) {
			return nil, fit.Refuse(fit.Derive, "names a figure %s, and the curve has that name already; choose another", read.Quote(own.name))
		}
		figures = append(figures, own)
	}
	return figures, nil
}

// readFigure reads "name = expression", or an expression that is its own name.
func readFigure(text string, names []string) (figure, error) {
	name, expression, named := strings.Cut(text, "=")
	if !named || strings.ContainsAny(name, "(<>!") || strings.HasPrefix(expression, "=") {
		name, expression = text, text
	}
	f, err := formula.ParseCondition(strings.TrimSpace(expression))
	if err != nil {
		return figure{}, fit.Refuse(fit.Derive, "must be as in 'half_life = log(2)/k', but has a fault in the %v", err)
	}
	for _, e := range bind.Names(f.Right) {
		if !slices.Contains(names, e.Name) && !bind.IsConstant(e.Name) {
			return figure{}, fit.Refuse(fit.Derive, "names %s, but the curve has no such parameter; %s",
				read.Quote(e.Name), read.Suggest(e.Name, names, "parameters"))
		}
	}
	node, err := bind.Arithmetic(f, f.Right, names)
	if err != nil {
		return figure{}, fit.Refuse(fit.Derive, "has a fault in the %v", err)
	}
	return figure{strings.TrimSpace(name), arith.CompileWithGradient(len(names), node), arith.Inputs(node)}, nil
}

// derive returns a figure's row of the table. Its error is by the delta method.
// If it is a monotone function of one parameter, its interval is the image of that parameter's.
// If one of several parameters has an open interval, nothing can cancel it, so the figure's takes in its image.
func (f *fitting) derive(k int, parameters []summary.Coefficient) summary.Coefficient {
	own, machine := f.derived[k], f.figures[k]
	at := slices.Clone(f.best.At)
	gradient := make([]float64, len(at))
	machine.SetParameters(at)
	value := machine.Scalar(0)
	for j := range gradient {
		gradient[j] = machine.Scalar(1 + j)
	}
	row := f.coefficient(own.name, value, math.Sqrt(f.best.variance)*f.best.Spread(gradient))
	ruling := own.uses
	if len(ruling) > 1 {
		ruling = slices.DeleteFunc(slices.Clone(ruling), func(j int) bool { return !isOpen(parameters[j]) })
	}
	if len(ruling) != 1 || math.IsNaN(row.StdError) {
		return row
	}
	j := ruling[0]
	end := func(to float64) float64 {
		at[j] = to
		machine.SetParameters(at)
		direction := gradient[j] * (to - f.best.At[j])
		switch image := machine.Scalar(0); {
		case (image-value)*direction >= 0 && !(machine.Scalar(1+j)*gradient[j] < 0):
			return image
		case math.IsNaN(image) || machine.Scalar(1+j)*gradient[j] > 0: // it has passed a pole, as 1/k and log(k) do at 0
			return math.Copysign(math.Inf(1), direction)
		}
		return math.NaN() // it has turned, as a square does
	}
	low, high := end(parameters[j].Low), end(parameters[j].High)
	switch {
	case math.IsNaN(low) || math.IsNaN(high):
	case len(own.uses) == 1:
		row.Low, row.High = min(low, high), max(low, high)
	default:
		row.Low, row.High = min(low, high, row.Low), max(low, high, row.High)
	}
	return row
}
