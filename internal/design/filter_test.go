package design

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// blockOf returns a block of x, g and w. An empty cell is missing.
func blockOf(x []float64, g []string, w []float64) *read.Block {
	cells := make([][]byte, len(g))
	for r, cell := range g {
		if cell != "" {
			cells[r] = []byte(cell)
		}
	}
	return &read.Block{Rows: len(x), First: 100, Columns: []read.Column{{Numbers: x}, {Cells: cells}, {Numbers: w}}}
}

func weightedRules() Rules {
	return Rules{Inputs: []Input{{Name: "x", Kind: table.Number}, {Name: "g", Kind: table.Text}}}.WithWeights("w")
}

func TestAFilterKeepsCompleteRowsThatHaveWeight(t *testing.T) {
	nan := math.NaN()
	filter := NewFilter(weightedRules())
	v, err := filter.Apply(blockOf(
		[]float64{1, nan, 30, nan, -5, 6, 7},
		[]string{"b", "c", "d", "", "e", "a", "b"},
		[]float64{2, 1, 0, 1, nan, 3, 4},
	))
	check(t, err)
	if !slices.Equal(v.Numbers[0], []float64{1, 6, 7}) || !slices.Equal(v.Weights, []float64{2, 3, 4}) {
		t.Errorf("got the numbers %v and the weights %v", v.Numbers[0], v.Weights)
	}
	if !slices.Equal(v.Levels[1], []int32{0, 1, 0}) || !slices.Equal(v.Dictionaries[1].Levels, []string{"b", "a"}) {
		t.Errorf("got the levels %v of %v", v.Levels[1], v.Dictionaries[1].Levels)
	}
	if v.Extents[0] != (Extent{1, 7}) || v.Index(1) != 105 {
		t.Errorf("got the extent %v, and the second row at %d", v.Extents[0], v.Index(1))
	}

	var picked Values
	picked.Pick(v, []int32{2})
	if picked.N != 1 || picked.Numbers[0][0] != 7 || picked.Weight(0) != 4 || picked.Index(0) != 106 {
		t.Errorf("picking the last row gives %+v", picked)
	}

	v, err = filter.Apply(blockOf([]float64{8, 9}, []string{"a", "f"}, []float64{1, 1}))
	check(t, err)
	if !slices.Equal(v.Levels[1], []int32{1, 2}) {
		t.Errorf("the next block has the levels %v", v.Levels[1])
	}

	total := NewLosses(3)
	total.Take(&filter.Losses)
	want := Losses{Rows: 3, ByInput: []int64{2, 1, 1}, Markers: make([]string, 3), ZeroWeights: 1, Lacking: make([]int64, 3)}
	if !reflect.DeepEqual(total, want) || !reflect.DeepEqual(filter.Losses, NewLosses(3)) {
		t.Errorf("took %+v and left %+v; want %+v and nothing", total, filter.Losses, want)
	}
}

func TestAFilterFindsTheCellThatItCannotUse(t *testing.T) {
	rules := weightedRules()
	rules.Known = []*Dictionary{nil, NewDictionary("a"), nil}
	block := blockOf([]float64{math.NaN(), 1, math.Inf(1)}, []string{"a", "a", "b"}, []float64{1, 1, -2})
	f := NewFilter(rules)
	f.values.N, f.values.Chosen = 2, everyRow[:3]
	f.values.Kept = []int32{1, 2}
	takes := []func(int, *read.Column) (int, error){f.takeNumbers, f.takeLevels, f.takeNumbers}
	for i, want := range []string{"infinite", `never seen the level "b"`, "the weight -2 is negative"} {
		if row, err := takes[i](i, &block.Columns[i]); row != 1 || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v on row %d, want %s on row 1", err, row, want)
		}
	}
}

func TestAnUnknownLevelMayBeMissing(t *testing.T) {
	rules := weightedRules()
	rules.Known = []*Dictionary{nil, NewDictionary("a", "é"), nil}
	rules.SkipUnknown, rules.FoldCase = true, true
	filter := NewFilter(rules)
	v, err := filter.Apply(blockOf([]float64{1, 2, 3}, []string{"E\u0301", "b", "A"}, []float64{1, 1, 1}))
	check(t, err)
	if !slices.Equal(v.Levels[1], []int32{1, 0}) || filter.Losses.Rows != 1 {
		t.Errorf("got the levels %v, and %d rows lost", v.Levels[1], filter.Losses.Rows)
	}
}

func TestRulesHoldEachInputAndRoleOnce(t *testing.T) {
	first, second := designOf(t, "y ~ x + g"), designOf(t, "y ~ z + x + C(x)")
	first.Weights = "w"
	roles := Roles{Fold: Input{Name: "g", Kind: table.Text}, Clusters: [2]Input{{Name: "k", Kind: table.Text}}}
	rules := RulesFor([]*Design{first, second}, roles)
	want := []Input{
		{Name: "x", Kind: table.Number}, {Name: "g", Kind: table.Text}, {Name: "y", Kind: table.Number}, {Name: "z", Kind: table.Number},
		{Name: "x", Kind: table.Code}, {Name: "k", Kind: table.Text}, {Name: "w", Kind: table.Number},
	}
	if !slices.Equal(rules.Inputs, want) {
		t.Errorf("got %v, want %v", rules.Inputs, want)
	}
	got := Positions([]Input{rules.Roles.Weights, rules.Roles.Fold, rules.Roles.Clusters[0], rules.Roles.Clock}, rules.Inputs)
	if !rules.Weighted() || !slices.Equal(got, []int{6, 1, 5, -1}) {
		t.Errorf("the roles are at %v", got)
	}
}

func TestACodeFindsTheOnlyLevelOfItsValue(t *testing.T) {
	d := NewDictionary("007", "1.1", "1.10")
	for level, want := range map[string]int32{"7": 0, "1.10": 2, "1.100": -1, "8": -1, "seven": -1} {
		if id, found := d.Match(level, table.Code); found != (want >= 0) || found && id != want {
			t.Errorf("%s: got %d and %t, want %d", level, id, found, want)
		}
	}
	if _, found := d.Match("7", table.Text); found {
		t.Error("the text 7 finds the level 007")
	}
}

func TestLevelsSortByValueOnlyIfAllAreNumbers(t *testing.T) {
	for levels, want := range map[string]string{"10 9 -1 1.10 1.1": "-1 1.1 1.10 9 10", "10 9 b B": "10 9 B b"} {
		if got := NewDictionary(strings.Fields(levels)...).Sorted(); strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}
