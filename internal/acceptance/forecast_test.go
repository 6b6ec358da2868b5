package acceptance

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

var firstMonth = time.Date(2010, 1, 1, 0, 0, 0, 0, time.UTC)

func monthOf(i int) string { return firstMonth.AddDate(0, i, 0).Format(time.DateOnly) }

// growing is a monthly series whose season grows with it.
func growing(i int) float64 {
	return 100 * math.Exp(0.01*float64(i)) * []float64{0.8, 0.7, 0.9, 1, 1.1, 1.3, 1.4, 1.2, 1, 0.9, 0.8, 1.5}[i%12]
}

func monthlySeries(months int, value func(int) float64) string {
	return csvOf("date,y", months, func(i int) []any { return []any{monthOf(i), value(i)} })
}

func noisily(seed uint64, share float64, value func(int) float64) func(int) float64 {
	random := rand.New(rand.NewPCG(seed, 1))
	return func(i int) float64 { return value(i) * math.Exp(share*random.NormFloat64()) }
}

// lookAhead predicts the next n dates, with their intervals.
func lookAhead(t *testing.T, m *regress.Model, n int) *regress.Predictions {
	t.Helper()
	return must(m.Predict(t.Context(), must(m.Ahead(n))(t), regress.PredictOptions{Interval: regress.PredictionInterval}))(t)
}

func shuffledRows(csv string) string {
	lines := strings.Split(strings.TrimSpace(csv), "\n")
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(lines)-1, func(i, j int) { lines[i+1], lines[j+1] = lines[j+1], lines[i+1] })
	return strings.Join(lines, "\n")
}

func TestSelectForecastsAGrowingSeasonInAnyOrder(t *testing.T) {
	csv := monthlySeries(96, noisily(1, 0.02, growing))
	m, s := selectOf(t, text(csv), regress.Spec{Formula: "y ~ date"}, regress.Candidates{})
	if s.Best.Future == nil || s.Best.Formula != "log(y) ~ date" || !slices.Equal(s.Best.Forecast.Seasons, []string{"year"}) {
		t.Fatalf("it chose:\n%s", s)
	}
	p := lookAhead(t, m, 24)
	for h, value := range p.Values {
		near(t, monthOf(96+h), 0.04, values(value), growing(96+h))
		if h > 0 && p.High[h]/p.Low[h] < p.High[h-1]/p.Low[h-1]*(1-1e-12) || len(p.Warnings) > 0 {
			t.Errorf("the interval narrows at %d, or it warns: %v", h, p.Warnings)
		}
	}
	shuffled, _ := selectOf(t, text(shuffledRows(csv)), regress.Spec{Formula: "y ~ date"}, regress.Candidates{})
	near(t, "of shuffled rows", 1e-9, lookAhead(t, shuffled, 24).High, p.High...)
	named := regress.Spec{Formula: s.Best.Formula, Trend: regress.Trend(s.Best.Forecast.Trend), Seasons: []regress.Season{regress.Yearly}}
	near(t, "by name", 1e-12, lookAhead(t, fitSpec(t, text(csv), named), 24).Values, p.Values...)
	if _, s := selectOf(t, text(csv), regress.Spec{Formula: "y ~ date", Folds: 3}, regress.Candidates{}); s.Best.Future != nil {
		t.Error("it took the future for folds that were asked for")
	}
}

func TestForecastIntervalsCoverWalks(t *testing.T) {
	const series, months, ahead = 40, 120, 12
	covered := 0.0
	for seed := range uint64(series) {
		random := rand.New(rand.NewPCG(seed, 2))
		var y []float64
		for level := 0.0; len(y) < months+ahead; level += random.NormFloat64() {
			y = append(y, level+random.NormFloat64())
		}
		spec := regress.Spec{Formula: "y ~ date", Trend: regress.LevelTrend, Seasons: []regress.Season{regress.NoSeasons}}
		p := lookAhead(t, fitSpec(t, text(monthlySeries(months, func(i int) float64 { return y[i] })), spec), ahead)
		for h, actual := range y[months:] {
			if p.Low[h] <= actual && actual <= p.High[h] {
				covered += 1.0 / (series * ahead)
			}
		}
		if first, last := p.High[0]-p.Low[0], p.High[ahead-1]-p.Low[ahead-1]; last < 1.1*first {
			t.Errorf("the width goes from %v to %v", first, last)
		}
	}
	if covered < 0.9 || covered > 0.99 {
		t.Errorf("95%% intervals cover %v", covered)
	}
}

