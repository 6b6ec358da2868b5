package acceptance

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
)

func BenchmarkFitXY(b *testing.B) {
	for _, shape := range [][2]int{{20, 2}, {2000, 10}, {1_000_000, 10}} {
		x, y := sparse(shape[0], shape[1], 1)
		b.Run(fmt.Sprintf("%dx%d", shape[0], shape[1]), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := regress.FitXY(x, y); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkPredictor(b *testing.B) {
	for _, formula := range []string{"y ~ a + b", "y ~ poly(a, 3) + spline(b, 5) + g"} {
		m, err := regress.Fit(b.Context(), text(mixed(500, 1)), regress.Spec{Formula: formula})
		if err != nil {
			b.Fatal(err)
		}
		predictor, _ := m.Predictor()
		numbers := values(55, 0.5)
		var levels []string
		if strings.Contains(formula, "g") {
			levels = []string{"g2"}
		}
		b.Run(formula, func(b *testing.B) {
			for b.Loop() {
				if _, err := predictor.Predict(numbers, levels...); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkAutoNet reports the test RMSE on every fifth complete row, and its
// ratio to that of scikit-learn's MLPRegressor, tuned.
func BenchmarkAutoNet(b *testing.B) {
	for _, set := range []struct {
		name, formula string
		tuned         float64
	}{
		{"concrete", "strength ~ .", 4.559},
		{"airfoil", "sound_pressure ~ .", 1.339},
		{"energy_efficiency", "heating_load ~ . - cooling_load", 0.5122},
		{"yacht", "resistance ~ .", 0.5391},
		{"auto_mpg", "mpg ~ . - name", 2.451},
		{"diabetes", "target ~ .", 59.55},
		{"abalone", "rings ~ .", 2.100},
		{"california_housing", "median_house_value ~ .", 53830},
	} {
		b.Run(set.name, func(b *testing.B) {
			file, err := os.ReadFile(reference(b, "real/"+set.name+".csv"))
			if err != nil {
				b.Fatal(err)
			}
			lines := slices.DeleteFunc(strings.Split(string(file), "\n"), regexp.MustCompile(`(^|,)(|\?|NA)(,|$)`).MatchString)
			train, test := lines[:1:1], lines[:1:1]
			for i, line := range lines[1:] {
				if i%5 == 4 {
					test = append(test, line)
				} else {
					train = append(train, line)
				}
			}
			for b.Loop() {
				spec := regress.Spec{Formula: set.formula, Hidden: regress.AutoHidden(), Test: text(strings.Join(test, "\n"))}
				m, err := regress.Fit(b.Context(), text(strings.Join(train, "\n")), spec)
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(m.Summary().Test.RMSE, "rmse")
				b.ReportMetric(m.Summary().Test.RMSE/set.tuned, "of-tuned")
			}
		})
	}
}
