package pieces_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/pieces"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/internal/rows/rowstest"
	"github.com/regress/regress/table"
)

var ridge = fit.Options{Ridge: fit.Fixed(1)}

// planOf learns a plan from the first 50 rows of a table.
func planOf(t *testing.T, data numtest.Table, folding rows.Folding, options fit.Options) *pieces.Plan {
	t.Helper()
	first := rowstest.Open(t, rowstest.Columns(data, 0, 50), 1)
	estimator, err := kinds.All.New(options)
	numtest.Must(t, err)
	demand := rows.Demand{Design: rowstest.Design(t, first, "y ~ x + z*g", "w"), Needs: estimator.Needs()}
	settings, err := pieces.Learn(t.Context(), first, rows.Request{Demands: []rows.Demand{demand}, Folding: folding}, options)
	numtest.Must(t, err)
	plan, err := settings.Load(kinds.All)
	numtest.Must(t, err)
	return plan
}

func shardOf(t *testing.T, plan *pieces.Plan, source table.Source, name string) *pieces.Shard {
	t.Helper()
	shard, err := plan.Shard(t.Context(), rowstest.Open(t, source, 2), name)
	numtest.Must(t, err)
	return shard
}

// addedUp shards the runs of a table that end at some positions, and adds them.
func addedUp(t *testing.T, plan *pieces.Plan, data numtest.Table, ends ...int) *pieces.Shard {
	t.Helper()
	total := plan.Empty()
	from := 0
	for _, to := range ends {
		numtest.Must(t, total.Add(shardOf(t, plan, rowstest.Columns(data, from, to), "")))
		from = to
	}
	return total
}

func textOf(t *testing.T, saved pieces.Saved) string {
	t.Helper()
	text, err := json.Marshal(saved)
	numtest.Must(t, err)
	return string(text)
}

func TestShardsAddToTheWhole(t *testing.T) {
	data := numtest.Random(1, 700)
	data.Numbers["x"][60] = math.NaN()
	data.Numbers["w"][650] = 0
	data.Levels["g"][680], data.Levels["g"][690] = "a", "a" // a new baseline, in the last piece alone
	data.Levels["h"][680], data.Levels["h"][690] = "h00", "h00"
	plan := planOf(t, data, rows.Folding{Validate: true, Column: "h"}, fit.Options{})
	d, err := addedUp(t, plan, data, 1, 600, 700).Data(1)
	numtest.Must(t, err)
	if tally := d.Tally; tally.Rows != 698 || tally.Losses.Rows != 1 || tally.Losses.ZeroWeights != 1 {
		t.Errorf("got the tally %+v", tally)
	}
	for held, train := range map[string]fold.Set{"none": nil, "h02": {true, true, false, true}} {
		model := rowstest.Model(d, data).Where(func(r int) bool { return r != 60 && data.Levels["h"][r] != held })
		numtest.AllNear(t, "without "+held, d.Solve(train).Estimates, model.Plain().LeastSquares().Coefficients.Floats(), 1e-12)
	}
}

func TestASampleIsFairToItsPiecesAndKeepsItsFolds(t *testing.T) {
	data := numtest.Random(2, 10_000)
	data.Derive("z", func(r int) float64 { return float64(r) })
	plan := planOf(t, data, rows.Folding{Column: "h"}, ridge)
	d, err := addedUp(t, plan, data, 2000, 10_000).Data(1)
	numtest.Must(t, err)
	z := d.Rules.Position(design.Input{Name: "z", Kind: table.Number})
	splitter := fold.NewSplitter(d.Folds)
	early := 0
	for v := range d.Sample.Blocks(d.Rules) {
		for r, k := range splitter.Folds(v) {
			row := int(v.Numbers[z][r])
			if row < 2000 {
				early++
			}
			if data.Levels["h"][row] != fmt.Sprintf("h%02d", k) || v.Weight(r) != data.Numbers["w"][row] {
				t.Fatalf("row %d is in fold %d, with the weight %v", row, k, v.Weight(r))
			}
		}
	}
	if d.Sample.Len() != 1000 || d.SampleIsAll() || early < 150 || early > 250 { // 200 ± 4 standard deviations
		t.Errorf("of %d sampled rows, %d are from the first piece", d.Sample.Len(), early)
	}
}