func TestAFallingSeriesStopsAtZero(t *testing.T) {
	falling := noisily(2, 0.01, func(i int) float64 { return 100 - 2*float64(i) })
	forecast, _ := selectOf(t, text(monthlySeries(48, falling)), regress.Spec{Formula: "y ~ date"}, regress.Candidates{})
	given := regress.Candidates{Formulas: []string{"y ~ 1", "y ~ date"}}
	line, _ := selectOf(t, text(monthlySeries(48, falling)), regress.Spec{}, given)
	for _, m := range []*regress.Model{forecast, must(regress.Read(strings.NewReader(saved(t, line))))(t)} {
		p := lookAhead(t, m, 24)
		near(t, "the next", 0.1, p.Values[:1], 4)
		near(t, "the least and the last", 0, values(slices.Min(p.Low), p.Values[23]), 0, 0)
		row := must(m.Predictor("date"))(t)
		near(t, "one row", 0, values(must(row.Predict(values(table.Days(firstMonth.AddDate(9, 0, 0)))))(t)), 0)
	}
}

func TestAnyWinnerOnTheFutureWidensItsIntervals(t *testing.T) {
	random, level := rand.New(rand.NewPCG(3, 3)), 500.0
	csv := monthlySeries(400, func(int) float64 {
		level += 1 + random.NormFloat64()
		return level
	})
	m, _ := selectOf(t, text(csv), regress.Spec{}, regress.Candidates{Formulas: []string{"y ~ 1", "y ~ date"}})
	p, classic := lookAhead(t, m, 120), lookAhead(t, fit(t, "y ~ date", csv), 120)
	if width := func(p *regress.Predictions, h int) float64 { return p.High[h] - p.Low[h] }; width(p, 119) < 1.3*width(p, 0) ||
		width(p, 119) < 1.3*width(classic, 119) {
		t.Errorf("the widths go from %v to %v, and the classic one is %v", width(p, 0), width(p, 119), width(classic, 119))
	}
}

// The price trends as the level wanders, so least squares on a line gets its slope wrong.
func TestAForecastEstimatesOtherTerms(t *testing.T) {
	for _, stores := range []int{1, 3} {
		random := rand.New(rand.NewPCG(4, 4))
		level := 100.0
		price := 0.0
		csv := csvOf("date,store,price,y", 300*stores, func(i int) []any {
			if i%stores == 0 {
				level += random.NormFloat64()
				price += random.NormFloat64()
			}
			own := price + random.NormFloat64()
			return []any{monthOf(i / stores), fmt.Sprint("s", i%stores), own, level + 5*float64(i%stores) - 2*own + random.NormFloat64()/2}
		})
		spec := regress.Spec{Formula: "y ~ price + date", Trend: regress.LevelTrend, Seasons: []regress.Season{regress.NoSeasons}}
		want := values(-2)
		if stores > 1 {
			spec.Formula, want = "y ~ price + date + store", values(-2, 5, 10)
		}
		near(t, spec.Formula, 0.05, fitSpec(t, text(shuffledRows(csv)), spec).Coefficients(), want...)
	}
}

