package plot

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// responses is a table with a response of each family. Its x takes the values 0 to 3.
type responses map[string][]float64

func newResponses(rows int, seed uint64) responses {
	d := responses{}
	source := rand.NewPCG(seed, 7)
	random := rand.New(source)
	for range rows {
		x := float64(random.IntN(4))
		z := random.NormFloat64()
		years := 0.5 + 2*random.Float64()
		trials := float64(1 + random.IntN(9))
		mean, chance := math.Exp(0.4*x), 1/(1+math.Exp(3-x))
		draw := func(n, p float64) float64 { return distuv.Binomial{N: n, P: p, Src: source}.Rand() }
		count := func(mean float64) float64 { return distuv.Poisson{Lambda: mean, Src: source}.Rand() }
		amount := func(shape, mean float64) float64 {
			return distuv.Gamma{Alpha: shape, Beta: shape / mean, Src: source}.Rand()
		}
		total := 0.0 // a Tweedie amount of power 1.5
		for range int(count(math.Sqrt(mean))) {
			total += amount(1, math.Sqrt(mean))
		}
		for name, value := range map[string]float64{
			"x": x, "z": z, "years": years, "trials": trials, "w": float64(1 + random.IntN(3)), "g": float64(random.IntN(2)),
			"yes": draw(1, chance), "events": draw(trials, chance), "claims": count(years * mean),
			"spread": count(amount(2, 3*mean)), "amount": amount(3, mean), "total": total,
		} {
			d[name] = append(d[name], value)
		}
	}
	return d
}

func (d responses) source() table.Source {
	var columns []table.Series
	for _, name := range slices.Sorted(maps.Keys(d)) {
		columns = append(columns, table.Numbers(name, d[name]))
	}
	return table.Columns(columns...)
}

func (d responses) sample(t *testing.T, m *regress.Model, threads int) *summary.Sample {
	t.Helper()
	sample, err := m.Sample(t.Context(), d.source(), regress.SampleOptions{Threads: threads})
	if err != nil {
		t.Fatal(err)
	}
	return sample
}

