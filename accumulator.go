package regress

import (
	"errors"
	"io"
	"sync"

	"github.com/regress/regress/internal/train"
)

// Accumulator learns a linear model from rows as they come, in constant
// memory, and as exactly as [Fit]. It is safe for concurrent use.
type Accumulator struct{ *guarded }

// guarded is apart from the Accumulator, so that one which encoding/json copies shares its lock.
type guarded struct {
	mu  sync.Mutex
	sum *train.Online
}

// NewAccumulator returns an empty accumulator for a response on some predictors and an intercept.
func NewAccumulator(response string, predictors ...string) (*Accumulator, error) {
	sum, err := train.NewOnline(response, predictors)
	if err != nil {
		return nil, err
	}
	return &Accumulator{&guarded{sum: sum}}, nil
}

// Add takes one row. A row that is refused, as one with NaN is, changes nothing.
func (a *Accumulator) Add(x []float64, y float64) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.sum.Add(x, y)
}

// merging lets one merge at a time hold two accumulators, so that none can deadlock.
var merging sync.Mutex

// Merge adds the rows of another accumulator with the same columns.
func (a *Accumulator) Merge(other *Accumulator) error {
	merging.Lock()
	defer merging.Unlock()
	a.mu.Lock()
	defer a.mu.Unlock()
	if other.guarded != a.guarded {
		other.mu.Lock()
		defer other.mu.Unlock()
	}
	return a.sum.Merge(other.sum)
}

// Solve returns the model of the rows so far. More can be added afterwards.
func (a *Accumulator) Solve() (*Model, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	fit, tally, err := a.sum.Solve()
	if err != nil {
		return nil, err
	}
	return &Model{fitted: fit.Model, summary: fit.Summarise(tally, fit.Classic(), defaultLevel)}, nil
}

var accumulatorFormat = fileFormat{"accumulator", errors.New("not a regress accumulator"), "json.Marshal", ""}

type accumulatorFile struct {
	stamp
	train.SavedOnline
}

func (a *Accumulator) write(w io.Writer) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return accumulatorFormat.write(w, &accumulatorFile{SavedOnline: a.sum.Save()})
}

func readAccumulator(r io.Reader) (*Accumulator, error) {
	var f accumulatorFile
	if err := accumulatorFormat.read(r, &f); err != nil {
		return nil, err
	}
	sum, err := f.Load()
	if err != nil {
		return nil, accumulatorFormat.damaged(err)
	}
	return &Accumulator{&guarded{sum: sum}}, nil
}