// Each series is the same exact function, on both sides of the sizes at which rows are pooled, and a season is tuned apart.
func TestForecastsOfAnyLengthFollowTheirSeasons(t *testing.T) {
	truth := func(days float64) float64 {
		return 50 + days/100 + 3*math.Sin(2*math.Pi*days) + 2*math.Cos(2*math.Pi*days/7) + 5*math.Sin(2*math.Pi*days/365.2425)
	}
	for _, c := range []struct {
		step       time.Duration
		rows, long int
		seasons    string
	}{
		{7 * 24 * time.Hour, 200, 0, "year"}, {24 * time.Hour, 800, 0, "year week"},
		{time.Hour, 24 * 21, 0, "week day"}, {5 * time.Minute, 12 * 24 * 21, 1, "week day"}, {time.Hour, 24 * 1200, 1, "year week day"},
	} {
		if c.long > 0 && testing.Short() {
			continue
		}
		random := rand.New(rand.NewPCG(5, 5))
		var dates []time.Time
		var y []float64
		for i := range c.rows {
			date := firstMonth.Add(time.Duration(i) * c.step)
			if random.Float64() < 0.9 || i == c.rows-1 {
				dates, y = append(dates, date), append(y, truth(table.Days(date))+random.NormFloat64()/5)
			}
		}
		m := fitSpec(t, table.Columns(table.Times("date", dates), table.Numbers("y", y)), regress.Spec{Trend: regress.DriftTrend})
		if got := strings.Join(m.Summary().Forecast.Seasons, " "); got != c.seasons {
			t.Errorf("steps of %v have the seasons %q", c.step, got)
		}
		for h, value := range lookAhead(t, m, 30).Values {
			near(t, fmt.Sprint(c.step, " ahead by ", h), 0.008, values(value), truth(table.Days(firstMonth.Add(time.Duration(c.rows+h)*c.step))))
		}
	}
}

func TestALongTableIsJudgedOnASampleAndForecastFromAll(t *testing.T) {
	if testing.Short() {
		t.Skip("skipped, since the table is long")
	}
	random := rand.New(rand.NewPCG(6, 6))
	var dates []time.Time
	var y []float64
	for i := range 110_000 {
		dates, y = append(dates, firstMonth.AddDate(0, i%48, 0)), append(y, growing(i%12)+float64(i%48)-200+10*random.NormFloat64())
	}
	m, s := selectOf(t, table.Columns(table.Times("date", dates), table.Numbers("y", y)), regress.Spec{}, regress.Candidates{})
	if s.SampleRows == 0 || s.Best.Rows != 110_000 {
		t.Errorf("it judged %d rows, and fitted %d", s.SampleRows, s.Best.Rows)
	}
	p := lookAhead(t, m, 1)
	near(t, "the forecast", 0.02, values(p.Values[0]+200), growing(0)+48)
	near(t, "the reach of one row", 0.1, values(p.High[0]-p.Values[0]), 19.6)
}

func TestEachGroupHasItsOwnDatesAhead(t *testing.T) {
	csv := csvOf("shop,date,y", 22, func(i int) []any { return []any{[]string{"a", "b"}[i/12], monthOf(i % 12), 7 + i/12} })
	m, _ := selectOf(t, text(csv), regress.Spec{Formula: "y ~ date", By: []string{"shop"}}, regress.Candidates{})
	var out strings.Builder
	must(m.PredictCSV(t.Context(), &out, must(m.Ahead(2))(t), regress.PredictOptions{}))(t)
	if want := "shop,date,prediction\na,2011-01-01,7\na,2011-02-01,7\nb,2010-11-01,8\nb,2010-12-01,8\n"; out.String() != want {
		t.Errorf("got:\n%s", &out)
	}
}

func TestBadForecasts(t *testing.T) {
	csv := csvOf("date,x,g,y", 30, func(i int) []any { return []any{monthOf(i), i * i % 7, fmt.Sprint("g", i%2), growing(i)} })
	for message, spec := range map[string]regress.Spec{
		"level, damped or drift":      {Trend: "steep"},
		"none alone":                  {Seasons: []regress.Season{regress.NoSeasons, regress.Yearly}},
		"cannot show a weekly season": {Formula: "y ~ date", Seasons: []regress.Season{regress.Weekly}},
		"as a term of its own":        {Formula: "y ~ g", Trend: regress.LevelTrend},
		"holds numbers":               {Formula: "y ~ x", Seasons: []regress.Season{regress.Yearly}},
		"need an intercept":           {Formula: "y ~ 0 + date", Trend: regress.LevelTrend},
		"does not go with a forecast": {Trend: regress.LevelTrend, Family: regress.Poisson},
	} {
		_, err := regress.Fit(t.Context(), text(csv), spec)
		fails(t, err, message)
	}
	_, err := fit(t, "y ~ date + x", csv).Ahead(3)
	fails(t, err, "a date alone")
	_, err = fit(t, "y ~ date", csv).Ahead(0)
	fails(t, err, "from 1 to")
	_, err = fit(t, "y ~ date", csv).Ahead(100_000)
	fails(t, err, "9999")
}
