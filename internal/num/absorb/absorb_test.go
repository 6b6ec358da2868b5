package absorb

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/regress/regress/internal/num/kernel"
)

// panel is rows by category, with a few columns.
type panel struct {
	sizes   []int
	levels  [][]int32
	weights []float64
	columns kernel.Panel
}

const testColumns = 5

func (p *panel) rows() int { return len(p.levels[0]) }

func (p *panel) add(levels ...int) {
	if p.levels == nil {
		p.levels = make([][]int32, len(levels))
	}
	for c, level := range levels {
		p.levels[c] = append(p.levels[c], int32(level))
	}
}

// fill draws the columns, and weights that span so many powers of ten. The second column is a sum of effects.
func (p *panel) fill(random *rand.Rand, decades float64) *panel {
	n := p.rows()
	p.columns = kernel.NewPanel(n, testColumns)
	for j := range testColumns {
		for r := range n {
			x := &p.columns.Column(j, n)[r]
			if j != 1 {
				*x = random.NormFloat64()
			}
			for c, own := range p.levels {
				*x += math.Sin(float64(int(own[r])*(j+1) + c))
			}
		}
	}
	for r := 0; r < n && decades > 0; r++ {
		p.weights = append(p.weights, math.Pow(10, decades*random.Float64()))
	}
	return p
}

func scattered(random *rand.Rand, rows int, sizes ...int) *panel {
	p := &panel{sizes: sizes}
	levels := make([]int, len(sizes))
	for range rows {
		for c, size := range sizes {
			levels[c] = random.IntN(size)
		}
		p.add(levels...)
	}
	return p
}

// ring has workers who sometimes move to the next firm, years, and industries that each hold some firms.
func ring(random *rand.Rand, workers, firms int) *panel {
	p := &panel{sizes: []int{firms, workers, 10, 40}}
	for worker := range workers {
		firm := random.IntN(firms)
		for year := range 10 {
			if random.IntN(10) == 0 {
				firm = (firm + firms + 2*random.IntN(2) - 1) % firms
			}
			p.add(firm, worker, year, firm%40)
		}
	}
	return p
}

