package train

import (
	"io"

	"github.com/regress/regress/internal/num/neural"
	"github.com/regress/regress/internal/num/penalty"
)

// Method says how to fit a design. The zero value is exact least squares.
type Method struct {
	penalty.Search
	NoScale bool

	// Steps directs an iterative fit: of a net if IsNet, and otherwise of a
	// linear model if it names a method. Its Trace is not used.
	Steps neural.Options
	IsNet bool
	Watch
}

// Watch is what a user asks to see of an iterative fit to all the rows.
type Watch struct {
	// Trace receives CSV, with a line for each epoch.
	Trace         io.Writer
	CheckGradient bool
	// Bare leaves out whatever costs time and was not asked for: the loss by
	// epoch, and a net's held-out error and importances.
	Bare bool
}

// Penalised reports whether the method is for a linear model with a penalty.
func (m *Method) Penalised() bool { return !m.IsNet && (m.Ridge > 0 || m.Lasso > 0 || m.searches()) }

// Iterative reports whether the method takes gradient steps.
func (m *Method) Iterative() bool { return m.IsNet || m.Steps.Method != "" }

// Exact reports whether the method is plain least squares, whose theory gives inference and leverage.
func (m *Method) Exact() bool { return !m.Penalised() && !m.Iterative() }

func (m *Method) searches() bool { return !m.IsNet && (m.AutoRidge || m.AutoLasso) }

// chosen returns the names of the penalties that the method chooses.
func (m *Method) chosen() (names []string) {
	if m.AutoRidge {
		names = append(names, "ridge")
	}
	if m.AutoLasso {
		names = append(names, "lasso")
	}
	return names
}