func TestAPieceIsRefusedTheSecondTime(t *testing.T) {
	data := numtest.Random(3, 100)
	plan := planOf(t, data, rows.Folding{}, fit.Options{})
	first, second := rowstest.Columns(data, 0, 50), rowstest.Columns(data, 50, 100)
	total := shardOf(t, plan, first, "")
	numtest.Must(t, total.Add(shardOf(t, plan, first, "copy")))
	before := textOf(t, total.Save())
	for name, again := range map[string]*pieces.Shard{
		"the same rows": shardOf(t, plan, first, ""),
		"the same name": shardOf(t, plan, second, "copy"),
		"itself":        total,
	} {
		if err := total.Add(again); !errors.Is(err, pieces.ErrTwice) || textOf(t, total.Save()) != before {
			t.Errorf("%s: got %v, and %d rows", name, err, total.Tally.Rows)
		}
	}
}

func TestALoadedShardGoesOnAsTheSavedOneDoes(t *testing.T) {
	data := numtest.Random(4, 300)
	data.Numbers["x"][70], data.Numbers["x"][270] = math.NaN(), math.NaN()
	plan := planOf(t, data, rows.Folding{}, ridge)
	shard := addedUp(t, plan, data, 100, 200)
	snapshot := shard.Save()
	text := textOf(t, snapshot)
	var saved pieces.Saved
	numtest.Must(t, json.Unmarshal([]byte(text), &saved))
	loaded, err := saved.Load(plan)
	numtest.Must(t, err)

	more := shardOf(t, plan, rowstest.Columns(data, 200, 300), "more")
	numtest.Must(t, shard.Add(more))
	numtest.Must(t, loaded.Add(more))
	if textOf(t, loaded.Save()) != textOf(t, shard.Save()) || loaded.Tally.Rows != 298 {
		t.Errorf("the shards differ, and the loaded one has %d rows", loaded.Tally.Rows)
	}
	if textOf(t, snapshot) != text || textOf(t, saved) != text {
		t.Error("adding to a shard changed its saved form")
	}
}

func TestAShardMustFitItsPlan(t *testing.T) {
	data := numtest.Random(5, 100)
	plan := planOf(t, data, rows.Folding{}, ridge)
	shard := addedUp(t, plan, data, 100)
	for name, damage := range map[string]func(*pieces.Saved){
		"too few ranges":   func(s *pieces.Saved) { s.Ranges = s.Ranges[1:] },
		"no levels":        func(s *pieces.Saved) { s.Folds[0].Levels[0] = nil },
		"a fold twice":     func(s *pieces.Saved) { s.Folds = append(s.Folds, s.Folds[0]) },
		"a short row":      func(s *pieces.Saved) { s.Sample[0].Numbers = nil },
		"a row of no fold": func(s *pieces.Saved) { s.Sample[0].Fold = "none" },
	} {
		saved := shard.Save()
		damage(&saved)
		if _, err := saved.Load(plan); err == nil {
			t.Errorf("a shard with %s was loaded", name)
		}
	}
	settings := plan.Settings
	settings.Folds = 0
	if _, err := settings.Load(kinds.All); err == nil {
		t.Error("a ridge with no folds was loaded")
	}
}

func TestFaultsHaveCauses(t *testing.T) {
	data := numtest.Random(6, rows.MaxFolds+1)
	data.Derive("u", func(r int) float64 { return float64(r) })
	plan := planOf(t, data, rows.Folding{Validate: true, Column: "u"}, fit.Options{})
	if _, err := plan.Shard(t.Context(), rowstest.Open(t, rowstest.Source(data), 1), ""); !errors.Is(err, read.ErrLimit) {
		t.Errorf("with too many folds: got %v", err)
	}
	if _, err := plan.Empty().Data(1); !errors.Is(err, read.ErrNoRows) {
		t.Errorf("with no rows: got %v", err)
	}
}

func TestAnOptionThatAPlanWouldLoseIsRefused(t *testing.T) {
	first := rowstest.Open(t, rowstest.Source(numtest.Random(1, 50)), 1)
	request := rows.Request{Demands: []rows.Demand{{Design: rowstest.Design(t, first, "y ~ x", "")}}}
	_, err := pieces.Learn(t.Context(), first, request, fit.Options{Activation: "tanh"})
	if refusal, ok := errors.AsType[*read.OptionError](err); !ok || refusal.Option != "--activation" {
		t.Errorf("got %v", err)
	}
}
