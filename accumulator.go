package regress

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/regress/regress/internal/envelope"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/internal/online"
	"github.com/regress/regress/internal/rows"
)

// Accumulator learns a linear model from rows as they come, in constant memory,
// and as exactly as [Fit]. It is safe for concurrent use. Make one with [NewAccumulator].
type Accumulator struct{ shared *guardedSum }

// guardedSum is apart from the Accumulator, so that one which encoding/json copies shares its lock.
type guardedSum struct {
	sync.Mutex
	*online.Sum
}

// NewAccumulator returns an empty accumulator for a response on some predictors and an intercept.
func NewAccumulator(response string, predictors ...string) (*Accumulator, error) {
	sum, err := online.New(response, predictors)
	if err != nil {
		return nil, err
	}
	return &Accumulator{&guardedSum{Sum: sum}}, nil
}

// with calls a function while it holds the lock.
func (a *Accumulator) with(use func(*online.Sum) error) error {
	if a == nil || a.shared == nil {
		return zeroValue("Accumulator", "NewAccumulator")
	}
	a.shared.Lock()
	defer a.shared.Unlock()
	return use(a.shared.Sum)
}

// Add takes one row. A row that is refused, as one with NaN is, changes nothing.
func (a *Accumulator) Add(x []float64, y float64) error { return a.AddWeighted(x, y, 1) }

// AddWeighted takes one row with a weight, as in [Spec.Weights].
func (a *Accumulator) AddWeighted(x []float64, y, weight float64) error {
	return a.with(func(sum *online.Sum) error { return sum.Add(x, y, weight) })
}

// Forget makes each row so far count for a share of what it did, so that the
// model follows a relation that drifts. Forget(0.999) before each row remembers
// about the last thousand, and the model's rows and standard errors are of that many.
func (a *Accumulator) Forget(share float64) error {
	return a.with(func(sum *online.Sum) error { return sum.Forget(share) })
}

// merging lets one merge at a time hold two accumulators, so that none can deadlock.
var merging sync.Mutex

// Merge adds the rows of another accumulator with the same columns.
func (a *Accumulator) Merge(other *Accumulator) error {
	merging.Lock()
	defer merging.Unlock()
	return a.with(func(sum *online.Sum) error {
		if other != nil && other.shared == a.shared {
			return sum.Merge(sum)
		}
		return other.with(sum.Merge)
	})
}

// Solve returns the model of the rows so far. More can be added afterwards.
func (a *Accumulator) Solve() (_ *Model, err error) {
	defer publish(&err)
	options := fit.Options{Level: defaultLevel, Bare: true}
	estimator, err := kinds.All.New(options)
	if err != nil {
		return nil, err
	}
	var data *rows.Data
	err = a.with(func(sum *online.Sum) (err error) {
		data, err = sum.Data(estimator.Needs())
		return err
	})
	if err != nil {
		return nil, err
	}
	return finisher{options: options}.finish(context.Background(), estimator, data)
}

var accumulatorFormat = envelope.Format{Noun: "accumulator", Other: errors.New("not a regress accumulator"), Command: "json.Marshal"}

type accumulatorFile struct {
	envelope.Stamp
	online.Saved
}

func (a *Accumulator) write(w io.Writer) error {
	return a.with(func(sum *online.Sum) error { return accumulatorFormat.Write(w, &accumulatorFile{Saved: sum.Save()}) })
}

func readAccumulator(r io.Reader) (*Accumulator, error) {
	var f accumulatorFile
	if err := accumulatorFormat.Read(r, &f); err != nil {
		return nil, err
	}
	sum, err := f.Load()
	if err != nil {
		return nil, accumulatorFormat.Damaged(err)
	}
	return &Accumulator{&guardedSum{Sum: sum}}, nil
}
