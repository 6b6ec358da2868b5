package neural

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/kernel"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type data struct {
	x         [][]float64
	y, weight []float64
}

// generate draws y = f(x) + noise, for x uniform on the unit cube.
func generate(seed uint64, rows, columns int, noise float64, f func(x []float64) float64) (d data) {
	rng := rand.New(rand.NewPCG(seed, 0))
	for range rows {
		x := make([]float64, columns)
		for j := range x {
			x[j] = rng.Float64()
		}
		d.x = append(d.x, x)
		d.y = append(d.y, f(x)+noise*rng.NormFloat64())
	}
	return d
}

func wave(x []float64) float64 { return math.Sin(6 * x[0]) }

// split sets every fifth row aside.
func (d data) split() (train, test data) {
	for i := range d.y {
		part := &train
		if i%5 == 4 {
			part = &test
		}
		part.x = append(part.x, d.x[i])
		part.y = append(part.y, d.y[i])
	}
	return train, test
}

func (d data) store(t testing.TB) *batches.Store[float32] {
	t.Helper()
	s := batches.New[float32](len(d.x[0]), d.weight != nil, 1<<30)
	must(t, s.Append(slices.Concat(d.x...), d.y, d.weight))
	return s
}

func all[T kernel.Float](t testing.TB, s *batches.Store[T]) batches.Block[T] {
	t.Helper()
	rows, err := s.All(t.Context())
	must(t, err)
	return rows
}

// fit trains on standardised data, and returns a predictor in the original units.
func (d data) fit(t testing.TB, options Options) (func([]float64) float64, *Trained) {
	t.Helper()
	var means, sds []float64
	for j := range d.x[0] {
		var column []float64
		for _, x := range d.x {
			column = append(column, x[j])
		}
		mean, sd := stat.PopMeanStdDev(column, nil)
		means = append(means, mean)
		sds = append(sds, sd)
	}
	scale := func(x []float64) (z []float64) {
		for j, v := range x {
			z = append(z, (v-means[j])/sds[j])
		}
		return z
	}
	var scaled data
	mean, sd := stat.PopMeanStdDev(d.y, nil)
	for i, y := range d.y {
		scaled.x = append(scaled.x, scale(d.x[i]))
		scaled.y = append(scaled.y, (y-mean)/sd)
	}
	trained, err := Train(t.Context(), scaled.store(t), options)
	must(t, err)
	must(t, trained.Model.Validate())
	p := trained.Model.NewPredictor()
	return func(x []float64) float64 { return mean + sd*p.Row(scale(x)) }, trained
}

func (d data) rmse(predict func([]float64) float64) float64 {
	var sse float64
	for i, y := range d.y {
		miss := y - predict(d.x[i])
		sse += miss * miss
	}
	return math.Sqrt(sse / float64(len(d.y)))
}
