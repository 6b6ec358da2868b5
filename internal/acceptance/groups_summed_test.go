package acceptance

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// site is a row of a table of many groups.
type site struct {
	group      string
	x, z, w, y float64
}

// newSites returns shuffled rows. The first groups each have their own trouble, and the rest are plain but for some gaps.
func newSites(groups int) (rows []site) {
	random := rand.New(rand.NewPCG(uint64(groups), 7))
	troubles := []func(r int, s *site){
		func(_ int, s *site) { s.x += 1e9 },
		func(_ int, s *site) { s.y += 1e12 },
		func(_ int, s *site) { s.x += 1e15 },
		func(_ int, s *site) { s.z = s.x + s.z/1e2 },
		func(_ int, s *site) { s.z = s.x + s.z/1e7 },
		func(_ int, s *site) { s.z = s.x / 3 },
		func(_ int, s *site) { s.z = 0.1 },
		func(_ int, s *site) { s.y = 40 + s.x - s.z },
		func(_ int, s *site) { s.y = 40 + s.x - s.z + s.y/1e5 },
		func(_ int, s *site) { s.y = 0.3 },
		func(_ int, s *site) { s.x *= 1e170 },
		func(_ int, s *site) { s.y = math.NaN() },
		func(_ int, s *site) { s.w = 0 },
		func(r int, s *site) { s.y *= float64(min(r, 1)) },
		func(r int, s *site) { s.x += 1e6 * float64(1-min(r, 1)) },
		func(r int, s *site) { // a slope is just 0
			s.x, s.z = float64(r%2), float64(r/2%2)
			s.y = float64(1+r/4%2) + s.x
		},
	}
	for g := range groups {
		size := 8 + g%40
		switch {
		case g < len(troubles):
			size = 32
		case g < 25:
			size = []int{1, 3, 4, 127, 128, 129, 257, 513, 3000}[g-len(troubles)]
		}
		for r := range size {
			s := site{group: fmt.Sprint(g), x: random.NormFloat64(), z: 4 * random.Float64(), w: float64(1 + random.IntN(3))}
			s.y = 40 + float64(g%3)*s.x + s.z + random.NormFloat64()
			switch gap := random.IntN(60); {
			case g < len(troubles):
				troubles[g](r, &s)
			case gap == 0:
				s.x = math.NaN()
			case gap == 1:
				s.z, s.w = math.NaN(), math.NaN()
			case gap == 2:
				s.group = ""
			case gap == 3 && g%2 == 0:
				s.w = 0
			}
			rows = append(rows, s)
		}
	}
	random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return rows
}

func sitesCSV(rows []site) string {
	var csv strings.Builder
	csv.WriteString("g,x,z,w,y\n")
	for _, s := range rows {
		fmt.Fprintf(&csv, "%s,%v,%v,%v,%v\n", s.group, s.x, s.z, s.w, s.y)
	}
	return strings.ReplaceAll(csv.String(), "NaN", "")
}

// sameSummaries compares groups whose models were forgotten with those whose models were kept, and so were fitted from their rows.
func sameSummaries(t *testing.T, csv, where string, spec regress.Spec) {
	t.Helper()
	spec.By = []string{"g"}
	source := func() table.Source { return text(csv).With(table.Options{Where: where}) }
	got := must(regress.SummariseGroups(t.Context(), source(), spec))(t)
	want := fitSpec(t, source(), spec).GroupSummary()
	for _, g := range want.Groups {
		if g.Fit != nil && len(want.Groups) > 100 {
			g.Fit.Intervals = nil
		}
	}
	numbers := func(s summary.Groups) (numbers []float64, rest []json.Token) {
		decoder := json.NewDecoder(strings.NewReader(groupJSON(t, s)))
		for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
			if number, ok := token.(float64); ok {
				numbers = append(numbers, number)
			} else {
				rest = append(rest, token)
			}
		}
		return numbers, rest
	}
	gotNumbers, gotRest := numbers(got)
	wantNumbers, wantRest := numbers(want)
	if !slices.Equal(gotRest, wantRest) || len(gotNumbers) != len(wantNumbers) {
		t.Fatalf("got\n%s\n%q\nwant\n%s\n%q", got, got.Warnings, want, want.Warnings)
	}
	for i, number := range wantNumbers {
		tolerance := 1e-10 * max(1, -math.Log(math.Abs(number)+1e-300)) // a far tail magnifies the error of its statistic
		near(t, "a number", tolerance, gotNumbers[i:i+1], number)
	}
}

