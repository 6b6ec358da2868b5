package main

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

func TestPredictJSONAgreesWithEncodingJSON(t *testing.T) {
	rows := table.Reader("t", strings.NewReader("x,y\n1,2\n2,4.1\n3,5.9\n4,8\n"))
	m, err := regress.Fit(t.Context(), rows, regress.Spec{Formula: "y ~ 0 + x"})
	if err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(1, 2))
	x := []float64{math.NaN(), 0, 1e308}
	for range 25_000 { // more than is kept in memory
		x = append(x, r.NormFloat64()*math.Pow10(r.IntN(40)-14))
	}
	folder := t.TempDir()
	for _, temporary := range []string{folder, filepath.Join(folder, "absent")} {
		t.Setenv("TMPDIR", temporary)
		for _, rows := range []int{0, 1, len(x)} {
			for _, interval := range []regress.Interval{regress.NoInterval, regress.PredictionInterval} {
				source := table.Columns(table.Numbers("x", x[:rows]), table.Numbers("y", x[:rows]))
				options := regress.PredictOptions{Interval: interval, Residuals: interval != regress.NoInterval}
				var got, want bytes.Buffer
				predictions, err := m.Predict(t.Context(), source, options)
				if err != nil {
					t.Fatal(err)
				}
				err = errors.Join(printJSON(&want, predictions), predictJSON(t.Context(), &got, m, source, options, ""))
				if err != nil || got.String() != want.String() {
					t.Fatalf("%d rows gave the error %v, and\n%.300s\nwant\n%.300s", rows, err, &got, &want)
				}
			}
		}
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%s was left behind", left[0].Name())
	}
}
