// Package basis holds the families of functions that turn one number into
// several columns. A family learns its state from the data once; after that,
// the state alone decides the columns.
package basis

import (
	"maps"
	"slices"
	"sync"
)

// Call is a family as a formula uses it: name(x, Count, option=value, …).
type Call struct {
	Count   int
	Options map[string]float64
	Time    bool      // x is a time, in days
	Knots   []float64 // the inner ones, in order, if they were given
}

// Func sets dst to the columns at x. It is safe for concurrent use.
type Func func(dst []float64, x float64)

// Family is a kind of basis.
type Family struct {
	// Options are the names that a call may set. Nil allows any.
	Options []string
	// Labels names the columns of a call. If it is nil, they are 1 to count.
	Labels func(count int) []string
	// Learn returns the state, given a sorted sample of x that includes its two ends.
	Learn func(sample []float64, call Call) ([]float64, error)
	// Bind returns the function that a state describes, or false if it describes none.
	Bind func(state []float64, count int) (Func, bool)
	// Pieces, in place of Bind, returns the cubics of a family that is made of them, or nil if the state describes none.
	Pieces func(state []float64, count int) *Spline
	// Stateless is true if Learn does not look at the sample.
	Stateless bool
	// TakesKnots is true if a call may give knots in place of a count.
	TakesKnots bool

	slopes func(state []float64, values Func) Func // the exact derivatives of a built-in family
}

// Bound returns the function that a state describes, and its cubics if it has any, or false if it describes none.
func (f *Family) Bound(state []float64, count int) (Func, *Spline, bool) {
	if f.Pieces == nil {
		columns, ok := f.Bind(state, count)
		return columns, nil, ok
	}
	if s := f.Pieces(state, count); s != nil {
		return s.Eval, s, true
	}
	return nil, nil, false
}

var (
	mu       sync.RWMutex
	families = map[string]*Family{"spline": &spline, "rbf": &gaussian, "sigmoid": &logistic, "fourier": &fourier}
)

// Find returns the family of a name, or nil.
func Find(name string) *Family {
	mu.RLock()
	defer mu.RUnlock()
	return families[name]
}

// Names returns the names of all the families.
func Names() []string {
	mu.RLock()
	defer mu.RUnlock()
	return slices.Sorted(maps.Keys(families))
}

// Register adds a family, unless its name is taken.
func Register(name string, family Family) (added bool) {
	mu.Lock()
	defer mu.Unlock()
	if families[name] != nil {
		return false
	}
	families[name] = &family
	return true
}