func TestSummedGroupsAreThoseOfTheirRows(t *testing.T) {
	csv := sitesCSV(newSites(140))
	for _, spec := range []regress.Spec{
		{Formula: "y ~ x + z"},
		{Formula: "y ~ x + z", Weights: "w"},
		{Formula: "y ~ x + z", Sigma: "z"},
		{Formula: "y ~ 0 + x + z"},
		{Formula: "y ~ 1"},
		{Formula: "log(y) ~ x + sqrt(z)"},
		{Formula: "y ~ poly(x, 2) * z + offset(w)"},
		{Formula: "y ~ ifelse(z > 1, x, 0) + z"},
	} {
		for _, where := range []string{"", "w != 2 & g != 30"} {
			t.Run(spec.Formula+" "+where, func(t *testing.T) { sameSummaries(t, csv, where, spec) })
		}
	}
}

func TestSummedGroupsHaveTenDigits(t *testing.T) {
	rows := newSites(140)
	spec := regress.Spec{Formula: "y ~ x + z", Weights: "w", By: []string{"g"}}
	for _, g := range must(regress.SummariseGroups(t.Context(), text(sitesCSV(rows)), spec))(t).Groups {
		if g.Fit == nil || g.Fit.Rank < 3 || g.Fit.SSE == 0 {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(rows), func(s site) bool { return s.group != g.Levels[0] || math.IsNaN(s.x+s.z) })
		want := exactFit(len(own), func(i int) (float64, []*big.Float) {
			return own[i].w, []*big.Float{wide(1), wide(own[i].x), wide(own[i].z), wide(own[i].y)}
		})
		for j, c := range g.Fit.Coefficients {
			near(t, g.Levels[0]+" "+c.Term, 1e-10, values(c.Estimate), want[j])
		}
	}
}

func TestSummingGivesWayToTheRows(t *testing.T) {
	spec := regress.Spec{Formula: "y ~ x + z", Checks: regress.NoChecks}
	for _, groups := range []int{100, 101} {
		sameSummaries(t, sitesCSV(newSites(groups)), "", spec)
	}
	rows := newSites(120)
	rows[len(rows)/2] = site{"50", math.Inf(1), 1, 1, 1} // which fails its group alone
	sameSummaries(t, sitesCSV(rows), "", spec)

	// Names of every length, and numbers among them.
	rows = newSites(120)
	for r, s := range rows {
		if g, err := strconv.Atoi(s.group); err == nil {
			rows[r].group = strings.Repeat("n", g%20) + s.group
		}
	}
	sameSummaries(t, sitesCSV(rows), "", spec)
	spec.By = []string{"g"}
	if got := must(regress.SummariseGroups(t.Context(), text(sitesCSV(rows)), spec))(t); len(got.Groups) != 120 {
		t.Errorf("there are %d groups", len(got.Groups))
	}

	// The groups seem few for a long time.
	sameSummaries(t, sitesCSV(append(slices.Repeat(newSites(30), 20), newSites(120)...)), "", spec)
}

func TestSummedGroupsOfManyColumns(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, predictors := range []int{30, 31} {
		csv := []byte("g")
		for j := range predictors {
			csv = fmt.Appendf(csv, ",x%d", j)
		}
		csv = append(csv, ",y"...)
		for r := range 101 * 50 {
			csv = fmt.Appendf(csv, "\n%d", r%101)
			for range predictors + 1 {
				csv = fmt.Appendf(csv, ",%d", random.IntN(1000))
			}
		}
		spec := regress.Spec{Formula: "y ~ .", By: []string{"g"}}
		got, want := must(regress.SummariseGroups(t.Context(), text(string(csv)), spec))(t), fitSpec(t, text(string(csv)), spec).GroupSummary()
		for k, g := range got.Groups {
			near(t, "SSE", 1e-10, values(g.Fit.SSE), want.Groups[k].Fit.SSE)
		}
	}
}

func TestSummedGroupsDependOnNoThreads(t *testing.T) {
	csv := sitesCSV(newSites(2000)) // of several pieces
	spec := regress.Spec{Formula: "y ~ x + z", Weights: "w", By: []string{"g"}}
	want := groupJSON(t, must(regress.SummariseGroups(t.Context(), text(csv), spec))(t))
	spec.Threads = 1
	if groupJSON(t, must(regress.SummariseGroups(t.Context(), text(csv), spec))(t)) != want {
		t.Error("the summaries change on one thread")
	}
}
