package neural

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/num/kernel"
)

// ErrNoInputs means that the rows have no columns.
var ErrNoInputs = errors.New("a net needs at least one input column")

// Trained is a model, and what is known of how it came about.
type Trained struct {
	Model   *Model
	Choices Choices
	Result  descent.Result // of the first net
	HeldOut *HeldOut       // nil if switched off, too costly, or there are too few rows

	recipe   recipe
	measured []trial // the rows that were held out, or else some training rows
	telling  []trial // what Importance measures on
}

// The work of training, in multiply-adds. It never depends on the clock, so a
// seed gives the same model on a slow machine as on a fast one.
const (
	searchEffort = 6e9   // for each recipe tried
	finalEffort  = 32e10 // at most, for the nets that are kept
	briefEffort  = 12e9  // at most, for those of a fold
	singleEffort = 3e10  // for a net of a given shape, and again for its cross-fitting
	leastEpochs  = 4     // in all, however many rows there are

	mostHeldOut = 4096
	fewRows     = 4096 // beyond which Adam finishes a small net as well as Levenberg–Marquardt, and sooner
)

// trainer is one call of Train.
type trainer struct {
	Options
	rows *batches.Store[float32]
	// If the net is self-tuned, glimpse is a sample of the rows, and sorted holds each input's values there.
	glimpse batches.Block[float32]
	sorted  [][]float64

	mutex sync.Mutex
	done  float64 // the progress so far
}

// trial is a net with rows that it has not seen.
type trial struct {
	fitted
	held      batches.Block[float32]
	positions []int
}

func newTrainer(rows *batches.Store[float32], options Options) (*trainer, error) {
	inputs := options.inputsOf(rows.Columns())
	switch err := options.Validate(inputs); {
	case err != nil:
		return nil, err
	case inputs+len(options.Levels) == 0:
		return nil, ErrNoInputs
	case rows.Rows() == 0:
		return nil, descent.ErrNoRows
	}
	t := &trainer{Options: options, rows: rows}
	t.Threads = parallel.Threads(t.Threads)
	if t.selfTuned() {
		sample, err := rows.Pick(rows.Sample(mostHeldOut, t.Seed))
		if err != nil {
			return nil, err
		}
		t.glimpse, t.sorted = sample, sortedInputs(sample, inputs)
	}
	return t, t.checkMemory(t.firstRecipe().shape)
}

// Train fits a net to the rows, which should be standardised: the response too, unless the loss is a deviance.
func Train(ctx context.Context, rows *batches.Store[float32], options Options) (*Trained, error) {
	t, err := newTrainer(rows, options)
	if err != nil {
		return nil, err
	}
	choices, err := t.choose(ctx)
	if err != nil {
		return nil, err
	}
	tuned := t.selfTuned() && !t.Textbook()
	train := t.single
	switch {
	case !tuned || rows.Rows() < fewestToHoldOut:
	case t.Haste == NoHaste:
		train = t.ensemble
	default:
		train = t.hasty
	}
	trained, err := train(ctx, t.recipe(choices))
	if err != nil {
		return nil, err
	}
	trained.Choices = choices
	if tuned {
		err = t.limit(ctx, trained.Model)
	}
	return trained, err
}

// epochCost is the work of one epoch on all rows.
func (t *trainer) epochCost(r recipe) float64 { return r.rowCost() * float64(t.rows.Rows()) }

// ensemble keeps several nets, each trained without a different fold, so that they
// supply their own held-out residuals.
func (t *trainer) ensemble(ctx context.Context, r recipe) (*Trained, error) {
	const mostNets, epochsEach = 10, 60
	const effortPerRow, leastEffort = 7e7, 5e10
	share := cmp.Or(t.Share, 1)
	effort := share * min(max(effortPerRow*float64(t.rows.Rows()), leastEffort), finalEffort)
	effort = max(effort, leastEpochs*t.epochCost(r))
	affordable := int(min(effort/epochsEach/t.epochCost(r), share*mostNets+1.5))
	nets := min(max(affordable&^1, 1), mostNets) // one, or an even number
	base := t.newRun(r, effort/float64(nets), true)
	trials, err := t.crossFit(ctx, base, t.rows, nets, mostNets, 1-t.done)
	if err != nil {
		return nil, err
	}
	kept := make([]fitted, len(trials))
	for i, trial := range trials {
		kept[i] = trial.fitted
	}
	return t.finish(ctx, r, kept, trials)
}