// eachBlock visits some rows at a time, as a pass would.
func (p *panel) eachBlock(visit func(levels [][]int32, weights []float64, columns kernel.Panel)) {
	for from := 0; from < p.rows(); from += 512 {
		to := min(from+512, p.rows())
		var levels [][]int32
		for _, own := range p.levels {
			levels = append(levels, own[from:to])
		}
		var weights []float64
		if p.weights != nil {
			weights = p.weights[from:to]
		}
		visit(levels, weights, kernel.Panel{Data: p.columns.Data[from:], Stride: p.columns.Stride})
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (p *panel) pattern(t testing.TB, memory int64) *Pattern {
	pattern := NewPattern(p.sizes, memory)
	t.Cleanup(func() { must(t, pattern.Close()) })
	p.eachBlock(func(levels [][]int32, _ []float64, _ kernel.Panel) { must(t, pattern.Add(levels)) })
	return pattern
}

func (p *panel) sums(t testing.TB, memory int64) (*Weights, *Table) {
	pattern := p.pattern(t, memory)
	w := pattern.Unweighted()
	if p.weights != nil {
		w = pattern.NewWeights(memory)
		p.eachBlock(func(levels [][]int32, weights []float64, _ kernel.Panel) { must(t, w.Add(levels, weights)) })
	}
	t.Cleanup(func() { must(t, w.Close()) })
	table := pattern.NewTable(testColumns)
	p.eachBlock(table.Add)
	return w, table
}

// residuals returns what the effects leave of the columns, and the steps that it took.
func (p *panel) residuals(t testing.TB, threads int, memory int64) (kernel.Panel, *Weights, int) {
	w, table := p.sums(t, memory)
	steps, err := w.Solve(t.Context(), table, threads)
	must(t, err)
	left := p.columns.Like()
	copy(left.Data, p.columns.Data)
	table.Subtract(p.levels, left)
	return left, w, steps
}

func (p *panel) root(r int) float64 {
	if p.weights == nil {
		return 1
	}
	return math.Sqrt(p.weights[r])
}

// byDummies returns the residuals times the roots of their weights, by the singular vectors of a column for each level.
func (p *panel) byDummies(t *testing.T) *mat.Dense {
	n, width := p.rows(), 0
	for _, size := range p.sizes {
		width += size
	}
	dummies, columns := mat.NewDense(n, width, nil), mat.NewDense(n, testColumns, nil)
	for r := range n {
		start := 0
		for c, size := range p.sizes {
			dummies.Set(r, start+int(p.levels[c][r]), p.root(r))
			start += size
		}
		for j := range testColumns {
			columns.Set(r, j, p.root(r)*p.columns.Column(j, n)[r])
		}
	}
	var svd mat.SVD
	if !svd.Factorize(dummies, mat.SVDThin) {
		t.Fatal("no singular values")
	}
	var effects, fitted mat.Dense
	svd.SolveTo(&effects, columns, svd.Rank(1e-11))
	fitted.Mul(dummies, &effects)
	columns.Sub(columns, &fitted)
	return columns
}

func TestResidualsAreThoseOfDummies(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, c := range map[string]struct {
		*panel
		factored bool
	}{
		"one":          {scattered(random, 300, 140).fill(random, 2), false},
		"two":          {scattered(random, 900, 7, 130).fill(random, 0), false},
		"four":         {scattered(random, 1200, 9, 60, 5, 30).fill(random, 1), false},
		"disconnected": {scattered(random, 200, 150, 120).fill(random, 0), true},
		"ring":         {ring(random, 200, 60).fill(random, 0), true},
		"weighted":     {ring(random, 200, 60).fill(random, 5), true},
	} {
		t.Run(name, func(t *testing.T) {
			got, w, _ := c.residuals(t, 0, 1<<30)
			if c.factored != (w.factor != nil) {
				t.Errorf("factored: %v", !c.factored)
			}
			want := c.byDummies(t)
			for j := range testColumns {
				for r, x := range got.Column(j, c.rows()) {
					if miss := x - want.At(r, j)/c.root(r); !(math.Abs(miss) < 1e-8) {
						t.Fatalf("row %d of column %d is off by %g", r, j, miss)
					}
				}
			}
		})
	}
}

func TestThreadsAndMemoryChangeNoBit(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, p := range []*panel{ring(random, 8000, 500).fill(random, 1), scattered(random, 90_000, 6, 4, 5).fill(random, 1)} {
		want, _, _ := p.residuals(t, 1, 1<<30)
		got, w, _ := p.residuals(t, 4, 0)
		if !slices.Equal(got.Data, want.Data) || len(w.newSweeper(1).stripes) < 2 {
			t.Errorf("%v: the residuals differ, or have one stripe", p.sizes)
		}
	}
}

func TestALongRingTakesFewSteps(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	p := ring(random, 20_000, 2000)
	p.sizes, p.levels = p.sizes[:3], p.levels[:3]
	left, _, steps := p.fill(random, 0).residuals(t, 0, 1<<30)
	if low, high, _ := kernel.Range(left.Column(1, p.rows())); steps > 50 || high-low > 1e-8 {
		t.Errorf("%d steps leave %g of a sum of effects", steps, high-low)
	}
}

func TestTooManyLinksLeavePlainStepsToFinish(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	p := ring(random, 2000, 200).fill(random, 0)
	want, _, fewer := p.residuals(t, 0, 1<<30)
	w, table := p.sums(t, 1<<30)
	var err error
	if w.factor, err = w.newFactor(t.Context(), 100); w.factor != nil || err != nil {
		t.Fatalf("there is a factor, or an error: %v", err)
	}
	w.factored = true
	steps, err := w.Solve(t.Context(), table, 0)
	must(t, err)
	table.Subtract(p.levels, p.columns)
	if !floats.EqualApprox(p.columns.Data, want.Data, 1e-8) || steps <= fewer {
		t.Errorf("the residuals differ, after %d steps against %d", steps, fewer)
	}
}

func TestASolveThatCannotEndIsAnError(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	p := scattered(random, 500, 20, 10).fill(random, 0)
	w, table := p.sums(t, 1<<30)
	table.groups[0][0].A += 100 // no effects have these sums, since the two categories now differ in their totals
	if _, err := w.Solve(t.Context(), table, 1); !errors.Is(err, ErrNotConverged) {
		t.Errorf("got %v", err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := w.Solve(ended, table, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSingletonsAreDroppedUntilNoneIsLeft(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for _, sizes := range [][]int{{200}, {150, 130}, {90, 130, 60}} {
		p := scattered(random, 300, sizes...).fill(random, 0)
		dropped := make([]bool, p.rows())
		var count int64
		for before := int64(-1); count > before; {
			before = count
			for r := range dropped {
				for _, own := range p.levels {
					alone := !dropped[r]
					for other := range dropped {
						alone = alone && (other == r || dropped[other] || own[other] != own[r])
					}
					if alone {
						dropped[r] = true
						count++
					}
				}
			}
		}
		got, err := p.pattern(t, 1<<30).Singletons()
		must(t, err)
		for r, want := range dropped {
			if got.Has(p.levels, r) != want || got.Rows != count {
				t.Fatalf("%v: row %d is dropped: %v; %d are, and should be %d", sizes, r, !want, got.Rows, count)
			}
		}
	}
}

func TestDisconnectedSets(t *testing.T) {
	p := &panel{sizes: []int{4, 5, 2}}
	for _, row := range [][]int{{0, 0, 0}, {1, 0, 1}, {1, 1, 0}, {3, 2, 0}, {3, 4, 1}} {
		p.add(row...)
	}
	got, err := p.fill(rand.New(rand.NewPCG(0, 0)), 0).pattern(t, 0).Disconnected()
	want := []Sets{{Categories: [2]int{1, 0}, Count: 2, Of: [2][]int32{{0, 0, 3, -1, 3}, {0, 0, -1, 3}}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v, %v", got, err)
	}
	if !got[0].Joins([][]int32{{0}, {1}}, 0) || got[0].Joins([][]int32{{0}, {2}}, 0) {
		t.Error("the wrong levels are joined")
	}
}

func BenchmarkSolve(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	hard := ring(random, 50_000, 2000)
	hard.sizes, hard.levels = hard.sizes[:3], hard.levels[:3]
	for _, p := range []*panel{scattered(random, 5_000_000, 500_000, 20_000, 10), hard} {
		p.fill(random, 0)
		b.Run(fmt.Sprint(p.sizes), func(b *testing.B) {
			for b.Loop() {
				_, _, steps := p.residuals(b, 1, 1<<30)
				b.ReportMetric(float64(steps), "steps")
			}
		})
	}
}
