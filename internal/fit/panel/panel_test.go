package panel

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/fittest"
	"github.com/regress/regress/internal/num/numtest"
)

func TestOneInstrumentGivesARatioOfCovariances(t *testing.T) {
	data := fittest.Random(80, fittest.Plane)
	x, z := data["x"], data["z"]
	y := data["y"]
	for r := range x {
		x[r] += z[r]
	}
	run := fittest.Setup{Formula: "y ~ 1 | x ~ z"}.Fit(t, data.Source(), fit.Registry{TwoStage}, fit.Options{Instruments: true})
	slope := stat.Covariance(z, y, nil) / stat.Covariance(z, x, nil)
	intercept := stat.Mean(y, nil) - slope*stat.Mean(x, nil)
	numtest.AllNear(t, "estimates", run.Estimates(), []float64{intercept, slope}, 1e-12)
	var sse float64
	for r := range y {
		residual := y[r] - intercept - slope*x[r]
		sse += residual * residual
	}
	want := math.Sqrt(sse/78*stat.Variance(z, nil)/79) / stat.Covariance(z, x, nil)
	numtest.Near(t, "the slope's error", run.Result.Summary.Coefficients[1].StdError, want, 1e-12)
	run.CheckContract(t, TwoStage, data, `{"stable_coefficients":[1,2],"system":{"rows":3}}`)
}

func TestSavedEffectsMustFitTheFormula(t *testing.T) {
	data := fittest.Random(60, fittest.Plane)
	for r := range 60 {
		data["a"], data["b"] = append(data["a"], float64(r%4)), append(data["b"], float64(r%6))
	}
	run := fittest.Setup{Formula: "y ~ x | a + a:b"}.Fit(t, data.Source(), fit.Registry{Absorbed}, fit.Options{Absorbed: true})
	_, text, err := run.Result.Save()
	numtest.Must(t, err)
	loaded, err := load(run.Data.Layout, text)
	numtest.Must(t, err)
	numtest.AllNear(t, "the loaded model", run.Predict(t, loaded), run.Predict(t, run.Result.Fitted), 0)
	for from, to := range map[string]string{
		`"of":"a"`: `"of":"b"`, `"values":[`: `"values":[1,`, `"cells":[0,`: `"cells":[-1,`, `"categories":[1,`: `"categories":[2,`,
		`"absorbed":{`: `"other":{`,
	} {
		if _, err := load(run.Data.Layout, json.RawMessage(strings.Replace(string(text), from, to, 1))); err == nil {
			t.Errorf("it loads with %s", to)
		}
	}
}