// hasty keeps one net that has seen every row, or two if the rows are few: their mean then errs much less than either.
func (t *trainer) hasty(ctx context.Context, r recipe) (*Trained, error) {
	const (
		briefPerRow, leastBrief   = 1.2e7, 8e9
		glancePerRow, leastGlance = 4e5, 1.5e9
		glanceEpochs, rowsForTwo  = 200, 3000
	)
	n := float64(t.rows.Rows())
	nets := make([]fitted, 1, 2)
	effort := min(max(briefPerRow*n, leastBrief), briefEffort)
	switch {
	case t.Haste == Glancing:
		effort = min(max(glancePerRow*n, leastGlance), glanceEpochs*t.epochCost(r), briefEffort)
	case n <= rowsForTwo:
		nets = nets[:2]
	}
	err := parallel.For(t.Threads, len(nets), func(k int) (err error) {
		run := t.newRun(r, effort/float64(len(nets)), false)
		run.Seed = t.Seed<<8 + uint64(k)
		run.threads = 1 // the folds are already fitted at once
		nets[k], err = run.train(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	return t.finish(ctx, r, nets, nil)
}

// single keeps one net that has seen every row.
func (t *trainer) single(ctx context.Context, r recipe) (*Trained, error) {
	const folds = 5
	main := t.newRun(r, max(singleEffort, leastEpochs*t.epochCost(r)), true)
	cost := main.effort
	share := 1 - t.done
	if t.Epochs != nil {
		cost = float64(*t.Epochs) * t.epochCost(r)
	}
	// Each fold repeats the run, so a costly run gets one fold and a very costly one none.
	count := folds
	if cost > singleEffort || t.epochCost(r)*1000 > singleEffort {
		count = 1
	}
	long := t.Ridge != nil && cost > 10*singleEffort
	longTextbook := t.Textbook() && (cost > singleEffort/10 || t.rows.Rows() > 20_000)
	tooLong := (long || longTextbook) && !t.AnyHeldOut
	if t.NoHeldOut || t.rows.Rows() < fewestToHoldOut || tooLong {
		count = 0
	}
	main.Progress = t.reporter(share / float64(1+count))
	net, err := main.train(ctx)
	if err != nil {
		return nil, err
	}
	var trials []trial
	if count > 0 {
		trials, err = t.crossFit(ctx, t.newRun(r, main.effort, false), t.rows, count, folds, 1-t.done)
		// The run that was asked for stands, even if its rate is too much for a fold.
		if err != nil && !diverged(err) {
			return nil, err
		}
	}
	return t.finish(ctx, r, []fitted{net}, trials)
}

func (t *trainer) finish(ctx context.Context, r recipe, nets []fitted, trials []trial) (_ *Trained, err error) {
	const fewestTelling = 8 // on fewer rows, a shuffle may as well mend a wild miss as cause one
	result := &Trained{Model: r.model(nets...), Result: nets[0].result, recipe: r, measured: trials, telling: trials}
	if len(trials) > 0 {
		result.HeldOut, err = r.assess(ctx, t.rows, trials)
		if err != nil || result.HeldOut.effectiveRows() >= fewestTelling {
			return result, err
		}
	}
	seen, err := t.rows.Pick(t.rows.Sample(mostHeldOut, t.Seed))
	result.telling = []trial{{fitted: nets[0], held: seen}}
	if len(trials) == 0 {
		result.measured = result.telling
	}
	return result, err
}

func (r recipe) model(nets ...fitted) *Model {
	m := &Model{Inputs: r.inputs, Hidden: append([]int(nil), r.hidden...), Activation: r.activation, Warps: r.warps}
	m.Ramps, m.Levels = r.ramps, r.levels
	m.Line = append(m.Line, make([]float64, len(nets[0].line))...)
	for _, net := range nets {
		m.Nets = append(m.Nets, r.layers(net.w))
		if r.levels != nil {
			m.Embeddings = append(m.Embeddings, net.w[len(net.w)-r.tableSize():])
		}
		kernel.AddScaled(m.Line, net.line, 1/float64(len(nets)))
	}
	return m
}

func (t *trainer) newRun(r recipe, effort float64, traced bool) run {
	options := t.Options.Options
	options.Method = t.method()
	options.Progress = nil
	options.Trace = nil
	automatic := t.Method == "" && t.Rate == nil && t.Batch == 0 && t.Betas == nil && t.Momentum == 0
	if automatic && r.secondOrder(t.rows.Rows()) && t.rows.Rows() <= fewRows {
		options.Method = descent.Marquardt
	}
	if traced && t.Trace != nil {
		options.Trace = func(epoch int, sse float64, _ []float64) error { return t.Trace(epoch, sse, nil) }
	}
	return run{
		recipe:  r,
		Options: options,
		rows:    t.rows,
		init:    t.Init,
		effort:  effort,
		threads: t.threadsEach(r.shape, 1),
		scouted: automatic && r.small() && t.Epochs == nil && t.Init == nil,
	}
}

// crossFit repeats a run count times, leaving out a different one of the folds
// each time. The runs make up the given share of the progress.
func (t *trainer) crossFit(ctx context.Context, base run, rows *batches.Store[float32], count, folds int, share float64) ([]trial, error) {
	folds = min(folds, rows.Rows())
	count = min(count, folds)
	positions := rows.Sample(min(rows.Rows()*count/folds, mostHeldOut), t.Seed)
	workers := max(1, min(t.Threads, count, int(t.memory()/t.bytes(base.shape))))
	trials, errs := make([]trial, count), make([]error, count)
	var group errgroup.Group
	group.SetLimit(workers)
	for i := range trials {
		r, trial := base, &trials[i]
		from := len(positions) * i / count
		to := len(positions) * (i + 1) / count
		trial.positions = positions[from:to]
		r.rows = rows.Without(trial.positions)
		r.threads = t.threadsEach(base.shape, workers)
		r.Progress = t.reporter(share / float64(count))
		r.Seed = t.Seed<<8 + uint64(i) + 1
		if i > 0 {
			r.Trace = nil
		}
		group.Go(func() error {
			if trial.held, errs[i] = rows.Pick(trial.positions); errs[i] == nil {
				trial.fitted, errs[i] = r.train(ctx)
			}
			return errs[i]
		})
	}
	if group.Wait() != nil {
		return nil, cmp.Or(errs...) // the first by position, whichever came first in time
	}
	return trials, nil
}

// reporter returns the Progress of a run that is a share of the whole.
func (t *trainer) reporter(share float64) func(done, loss float64) {
	if t.Progress == nil {
		return nil
	}
	var reported float64
	return func(done, loss float64) {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.done += share * max(done-reported, 0)
		reported = max(reported, done)
		t.Progress(min(t.done, 1), loss)
	}
}