func (d responses) fit(t *testing.T, spec regress.Spec) Subject {
	t.Helper()
	m, err := regress.Fit(t.Context(), d.source(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return Subject{Model: m, Rows: d.sample(t, m, 0)}
}

// sums returns the weighted sum of a column at each x.
func (d responses) sums(name string) []float64 {
	sums := make([]float64, 4)
	for r, x := range d["x"] {
		sums[int(x)] += d["w"][r] * d[name][r]
	}
	return sums
}

func (d responses) ratios(above, below string) []float64 {
	return floats.DivTo(make([]float64, 4), d.sums(above), d.sums(below))
}

func lineOf(s Subject) func(x float64) float64 {
	c := s.Model.Summary().Coefficients
	return func(x float64) float64 { return c[0].Estimate + c[1].Estimate*x }
}

func expit(eta float64) float64 { return 1 / (1 + math.Exp(-eta)) }

// The longer table has rows that its sample leaves out, and outliers that it keeps.
func TestRatesAreThoseOfEveryRow(t *testing.T) {
	for _, rows := range []int{300, 40_000} {
		d, test := newResponses(rows, 1), newResponses(500, 2)
		for _, c := range []struct {
			spec         regress.Spec
			above, below string
			mean         func(float64) float64
		}{
			{regress.Spec{Formula: "events ~ x", Trials: "trials", Weights: "w"}, "events", "trials", expit},
			{regress.Spec{Formula: "claims ~ offset(log(years)) + x", Family: regress.Poisson, Weights: "w"}, "claims", "years", math.Exp},
		} {
			s := d.fit(t, c.spec)
			s.Test = test.sample(t, s.Model, 0)
			mean := func(x float64) float64 { return c.mean(lineOf(s)(x)) }
			observed := d.ratios(c.above, c.below)

			fit := panelsOf(t, s, Fit)[0]
			dots := filter(fit.Marks, func(m chart.Mark) bool { return m.Legend == "Observed" })[0]
			same(t, "the bins", dots.X, 0, 1, 2, 3)
			same(t, "their rates", dots.Y, observed...)
			same(t, "the test rates", markOf(t, fit, chart.Crosses).Y, test.ratios(c.above, c.below)...)
			curve := markOf(t, fit, chart.Line)
			same(t, "the curve", curve.Y, each(curve.X, mean)...)

			calibration := panelsOf(t, s, Calibration)[0]
			same(t, "the predicted rates", markOf(t, calibration, chart.Dots).X, each(positions(4), mean)...)
			same(t, "the observed rates", markOf(t, calibration, chart.Dots).Y, observed...)

			if one := d.sample(t, s.Model, 1); !reflect.DeepEqual(one.Rates, d.sample(t, s.Model, 3).Rates) {
				t.Error("the rates depend on the threads")
			}
		}
	}
}

// A score interval's ends are the means from which the observed one lies z standard errors.
func TestBarsAreScoreIntervals(t *testing.T) {
	const z = 1.959963984540054
	d := newResponses(300, 1)
	for below, spec := range map[string]regress.Spec{
		"trials": {Formula: "events ~ x", Trials: "trials", Weights: "w"},
		"years":  {Formula: "claims ~ x + offset(log(years))", Family: regress.Poisson, Weights: "w"},
	} {
		panel := panelsOf(t, d.fit(t, spec), Calibration)[0]
		bars, observed := markOf(t, panel, chart.Bars), markOf(t, panel, chart.Dots).Y
		for k, size := range d.sums(below) {
			same(t, "the distances", each([]float64{bars.Y[k], bars.To[k]}, func(mean float64) float64 {
				variance := mean
				if below == "trials" {
					variance *= 1 - mean
				}
				return (observed[k] - mean) / math.Sqrt(variance/size)
			}), z, -z)
		}
	}
}

func TestBinsHoldEqualWeightsInOrder(t *testing.T) {
	d := newResponses(40_000, 1)
	bins := d.fit(t, regress.Spec{Formula: "yes ~ z", Family: regress.Binomial}).Rows.Rates.ByInput[0]
	order := make([]int, 40_000)
	floats.Argsort(slices.Clone(d["z"]), order)
	for _, bin := range bins {
		own := order[:int(bin.Weight)]
		order = order[len(own):]
		mean := func(name string) float64 { return stat.Mean(each(own, func(r int) float64 { return d[name][r] }), nil) }
		same(t, "a bin", []float64{bin.At, bin.Observed}, mean("z"), mean("yes"))
		within(t, "its share", 0.02, []float64{bin.Weight / 40_000}, 1.0/20)
	}
	if len(order) > 0 {
		t.Errorf("%d rows are in no bin", len(order))
	}
}

func TestEffectsMoveEachBinByItsResidualOnTheLinksScale(t *testing.T) {
	d := newResponses(500, 1)
	s := d.fit(t, regress.Spec{Formula: "amount ~ x + z", Family: regress.Gamma})
	s.Along = []string{"x"}
	slope := s.Model.Summary().Coefficients[2].Estimate
	median := slices.Sorted(slices.Values(d["z"]))[250]
	var observed, expected [4]float64
	for r, x := range d["x"] {
		observed[int(x)] += d["amount"][r]
		expected[int(x)] += math.Exp(lineOf(s)(x) + slope*d["z"][r])
	}
	same(t, "the points", markOf(t, panelsOf(t, s, Effects)[0], chart.Dots).Y, each(positions(4), func(x float64) float64 {
		return math.Exp(lineOf(s)(x)+slope*median) * observed[int(x)] / expected[int(x)]
	})...)
}

func TestROCCountsTheRowsAboveEachThreshold(t *testing.T) {
	d := newResponses(5000, 1)
	s := d.fit(t, regress.Spec{Formula: "events ~ x", Trials: "trials", Weights: "w"})
	events := d.sums("events")
	others := floats.SubTo(make([]float64, 4), d.sums("trials"), events)
	x, y := []float64{0}, []float64{0}
	area := 0.0
	for k := range 4 {
		x = append(x, x[k]+others[3-k]/floats.Sum(others))
		y = append(y, y[k]+events[3-k]/floats.Sum(events))
		area += (x[k+1] - x[k]) * (y[k] + y[k+1]) / 2
	}
	curve := markOf(t, panelsOf(t, s, ROC)[0], chart.Line)
	same(t, "false positives", curve.X, x...)
	same(t, "true positives", curve.Y, y...)
	same(t, "the area", []float64{s.Rows.Rates.ROC.AUC, s.Rows.Score.Deviance.AUC}, area, area)
}

func TestCountsAreThoseOfTheFairRows(t *testing.T) {
	for _, rows := range []int{400, 20_000} {
		d := newResponses(rows, 1)
		s := d.fit(t, regress.Spec{Formula: "claims ~ x + offset(log(years))", Family: regress.Poisson, Weights: "w"})
		panel := panelsOf(t, s, Counts)[0]
		dots := markOf(t, panel, chart.Dots)
		last := len(dots.X) - 1
		observed, expected := make([]float64, last+1), make([]float64, last+1)
		for _, p := range fair(s.Rows).Points {
			r := p.Row.Row - 1
			law := distuv.Poisson{Lambda: d["years"][r] * math.Exp(lineOf(s)(d["x"][r]))}
			observed[min(int(d["claims"][r]), last)] += d["w"][r]
			for count := range 100 {
				expected[min(count, last)] += d["w"][r] * law.Prob(float64(count))
			}
		}
		floats.Scale(100/floats.Sum(observed), expected)
		floats.Scale(100/floats.Sum(observed), observed)
		same(t, "the counts", dots.X, positions(last+1)...)
		same(t, "observed", dots.Y, observed...)
		same(t, "expected", markOf(t, panel, chart.Line).Y, expected...)
	}
}

func familySpecs() []regress.Spec {
	return []regress.Spec{
		{Formula: "events ~ x", Trials: "trials"},
		{Formula: "claims ~ x + offset(log(years))", Family: regress.Poisson},
		{Formula: "spread ~ x", Family: regress.NegativeBinomial},
		{Formula: "amount ~ x", Family: regress.Gamma},
		{Formula: "total ~ x", Family: regress.Tweedie(1.5)},
	}
}

func TestQuantileResidualsAreNormalOnlyUnderTheRightFamily(t *testing.T) {
	d := newResponses(20_000, 1)
	distance := func(spec regress.Spec) (greatest float64) { // Kolmogorov's
		dots := markOf(t, panelsOf(t, d.fit(t, spec), QQ)[0], chart.Dots)
		for r, x := range dots.X {
			greatest = max(greatest, math.Abs(distuv.UnitNormal.CDF(x)-distuv.UnitNormal.CDF(dots.Y[r])))
		}
		return greatest
	}
	critical := 1.63 / math.Sqrt(2500)
	for _, spec := range familySpecs() {
		if got := distance(spec); !(got > 0 && got < critical) {
			t.Errorf("%s: the distance is %v", spec.Formula, got)
		}
	}
	if got := distance(regress.Spec{Formula: "spread ~ x", Family: regress.Poisson}); got < 2*critical {
		t.Errorf("over-dispersed counts have a distance of only %v", got)
	}
}

func TestEveryKindOfAFamilyIsDrawnOrRefused(t *testing.T) {
	d, test := newResponses(150, 1), newResponses(60, 2)
	for _, spec := range append(familySpecs(), []regress.Spec{
		{Formula: "yes ~ 1", Family: regress.Binomial},
		{Formula: "yes ~ spline(z, 4)", Link: regress.Probit, Folds: 3},
		{Formula: "yes ~ z * C(g) + x", Link: regress.CLogLog},
		{Formula: "yes ~ z + C(g)", Family: regress.Binomial},
		{Formula: "yes ~ z", Family: regress.Binomial, By: []string{"g"}},
		{Formula: "I(z > 0) ~ z", Family: regress.Binomial},
		{Formula: "I(yes * g) ~ C(g) + z", Family: regress.Binomial},
		{Formula: "claims ~ offset(log(years))", Family: regress.Poisson},
		{Formula: "claims ~ z + x + offset(log(years)) | g", Family: regress.Poisson},
		{Formula: "amount ~ C(x)", Family: regress.Poisson},
		{Formula: "amount ~ x * z + years", Family: regress.Gamma, Link: regress.Inverse, Weights: "w"},
		{Formula: "amount ~ x", Family: regress.Tweedie(3)},
		{Formula: "yes ~ x + z", Family: regress.Binomial, Lasso: regress.Auto()},
		{Formula: "claims ~ x + z + offset(log(years))", Family: regress.Poisson, Hidden: []int{2}},
	}...) {
		s := d.fit(t, spec)
		s.Test = test.sample(t, s.Model, 0)
		for _, subject := range []Subject{s, {Model: s.Model}} {
			for _, kind := range Kinds() {
				picture, err := Draw(t.Context(), subject, kind)
				if !slices.Contains(subject.Kinds(), kind) {
					if refusal := new(regress.OptionError); !errors.As(err, &refusal) {
						t.Errorf("%s: %s is not refused: %v", spec.Formula, kind, err)
					}
					continue
				}
				var svg strings.Builder
				err = cmp.Or(err, picture.WriteSVG(&svg, Size{}))
				if all := svg.String() + picture.Text(Terminal{}); err != nil || strings.Contains(all, "NaN") || strings.Contains(all, "Inf") {
					t.Errorf("%s: %s has a number that is not finite, or %v", spec.Formula, kind, err)
				}
			}
		}
	}
}

func TestKindsThatSuitAYesOrANo(t *testing.T) {
	d := newResponses(150, 1)
	for formula, want := range map[string][]Kind{
		"yes ~ x":     {Fit, Calibration, ROC, Effects, Coefficients, Basis, Residuals},
		"yes ~ x + z": {Calibration, ROC, Effects, Surface, Coefficients, Residuals},
	} {
		if got := d.fit(t, regress.Spec{Formula: formula, Family: regress.Binomial}).Kinds(); !slices.Equal(got, want) {
			t.Errorf("%s suits %v, want %v", formula, got, want)
		}
	}
}

func TestLearningCurveEndsAtTheMeanDeviance(t *testing.T) {
	s := newResponses(300, 1).fit(t, regress.Spec{Formula: "spread ~ x", Family: regress.Poisson, Folds: 5})
	held := markOf(t, panelsOf(t, s, Learning)[0], chart.Dots).Y
	same(t, "the last point", held[len(held)-1:], s.Model.Summary().CV.Deviance.Mean)
}
