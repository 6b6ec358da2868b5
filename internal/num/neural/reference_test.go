package neural

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/regress/regress/internal/num/descent"
)

// reference reads a table of x and y.
func reference(t *testing.T, name string) (d data) {
	t.Helper()
	dir := os.Getenv("REGRESS_REFERENCE_DATA")
	if dir == "" {
		t.Skip("REGRESS_REFERENCE_DATA is not set")
	}
	file, err := os.Open(filepath.Join(dir, name))
	must(t, err)
	defer func() { must(t, file.Close()) }()
	records, err := csv.NewReader(file).ReadAll()
	must(t, err)
	for _, record := range records[1:] {
		x, err := strconv.ParseFloat(record[0], 64)
		must(t, err)
		y, err := strconv.ParseFloat(record[1], 64)
		must(t, err)
		d.x = append(d.x, []float64{x})
		d.y = append(d.y, y)
	}
	return d
}

func TestLesson(t *testing.T) {
	dose := reference(t, "lesson/dose_train.csv")
	sse := func(d data, activation Activation, steps descent.Options) float64 {
		predict, _ := d.fit(t, Options{Options: steps, Hidden: []int{3}, Activation: activation, Ridge: new(0.0), NoHeldOut: true})
		rmse := d.rmse(predict)
		return rmse * rmse * float64(len(d.y))
	}
	powers := data{y: dose.y}
	for _, row := range dose.x {
		x := row[0]
		powers.x = append(powers.x, []float64{x, x * x, x * x * x, math.Pow(x, 4), math.Pow(x, 5), math.Pow(x, 6)})
	}
	const seeds = 20
	good := 0
	for seed := range uint64(seeds) {
		lbfgs := descent.Options{Method: descent.LBFGS, Seed: seed}
		if got := sse(dose, Sigmoid, lbfgs); got > 0.0087 {
			t.Errorf("seed %d: sigmoid sse %g", seed, got)
		}
		if got := sse(dose, None, lbfgs); math.Abs(got-7.770416) > 1e-6 {
			t.Errorf("seed %d: a line's sse is %.8g", seed, got)
		}
		if got := sse(powers, None, lbfgs); math.Abs(got-0.019632) > 1e-6 {
			t.Errorf("seed %d: degree 6 sse %.8g", seed, got)
		}
		if sse(dose, Sigmoid, descent.Options{Method: descent.Adam, Rate: new(0.15), Epochs: new(5000), Batch: 10, Seed: seed}) <= 0.05 {
			good++
		}
	}
	if good < seeds/2 {
		t.Errorf("Adam did well from only %d of %d seeds", good, seeds)
	}
}
