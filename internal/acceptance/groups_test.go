package acceptance

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// shop is a line of a table of shops, and its group.
type shop struct{ store, line string }

type shops []shop

const shopHeader = "store,day,x,z,colour,w,till,y"

// newShops returns shuffled rows, so many for each store. Stores differ in their ranges, their colours and their gaps.
func newShops(seed uint64, sizes map[string]int) (rows shops) {
	random := rand.New(rand.NewPCG(seed, 15))
	for k, store := range slices.Sorted(maps.Keys(sizes)) {
		for range sizes[store] {
			x, z := float64(10*k)+5*random.Float64(), random.NormFloat64()
			colour := random.IntN(2 + k%2)
			y := 80 + float64(k%3)*x + z*z + float64(colour) + random.NormFloat64()
			zText := fmt.Sprintf("%.3f", z)
			if k%2 == 0 && random.IntN(12) == 0 {
				zText = ""
			}
			day := time.Date(2020, 1, 1+random.IntN(900), 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
			line := fmt.Sprintf("%s,%s,%.3f,%s,c%d,%d,t%d,%.3f", store, day, x, zText, colour+k%2, 1+random.IntN(3), random.IntN(9), y)
			rows = append(rows, shop{store, line})
		}
	}
	random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return rows
}

func (s shops) of(store string) shops {
	return slices.DeleteFunc(slices.Clone(s), func(row shop) bool { return row.store != store })
}

func (s shops) csv() string {
	lines := []string{shopHeader}
	for _, row := range s {
		lines = append(lines, row.line)
	}
	return strings.Join(lines, "\n") + "\n"
}

func (s shops) source(where string) table.Source {
	return table.Reader("shops.csv", strings.NewReader(s.csv())).With(table.Options{Where: where})
}

var threeShops = map[string]int{"10": 200, "9": 700, "200": 45}

func groupJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// withoutLines leaves out what names lines of a file, which differ between a group's own file and the whole.
func withoutLines(s summary.Fit) summary.Fit {
	s.Checks, s.Warnings = nil, nil
	return s
}

func groupCases() map[string]regress.Spec {
	return map[string]regress.Spec{
		"levels":       {Formula: "y ~ x * colour + z"},
		"dot":          {Formula: "y ~ . - day - till"},
		"weights":      {Formula: "y ~ x + z", Weights: "w", StdErrors: "hc3"},
		"in one pass":  {Formula: "y ~ poly(x, 3) * z + offset(w)", Weights: "w", Checks: regress.NoChecks},
		"dependent":    {Formula: "y ~ x + I(x / 3) + I(z > 0) + I(x + z / 1e9)", Checks: regress.NoChecks},
		"clusters":     {Formula: "y ~ x + z", StdErrors: "cluster:till"},
		"knots":        {Formula: "log(y) ~ spline(x, 4) + z", Folds: 5, Seed: 3},
		"centres":      {Formula: "y ~ center(x) + scale(z) + cut(x, 3)"},
		"lags":         {Formula: "y ~ x + lag(z, 2) + lag(y, 1, by=colour)"},
		"medians":      {Formula: "y ~ x + z + colour", Missing: regress.FillMissing, Folds: 4},
		"lasso":        {Formula: "y ~ x + z + colour", Lasso: regress.Auto()},
		"fold column":  {Formula: "y ~ x + z", FoldColumn: "till"},
		"time ordered": {Formula: "y ~ x + z", TimeOrdered: true, Folds: 3},
		"descent":      {Formula: "y ~ x + z", Solver: regress.Adam},
		"net":          {Formula: "y ~ x + z", Hidden: []int{3}, Descent: regress.Descent{Epochs: new(5)}},
	}
}

func TestEachGroupIsAFitOfItsOwnRows(t *testing.T) {
	rows, test := newShops(1, threeShops), newShops(2, threeShops)
	for name, spec := range groupCases() {
		for _, where := range []string{"", `till != "t1"`, `colour != "c3" & lag(w, 1) < 3`} {
			t.Run(name+" "+where, func(t *testing.T) {
				grouped := spec
				grouped.By, grouped.Test = []string{"store"}, test.source(where)
				m := saveAndLoad(t, fitSpec(t, rows.source(where), grouped))
				options := regress.PredictOptions{Interval: regress.PredictionInterval, Residuals: true, SkipUnseen: true}
				all, err := m.Predict(t.Context(), test.source(""), options)
				if err != nil {
					t.Fatal(err)
				}
				for k, store := range []string{"9", "10", "200"} {
					g, alone := m.Groups()[k], spec
					alone.Formula = strings.Replace(spec.Formula, ". -", ". - store -", 1)
					alone.Test = test.of(store).source(where)
					want := fitSpec(t, rows.of(store).source(where), alone)
					if g.Levels[0] != store || g.Err != nil {
						t.Fatalf("group %d is %v, with the error %v", k, g.Levels, g.Err)
					}
					expected := withoutLines(want.Summary())
					expected.Formula = spec.Formula
					if got, want := groupJSON(t, withoutLines(g.Model.Summary())), groupJSON(t, expected); got != want {
						t.Errorf("store %s has\n%s, want\n%s", store, got, want)
					}
					checkRouted(t, all, test, store, want, options)
				}
			})
		}
	}
}

func saveAndLoad(t *testing.T, m *regress.Model) *regress.Model {
	t.Helper()
	loaded, err := regress.Read(strings.NewReader(groupJSON(t, m)))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := loaded.String(), m.String(); got != want {
		t.Errorf("the loaded model prints\n%s\nwant\n%s", got, want)
	}
	return loaded
}

// checkRouted compares the predictions of one store's rows, among all, with those of a model of its own.
func checkRouted(t *testing.T, all *regress.Predictions, rows shops, store string, alone *regress.Model, options regress.PredictOptions) {
	t.Helper()
	want, err := alone.Predict(t.Context(), rows.of(store).source(""), options)
	if err != nil {
		t.Fatal(err)
	}
	own := 0
	for r, row := range rows {
		if row.store != store {
			continue
		}
		got := fmt.Sprint(all.Values[r], all.Low[r], all.High[r], all.Residuals[r])
		if want := fmt.Sprint(want.Values[own], want.Low[own], want.High[own], want.Residuals[own]); got != want {
			t.Fatalf("row %d has %s, want %s", r, got, want)
		}
		own++
	}
}

func TestGroupsDependOnNeitherMemoryNorThreads(t *testing.T) {
	rows := newShops(3, map[string]int{"a": 40_000, "b": 900, "c": 513, "d": 512})
	spec := regress.Spec{Formula: "y ~ x + z + colour", By: []string{"store", "w"}, Folds: 3, Checks: regress.AllChecks}
	want := groupJSON(t, fitSpec(t, rows.source(""), spec))
	spec.Descent.Memory, spec.Threads = 1, 1
	m := fitSpec(t, rows.source(""), spec)
	if groupJSON(t, m) != want {
		t.Error("the model changes when its rows go through a temporary file")
	}

	// The rows fill more than one sheet of results.
	predictions, err := m.Predict(t.Context(), rows.source(`till != "t0"`), regress.PredictOptions{})
	if err != nil {
		t.Fatal(err)
	}
	predictor, err := m.Predictor("x", "z", "colour", "w", "store")
	if err != nil {
		t.Fatal(err)
	}
	chosen := slices.DeleteFunc(rows, func(row shop) bool { return strings.Contains(row.line, ",t0,") })
	if len(predictions.Values) != len(chosen) {
		t.Fatalf("%d predictions for %d rows", len(predictions.Values), len(chosen))
	}
	for r, row := range chosen {
		cells := strings.Split(row.line, ",")
		x, _ := strconv.ParseFloat(cells[2], 64)
		z, _ := strconv.ParseFloat(cmp.Or(cells[3], "NaN"), 64)
		want, err := predictor.Predict([]float64{x, z}, cells[4], cells[5], cells[0])
		if got := predictions.Values[r]; err != nil || math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-12*want {
			t.Fatalf("row %d has %v, want %v (%v)", r, got, want, err)
		}
	}
}

func TestABadGroupStopsNoOtherAndNamesItsLine(t *testing.T) {
	folder := t.TempDir()
	files := map[string]string{
		"a.csv": "g,x,y\nA,1,2\nB,1,2\nA,2,3\n,5,5\n",
		"b.csv": "g,x,y\nA,3,5\n\n\"C\nD\",1,1\nB,2,0\nA,4,9\n",
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	source := table.File(filepath.Join(folder, "a.csv"), filepath.Join(folder, "b.csv"))
	m := fitSpec(t, source, regress.Spec{Formula: "log(y) ~ x", By: []string{"g"}, Test: source})
	fault, ok := errors.AsType[*table.Error](m.Groups()[1].Err)
	if !ok || filepath.Base(fault.Source) != "b.csv" || fault.Line != 6 || fault.Row != 3 {
		t.Errorf("group B has the error %#v, want one at line 6 and row 3 of b.csv", m.Groups()[1].Err)
	}
	if s := m.Summary(); s.Rows != 5 || s.RowsDropped != 1 {
		t.Errorf("%d rows, and %d dropped; want 5 and 1", s.Rows, s.RowsDropped)
	}

	m = saveAndLoad(t, m)
	for cell, cause := range map[string]error{"B": regress.ErrGroupFailed, "E": table.ErrNewLevel} {
		fresh := table.Columns(table.Strings("g", []string{"A", cell, ""}), table.Numbers("x", []float64{1, 1, 1}))
		if _, err := m.Predict(t.Context(), fresh, regress.PredictOptions{}); !errors.Is(err, cause) || !strings.Contains(err.Error(), "row 2") {
			t.Errorf("a row of %s gives %v", cell, err)
		}
		p, err := m.Predict(t.Context(), fresh, regress.PredictOptions{SkipUnseen: true})
		if err != nil || math.IsNaN(p.Values[0]) || !math.IsNaN(p.Values[1]) || !math.IsNaN(p.Values[2]) || len(p.Warnings) != 2 {
			t.Errorf("skipping %s gives %v, %v", cell, p, err)
		}
		if _, err := m.Group(cell); !errors.Is(err, cause) {
			t.Errorf("the group %s gives %v", cell, err)
		}
	}
}

func TestAConditionLeavesGroupsOut(t *testing.T) {
	rows := newShops(4, map[string]int{"male": 30, "female": 30, "child": 30})
	spec := regress.Spec{Formula: "y ~ x", By: []string{"store"}}
	m := fitSpec(t, rows.source(`store != "male"`), spec)
	if s := m.GroupSummary(); len(s.Groups) != 2 || s.RowsExcluded != 30 || len(s.Warnings) != 0 {
		t.Errorf("got %s", m)
	}
	if score, err := m.Score(t.Context(), rows.source(`store == "child"`), regress.ScoreOptions{}); err != nil || score.Rows != 30 {
		t.Errorf("got %v, %v; want a score of 30 rows", score, err)
	}
	for where, want := range map[string]string{`store == "chlid"`: `did you mean "child"`, "x < 0": "none of its 90 rows"} {
		if _, err := regress.Fit(t.Context(), rows.source(where), spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", where, err, want)
		}
	}
}

func sameGroups(t *testing.T, got, want *regress.Model) {
	t.Helper()
	same := func(a, b regress.Group) bool {
		near := func(x, y float64) bool { return math.Abs(x-y) <= 1e-10*math.Abs(y) }
		return slices.Equal(a.Levels, b.Levels) && a.Model.Summary().Rows == b.Model.Summary().Rows &&
			slices.EqualFunc(a.Model.Coefficients(), b.Model.Coefficients(), near)
	}
	if !slices.EqualFunc(got.Groups(), want.Groups(), same) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestGroupsTakeMoreRowsAndComeInPieces(t *testing.T) {
	early, late := newShops(5, map[string]int{"b": 50, "c": 40, "d": 30}), newShops(6, map[string]int{"a": 40, "b": 60, "c": 1, "e": 40})
	const where = `till != "t1" & store != "e"`
	for _, ridge := range []regress.Penalty{{}, regress.Lambda(2)} {
		spec := regress.Spec{Formula: "y ~ poly(x, 2) + z + colour", Weights: "w", By: []string{"store"}, Ridge: ridge}
		want := fitSpec(t, slices.Concat(early, late).source(where), spec)
		updated, err := saveAndLoad(t, fitSpec(t, early.source(where), spec)).Update(t.Context(), late.source(""), regress.UpdateOptions{})
		if err != nil {
			t.Fatal(err)
		}
		sameGroups(t, updated, want)

		plan, err := regress.NewPlan(t.Context(), early.source(where), spec)
		if err != nil {
			t.Fatal(err)
		}
		var shards []*regress.Shard
		for _, piece := range []shops{early, late} {
			shard, err := plan.Shard(t.Context(), piece.source(""), regress.ShardOptions{})
			if err != nil {
				t.Fatal(err)
			}
			if shard, err = regress.ReadShard(strings.NewReader(groupJSON(t, shard))); err != nil {
				t.Fatal(err)
			}
			shards = append(shards, shard)
		}
		if _, err := plan.Merge(shards[0], shards[0]); !errors.Is(err, regress.ErrTwice) {
			t.Errorf("a piece given twice gives %v", err)
		}
		total, err := plan.Merge(shards...)
		if err != nil {
			t.Fatal(err)
		}
		merged, err := total.Solve(t.Context(), 0)
		if err != nil || total.Rows() != want.Summary().Rows {
			t.Fatalf("%d rows, want %d; %v", total.Rows(), want.Summary().Rows, err)
		}
		sameGroups(t, merged, want)
	}
}

func TestEachGroupSelectsForItself(t *testing.T) {
	rows, test := newShops(7, threeShops), newShops(8, threeShops)
	for _, formulas := range [][]string{{"y ~ x + z"}, {"y ~ x", "y ~ x + poly(z, 1..2)", "y ~ colour + center(x)"}} {
		candidates := regress.Candidates{Formulas: formulas}
		m, all, err := regress.Select(t.Context(), rows.source(""), regress.Spec{By: []string{"store"}, Test: test.source("")}, candidates)
		if err != nil {
			t.Fatal(err)
		}
		options := regress.PredictOptions{Interval: regress.PredictionInterval, Residuals: true}
		predictions, err := saveAndLoad(t, m).Predict(t.Context(), test.source(""), options)
		if err != nil {
			t.Fatal(err)
		}
		for _, g := range all.Groups.Groups {
			store := g.Levels[0]
			best, want, err := regress.Select(t.Context(), rows.of(store).source(""), regress.Spec{Test: test.of(store).source("")}, candidates)
			if err != nil {
				t.Fatal(err)
			}
			got := summary.Selection{Candidates: g.Candidates, Best: withoutLines(*g.Fit), Folds: g.Folds}
			want.Best = withoutLines(want.Best)
			if got, want := groupJSON(t, got), groupJSON(t, want); got != want {
				t.Errorf("store %s has\n%s, want\n%s", store, got, want)
			}
			checkRouted(t, predictions, test, store, best, options)
		}
	}
}

func TestManyGroupsHaveAShortSummaryAndNoChecksUnlessAsked(t *testing.T) {
	for _, c := range []struct {
		groups  int
		checks  regress.Checks
		checked bool
	}{{100, regress.CheapChecks, true}, {101, regress.CheapChecks, false}, {101, regress.AllChecks, true}} {
		sizes := map[string]int{}
		for k := range c.groups {
			sizes[strconv.Itoa(k)] = 20
		}
		rows := newShops(9, sizes)
		m := fitSpec(t, rows.source(""), regress.Spec{Formula: "y ~ x + z", By: []string{"store"}, Checks: c.checks})
		own, err := m.Group("7")
		if err != nil {
			t.Fatal(err)
		}
		alone := fitSpec(t, rows.of("7").source(""), regress.Spec{Formula: "y ~ x + z"})
		if checked := own.Summary().Checks != nil; checked != c.checked || !slices.Equal(own.Coefficients(), alone.Coefficients()) {
			t.Errorf("%+v: checked is %v, and the coefficients are %v, want %v", c, checked, own.Coefficients(), alone.Coefficients())
		}
		if lines := strings.Count(m.String(), "\n"); lines > 24 {
			t.Errorf("the summary has %d lines:\n%s", lines, m)
		}
	}
}

func TestGroupsRefuseBeforeReading(t *testing.T) {
	for _, spec := range []regress.Spec{
		{By: []string{""}},
		{By: []string{"g"}, FoldColumn: "g"},
		{By: []string{"g"}, StdErrors: "cluster:g"},
		{By: []string{"g"}, Solver: regress.GD, Descent: regress.Descent{Trace: new(bytes.Buffer)}},
	} {
		if _, err := regress.Fit(t.Context(), table.File("absent.csv"), spec); !errors.Is(err, regress.ErrOption) {
			t.Errorf("%+v gives %v", spec, err)
		}
	}
}

func TestEveryKindFitsGroups(t *testing.T) {
	eachKind(t, func(t *testing.T, spec regress.Spec, _ float64) {
		header, body, _ := strings.Cut(mixed(240, 4), "\n")
		halves := []string{header + "\n", header + "\n"}
		both := "half," + header + "\n"
		for r, line := range slices.Collect(strings.Lines(body)) {
			halves[r%2] += line
			both += fmt.Sprint(r%2, ",", line)
		}
		grouped := spec
		grouped.By = []string{"half"}
		m := saveAndLoad(t, fitSpec(t, text(both), grouped))
		all := must(m.Predict(t.Context(), text(both), regress.PredictOptions{}))(t).Values
		for half, rows := range halves {
			for r, want := range must(fitSpec(t, text(rows), spec).Predict(t.Context(), text(rows), regress.PredictOptions{}))(t).Values {
				if got := all[2*r+half]; cmp.Compare(got, want) != 0 {
					t.Fatalf("row %d of half %d has %v, want %v", r, half, got, want)
				}
			}
		}
	})
}

func TestAGroupThatLacksTheBaselineIsNamed(t *testing.T) {
	rows := text("site,arm,y\nN,a,1\nN,a,2\nN,b,4\nN,b,6\nN,c,7\nN,c,9\nS,b,3\nS,b,5\nS,c,8\nS,c,7\n")
	m := fitSpec(t, rows, regress.Spec{Formula: "y ~ arm", By: []string{"site"}})
	named := func(warning string) bool {
		return strings.Contains(warning, "S") && strings.Contains(warning, "measured from arm[b]")
	}
	if warnings := m.Summary().Warnings; !slices.ContainsFunc(warnings, named) {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestAFailureOfEveryGroupNamesTheFirst(t *testing.T) {
	rows := text("site,x,y\nN,1,no\nN,2,no\nS,1,yes\nS,2,yes\n")
	_, err := regress.Fit(t.Context(), rows, regress.Spec{Formula: "y ~ x", By: []string{"site"}})
	fails(t, err, "every group", "N", `"no"`)
}

// Short groups of plain numbers are summed in memory that each lends to the next.
func TestShortGroupsAreFitsOfTheirOwnRows(t *testing.T) {
	rows := newShops(3, map[string]int{"a": 20, "b": 128, "c": 129, "d": 512, "e": 30})
	for _, spec := range []regress.Spec{
		{Formula: "y ~ x + z", StdErrors: "hc3"},
		{Formula: "y ~ x + z", Loss: regress.MM},
		{Formula: "y ~ x + z", Loss: regress.Huber},
		{Formula: "I(y^2) ~ x + z", Family: regress.Gamma},
		{Formula: "y ~ a + b*x + exp(c*z/9)", Params: regress.Params("a", "b", "c")},
	} {
		spec.Checks = regress.NoChecks
		spec.By = []string{"store"}
		spec.Threads = 1
		kept := fitSpec(t, rows.source(""), spec)
		forgotten := must(regress.SummariseGroups(t.Context(), rows.source(""), spec))(t)
		spec.By = nil
		for k, group := range kept.Groups() {
			alone := fitSpec(t, rows.of(group.Levels[0]).source(""), spec)
			want := alone.Summary().CoefficientTable().String()
			if got := forgotten.Groups[k].Fit.CoefficientTable().String(); got != want {
				t.Errorf("%+v: group %s has\n%s\nand alone\n%s", spec, group.Levels, got, want)
			}
			options := regress.PredictOptions{Interval: regress.PredictionInterval}
			near(t, "the limits", 0, must(group.Model.Predict(t.Context(), rows.source(""), options))(t).Low,
				must(alone.Predict(t.Context(), rows.source(""), options))(t).Low...)
		}
	}
}

func TestTheTableOfGroupsLeavesOutWhatIsUndetermined(t *testing.T) {
	csv := "g,x,y\n"
	for g := range 5 {
		for r := range 6 {
			csv += fmt.Sprintf("%d,%d,%d\n", g, 1+r*min(g, 1), 7*r+r%2) // the first group has only one x
		}
	}
	m := fitSpec(t, text(csv), regress.Spec{Formula: "y ~ a + b*x", Params: regress.Params("a", "b"), By: []string{"g"}})
	got := m.GroupSummary().Table()
	if open, known := got.Rows[1], got.Rows[2]; open[2] != "–" || open[3] != "–" || known[3] != "7.086" {
		t.Errorf("got\n%s", got)
	}
}
