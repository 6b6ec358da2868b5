package differential

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// errNoRoute is the answer of a route that, as documented, does not take the spec.
var errNoRoute = errors.New("the route does not take this spec")

// routes are the ways from a table to a model. All must give the same one.
var routes = []struct {
	name string
	fit  func(context.Context, *trial, regress.Spec) (*regress.Model, error)
}{
	{"memory", byMemory},
	{"file", byFile},
	{"files", byFiles},
	{"pipe", byPipe},
	{"xy", byFitXY},
	{"update", byUpdate},
	{"merge", byMerge},
	{"accumulator", byAccumulator},
}

// isRefusal reports whether an error says that sums alone cannot give ten digits.
func isRefusal(err error) bool {
	return err != nil && strings.Contains(err.Error(), "so nearly dependent")
}

// mayRefuse reports whether the docs allow that: only for rows that drift, and a quantile or a fit that makes no second pass.
func (t *trial) mayRefuse(route string, spec regress.Spec) bool {
	longPipe := route == "pipe" && (len(t.records) > 1<<16 || len(t.records)*len(t.variables()) > 1<<19)
	onePass := longPipe || route == "update" || route == "merge" || route == "accumulator"
	return t.has(drifting) && (onePass || penalised(spec) || spec.Solver != "" || spec.Quantiles != nil)
}

func squared(spec regress.Spec) bool { return spec.Loss == "" && spec.Quantiles == nil }

func penalised(spec regress.Spec) bool {
	return spec.Ridge != regress.Penalty{} || spec.Lasso != regress.Penalty{}
}

func byMemory(ctx context.Context, t *trial, spec regress.Spec) (*regress.Model, error) {
	spec.Threads = 1
	return regress.Fit(ctx, t.memory, spec)
}

func byFile(ctx context.Context, t *trial, spec regress.Spec) (*regress.Model, error) {
	spec.Checks = regress.NoChecks
	return regress.Fit(ctx, table.File(t.whole), spec)
}

func byFiles(ctx context.Context, t *trial, spec regress.Spec) (*regress.Model, error) {
	m, err := regress.Fit(ctx, table.File(t.first, t.later), spec)
	return reloaded(m, err, regress.Read)
}

func byPipe(ctx context.Context, t *trial, spec regress.Spec) (*regress.Model, error) {
	return regress.Fit(ctx, table.Reader("pipe", bytes.NewBuffer(t.csv)), spec)
}

// reloaded writes what a call returned, and reads it again.
func reloaded[T interface{ Write(io.Writer) error }](saved T, err error, read func(io.Reader) (T, error)) (T, error) {
	var file bytes.Buffer
	if err == nil {
		err = saved.Write(&file)
	}
	if err != nil {
		return saved, err
	}
	return read(&file)
}

func byUpdate(ctx context.Context, t *trial, spec regress.Spec) (*regress.Model, error) {
	if !squared(spec) {
		return nil, errNoRoute
	}
	chosen := spec.Ridge == regress.Auto() || spec.Lasso == regress.Auto()
	if penalised(spec) && len(t.blocks()) >= 200 || chosen && t.cut < 20 {
		return nil, errNoRoute // a wide table keeps no moments, and a few rows cannot choose
	}
	spec.Folds = 0
	spec.FoldColumn = ""
	spec.StdErrors = ""
	m, err := regress.Fit(ctx, table.File(t.first), spec)
	m, err = reloaded(m, err, regress.Read)
	if err != nil {
		return nil, err
	}
	return m.Update(ctx, table.File(t.later), regress.UpdateOptions{Threads: spec.Threads})
}

func byMerge(ctx context.Context, t *trial, spec regress.Spec) (*regress.Model, error) {
	if spec.Solver != "" || !squared(spec) {
		return nil, errNoRoute
	}
	spec.Folds, spec.StdErrors = 0, ""
	planned := t.first
	if spec.FoldColumn != "" || t.degree() > 3 {
		planned = t.whole
	}
	plan, err := regress.NewPlan(ctx, table.File(planned), spec)
	plan, err = reloaded(plan, err, regress.ReadPlan)
	if err != nil {
		return nil, err
	}
	var shards []*regress.Shard
	for i, path := range []string{t.later, t.first} {
		shard, err := plan.Shard(ctx, table.File(path), regress.ShardOptions{Name: strconv.Itoa(i), Threads: spec.Threads})
		shard, err = reloaded(shard, err, regress.ReadShard)
		if err != nil {
			return nil, err
		}
		shards = append(shards, shard)
	}
	merged, err := plan.Merge(shards...)
	if err != nil {
		return nil, err
	}
	return merged.Solve(ctx, spec.Threads)
}

// xy returns the rows as plain numbers, if the spec is least squares on those.
func xy(t *trial, spec regress.Spec, records []record) (x [][]float64, y []float64, err error) {
	count := len(t.blocks()) - 1
	if t.formula != numbers(count) || t.has(weighted) || penalised(spec) || spec.Nonnegative || spec.Solver != "" || !squared(spec) {
		return nil, nil, errNoRoute
	}
	names := read.Numbered("x", count)
	for _, r := range records {
		x = append(x, each(names, func(name string) float64 { return r.numbers[name] }))
		y = append(y, r.numbers["y"])
	}
	return x, y, nil
}

func byFitXY(_ context.Context, t *trial, spec regress.Spec) (*regress.Model, error) {
	x, y, err := xy(t, spec, t.records)
	if err != nil {
		return nil, err
	}
	return regress.FitXY(x, y)
}

// byAccumulator sums the two halves of the usable rows apart, and merges them.
func byAccumulator(_ context.Context, t *trial, spec regress.Spec) (*regress.Model, error) {
	x, y, err := xy(t, spec, t.usable)
	if err != nil {
		return nil, err
	}
	var halves [2]*regress.Accumulator
	for i := range halves {
		halves[i], err = regress.NewAccumulator("y", read.Numbered("x", len(x[0]))...)
		if err != nil {
			return nil, err
		}
	}
	for i := range x {
		err = errors.Join(err, halves[2*i/len(x)].Add(x[i], y[i]))
	}
	if err := errors.Join(err, halves[0].Merge(halves[1])); err != nil {
		return nil, err
	}
	return halves[0].Solve()
}
