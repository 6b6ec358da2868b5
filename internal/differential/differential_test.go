package differential

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // big.Float makes much garbage
	m.Run()
}

func TestBothSidesOfEachThreshold(t *testing.T) {
	for _, s := range shapes {
		if testing.Short() && s.rows*len(s.blocks()) > 5000 {
			continue
		}
		t.Run(s.name, func(t *testing.T) { newTrial(t, s, 100_000).run(t) })
	}
}

func TestRandomShapes(t *testing.T) {
	draws, err := strconv.Atoi(cmp.Or(os.Getenv("REGRESS_LONG"), "0"))
	if err != nil {
		t.Fatal("REGRESS_LONG must be a number of draws: ", err)
	}
	if draws == 0 {
		t.Skip("set REGRESS_LONG to a number of draws")
	}
	for seed := 1; seed <= draws; seed++ {
		s := randomShape(stream(seed, "shape"))
		s.name = strconv.Itoa(seed)
		t.Run(s.name, func(t *testing.T) { newTrial(t, s, 2_000_000).run(t) })
	}
}

// stream returns random numbers that depend on no other test, so that any can run alone.
func stream[Seed int | string](seed Seed, purpose string) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE(fmt.Append(nil, seed, "/", purpose))), 0))
}

// trial is a table in each of its forms, and what the reference has found of it so far.
type trial struct {
	shape
	effort int // bounds the operations of the reference's expensive parts

	records, usable     []record
	cut                 int // the first of the later rows
	memory              table.Source
	csv                 []byte
	whole, first, later string // files

	*design
	rows    []row
	probes  []row // to predict
	optima  map[penalty]*optimum
	errors  map[string]float64 // cross-validated
	inverse func() []vector
	hc3     func() []float64
}

func newTrial(t *testing.T, s shape, effort int) *trial {
	rng := stream(s.name, "table")
	tr := &trial{shape: s, effort: effort, optima: map[penalty]*optimum{}, errors: map[string]float64{}}
	tr.cut = s.rows/3 + rng.IntN(s.rows/3)
	tr.records = s.draw(rng, tr.cut)
	tr.usable = slices.DeleteFunc(slices.Clone(tr.records), func(r record) bool { return !r.usable() })
	tr.memory = inMemory(tr.records)
	tr.csv = asCSV(tr.records)

	folder := cmp.Or(os.Getenv("REGRESS_KEEP"), t.TempDir())
	write := func(part string, text []byte) string {
		path := filepath.Join(folder, s.name+part+".csv")
		if err := os.WriteFile(path, text, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	tr.whole = write("", tr.csv)
	tr.first = write("-first", asCSV(tr.records[:tr.cut]))
	tr.later = write("-later", asCSV(tr.records[tr.cut:]))

	tr.design = newDesign(s.formula, tr.usable)
	tr.drifting = s.has(drifting)
	tr.rows = tr.design.rows
	for i := range 12 {
		tr.probes = append(tr.probes, tr.rows[i*(len(tr.rows)-1)/11])
	}
	tr.inverse = sync.OnceValue(func() []vector { return tr.optimum(penalty{}, nil).inverse() })
	tr.hc3 = sync.OnceValue(tr.sandwich)
	return tr
}

func (t *trial) optimum(p penalty, guess vector) *optimum {
	if t.optima[p] == nil {
		t.optima[p] = minimise(t.moments, p, guess)
	}
	return t.optima[p]
}

func (t *trial) heldOut(all *optimum, byRow bool) float64 {
	key := fmt.Sprint(all.penalty, byRow)
	if _, known := t.errors[key]; !known {
		t.errors[key] = t.crossValidate(all, byRow)
	}
	return t.errors[key]
}

func (t *trial) spec() regress.Spec {
	spec := regress.Spec{Formula: "y ~ " + t.terms, Threads: 3}
	if t.has(weighted) {
		spec.Weights = "w"
	}
	return spec
}

// run fits every kind of model by every route.
func (t *trial) run(parent *testing.T) {
	for _, k := range kinds {
		if !t.takes(k.name) {
			continue
		}
		parent.Run(k.name, func(parent *testing.T) {
			spec := t.spec()
			k.draw(stream(t.name, k.name), t, &spec)
			for _, route := range routes {
				parent.Run(route.name, func(test *testing.T) {
					defer t.explain(test, spec)
					m, err := route.fit(test.Context(), t, spec)
					if errors.Is(err, errNoRoute) || isRefusal(err) && t.mayRefuse(route.name, spec) {
						return
					}
					if err != nil {
						test.Fatal(err)
					}
					r := newResult(test, t, spec, m)
					r.cancelled = t.cancels() && r.got.Ridge+r.got.Lasso > 0
					k.judge(r)
				})
			}
		})
	}
	if t.takes("select") {
		parent.Run("select", t.compareSelection)
	}
}

// explain, when deferred, describes a test that has failed, and how to run it alone.
func (t *trial) explain(test *testing.T, spec regress.Spec) {
	if problem := recover(); problem != nil {
		test.Errorf("panic: %v\n%s", problem, debug.Stack())
	}
	if !test.Failed() {
		return
	}
	test.Logf("seed %s: %.60s; %d rows, later from %d; %d columns; %v", t.name, spec.Formula, len(t.records), t.cut, t.p, t.traits)
	test.Logf("ridge %v, lasso %v, no-scale %v, solver %q, folds %d %q",
		spec.Ridge, spec.Lasso, spec.NoScale, spec.Solver, spec.Folds, spec.FoldColumn)
	draws, _ := strconv.Atoi(t.name)
	test.Logf("REGRESS_LONG=%d go test ./internal/differential -run '^%s$'", draws, strings.ReplaceAll(test.Name(), "/", "$/^"))
}
