package leastsq

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/descent"
)

type penalty = descent.Penalty[float64]

type block struct {
	X         [][]float64
	Y, Weight []float64
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func objective(t testing.TB, rows block, intercept bool, p penalty) *descent.Objective[float64] {
	store := batches.New[float64](len(rows.X[0]), rows.Weight != nil, 1<<30)
	must(t, store.Append(slices.Concat(rows.X...), rows.Y, rows.Weight))
	return OverRows(store, intercept, p)
}

func assertRun(t *testing.T, rows block, p penalty, start float64, o descent.Options, tolerance float64, want ...float64) {
	t.Helper()
	w := []float64{start, start}
	result, err := descent.Minimise(t.Context(), objective(t, rows, true, p), w, o)
	if err != nil || result.Epochs != *o.Epochs || floats.Distance(w, want, math.Inf(1)) > tolerance {
		t.Errorf("got %.10g, %v, %v; want %v", w, result, err, want)
	}
}

var diagonal = block{X: [][]float64{{1}, {2}, {3}}, Y: []float64{1, 2, 3}}

func TestTextbook(t *testing.T) {
	gd := func(epochs int, momentum float64) descent.Options {
		return descent.Options{Method: descent.GD, Rate: new(0.02), Epochs: &epochs, Momentum: momentum}
	}
	assertRun(t, diagonal, penalty{}, 7, gd(0, 0), 0, 7, 7)
	assertRun(t, diagonal, penalty{}, 0, gd(1, 0), 1e-7, 0.04, 0.0933333)
	assertRun(t, diagonal, penalty{}, 0, gd(1001, 0), 1e-10, 0.0331292832, 0.9854263714)
	// The second step is the plain one, plus half of the first.
	b := 0.04
	m := 0.28 / 3
	assertRun(t, diagonal, penalty{}, 0, gd(2, 0.5), 1e-15, 1.5*b-0.02*(b+2*m-2), 1.5*m-0.02*(2*b+14*(m-1)/3))
	// From (1, 1) every error is 1, and ridge 3 adds 3·1/3 to the slope's gradient.
	whole := descent.Options{Method: descent.SGD, Rate: new(0.1), Epochs: new(1), Batch: 5}
	assertRun(t, diagonal, penalty{Diagonal: []float64{0, 3}}, 1, whole, 1e-15, 0.9, 0.7)
	// Adam's first step is the rate itself.
	whole.Method = descent.Adam
	assertRun(t, diagonal, penalty{}, 0, whole, 1e-8, 0.1, 0.1)
}

func TestTraceStartsAtEpochZero(t *testing.T) {
	for _, rate := range []*float64{new(0.02), nil} {
		var epochs []int
		var first, done float64
		o := descent.Options{Method: descent.SGD, Rate: rate, Epochs: new(2), Progress: func(d, _ float64) { done = d }}
		o.Trace = func(epoch int, sse float64, w []float64) error {
			epochs = append(epochs, epoch)
			if epoch == 0 {
				first = sse + floats.Norm(w, 1)
			}
			return nil
		}
		_, err := descent.Minimise(t.Context(), objective(t, diagonal, true, penalty{}), make([]float64, 2), o)
		if err != nil || !slices.Equal(epochs, []int{0, 1, 2}) || first != 14 || done < 0.5 || done > 1 {
			t.Errorf("epochs %v from sse %g, %g done, %v", epochs, first, done, err)
		}
	}
}

func TestSpoolingChangesNoBatch(t *testing.T) {
	rows, _, _ := orthonormal(3000, 4, 1)
	spooled := batches.New[float64](4, false, 0)
	must(t, spooled.Append(slices.Concat(rows.X...), rows.Y, nil))
	defer func() { must(t, spooled.Close()) }()
	for _, batch := range []int{1, 7, 1500} {
		o := descent.Options{Method: descent.SGD, Rate: new(1e-4), Epochs: new(2), Batch: batch, NoShuffle: true}
		a, b := make([]float64, 4), make([]float64, 4)
		_, errA := descent.Minimise(t.Context(), objective(t, rows, false, penalty{}), a, o)
		_, errB := descent.Minimise(t.Context(), OverRows(spooled, false, penalty{}), b, o)
		if err := errors.Join(errA, errB); err != nil || !slices.Equal(a, b) {
			t.Errorf("batch %d: %v in memory, %v spooled, %v", batch, a, b, err)
		}
	}
}

func TestDiabetesOneRowAtATime(t *testing.T) {
	dir := os.Getenv("REGRESS_REFERENCE_DATA")
	if dir == "" {
		t.Skip("REGRESS_REFERENCE_DATA is not set")
	}
	file, err := os.Open(filepath.Join(dir, "real", "diabetes.csv"))
	must(t, err)
	records, err := csv.NewReader(file).ReadAll()
	must(t, errors.Join(err, file.Close()))
	var rows block
	for _, r := range records[1:] {
		bmi, errX := strconv.ParseFloat(r[2], 64)
		target, errY := strconv.ParseFloat(r[10], 64)
		must(t, errors.Join(errX, errY))
		rows.X = append(rows.X, []float64{bmi})
		rows.Y = append(rows.Y, target)
	}
	o := descent.Options{Method: descent.SGD, Rate: new(1.0), Epochs: new(1), Batch: 1, NoShuffle: true}
	assertRun(t, rows, penalty{}, 1, o, 1e-8, 99.40935565, 587.86545400)
	o.Epochs = new(99)
	assertRun(t, rows, penalty{}, 1, o, 1e-8, 123.39414383, 913.59733643)
}

func TestDivergenceIsCaughtAtOnce(t *testing.T) {
	rows := block{X: [][]float64{{1000}, {2000}, {3000}, {4000}}, Y: []float64{250, 450, 650, 850}}
	for _, method := range []descent.Method{descent.GD, descent.SGD} {
		for _, epochs := range []int{1, 100} {
			o := descent.Options{Method: method, Rate: new(1.0), Epochs: &epochs}
			_, err := descent.Minimise(t.Context(), objective(t, rows, true, penalty{}), make([]float64, 2), o)
			if e, ok := errors.AsType[*descent.DivergedError](err); !ok || e.Rate != 1 || e.Epoch > 2 {
				t.Errorf("%s, %d epochs: got %v", method, epochs, err)
			}
		}
	}
}

// orthonormal returns rows with XᵀX = n·I and very uneven leverage, their
// moments, and the exact coefficients.
func orthonormal(n, p int, noise float64) (rows block, m Moments, exact []float64) {
	rng := rand.New(rand.NewPCG(uint64(n), 1))
	raw := mat.NewDense(n, p, nil)
	raw.Apply(func(i, j int, _ float64) float64 {
		if j == 1 { // a level with one row
			if i == n/2 {
				return 1
			}
			return 0
		}
		return math.Exp(2 * rng.NormFloat64())
	}, raw)
	var svd mat.SVD
	var u mat.Dense
	svd.Factorize(raw, mat.SVDThin)
	svd.UTo(&u)
	u.Scale(math.Sqrt(float64(n)), &u)
	square := make([]float64, p*p)
	m = Moments{A: Times(square), B: make([]float64, p), Rows: n}
	gram := NewGram(p)
	for i := range n {
		x := u.RawRowView(i)
		y := 50*floats.Sum(x) + noise*rng.NormFloat64()
		rows.X = append(rows.X, x)
		rows.Y = append(rows.Y, y)
		m.YY += y * y
		floats.AddScaled(m.B, y, x)
		gram.Add(x, 1)
	}
	gram.Take(square)
	return rows, m, floats.ScaleTo(make([]float64, p), 1/float64(n), m.B)
}

func TestAutomaticRunsReachTheMinimum(t *testing.T) {
	for _, size := range [][2]int{{4, 2}, {10, 10}, {100, 13}, {1000, 8}, {3000, 8}} {
		for _, noise := range []float64{0, 30} {
			rows, moments, exact := orthonormal(size[0], size[1], noise)
			for _, o := range []descent.Options{
				{Method: descent.GD}, {Method: descent.GD, Momentum: 0.9}, {Method: descent.GD, Rate: new(1e3)}, {Method: descent.LBFGS},
				{Method: descent.SGD}, {Method: descent.SGD, Batch: 1, NoShuffle: true}, {Method: descent.SGD, Batch: 7, Momentum: 0.9},
				{Method: descent.SGD, Batch: 2000}, {Method: descent.SGD, Rate: new(1e-9)}, {Method: descent.SGD, Rate: new(10.0)},
				{Method: descent.Adam}, {Method: descent.Adam, Batch: 1}, {Method: descent.Adam, Batch: 5000},
				{Method: descent.Adam, Betas: &[2]float64{0.999, 0.9999}},
			} {
				for _, ridge := range []float64{0, 0.25} {
					var p penalty
					if ridge > 0 { // a penalty in proportion to A only shrinks the solution
						p.Times = func(w []float64) []float64 { return floats.ScaleTo(slices.Clone(w), ridge, moments.A(w)) }
					}
					target := objective(t, rows, false, p)
					if !o.Method.NeedsRows() {
						target = OverMoments(moments, p)
					}
					w := make([]float64, size[1])
					result, err := descent.Minimise(t.Context(), target, w, o)
					floats.Scale(1+ridge, w)
					miss := floats.Distance(w, exact, 2)
					if err != nil || !result.Converged() || result.Epochs > 400 || miss > 1e-9+1e-6*(noise+400*ridge) {
						t.Errorf("%v, noise %g, ridge %g, %+v: off by %g, %v, %v", size, noise, ridge, o, miss, result, err)
					}
				}
			}
		}
	}
}

func TestWeightedGradientAgreesWithFiniteDifferences(t *testing.T) {
	rows := diagonal
	rows.Weight = []float64{0.5, 0, 3}
	c, err := descent.CheckGradient(t.Context(), objective(t, rows, true, penalty{Times: Times([]float64{2, 1, 1, 3})}), []float64{3.5, -2})
	if err != nil || !c.Agrees() {
		t.Errorf("got %+v, %v", c, err)
	}
}

func BenchmarkSGD(b *testing.B) {
	const n, p = 1_000_000, 100
	rng := rand.New(rand.NewPCG(1, 2))
	all := make([]float64, n*p)
	for i := range all {
		all[i] = rng.Float64() - 0.5
	}
	target := objective(b, block{X: slices.Collect(slices.Chunk(all, p)), Y: all[:n]}, true, penalty{})
	for _, shuffle := range []bool{true, false} {
		b.Run(fmt.Sprint("shuffle=", shuffle), func(b *testing.B) {
			for b.Loop() {
				o := descent.Options{Method: descent.SGD, Rate: new(0.001), Epochs: new(1), NoShuffle: !shuffle}
				_, err := descent.Minimise(b.Context(), target, make([]float64, p+1), o)
				must(b, err)
			}
		})
	}
}
