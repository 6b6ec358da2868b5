package numtest

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/table"
)

// Model is a formula on a table, with its frames and its levels settled.
type Model struct {
	Table  Table
	Layout *design.Layout
	Rules  design.Rules
}

// NewModel returns the model of a formula. The weights are the name of a column, or empty.
func NewModel(t testing.TB, data Table, formula, weights string) Model {
	t.Helper()
	recipe := design.Recipe{Formula: formula, Weights: weights}
	for _, name := range slices.Sorted(maps.Keys(data.Numbers)) {
		recipe.Columns = append(recipe.Columns, design.Input{Name: name, Kind: table.Number})
	}
	for _, name := range slices.Sorted(maps.Keys(data.Levels)) {
		recipe.Columns = append(recipe.Columns, design.Input{Name: name, Kind: table.Text})
	}
	d, err := design.New(recipe)
	Must(t, err)

	m := Model{Table: data, Rules: design.RulesFor([]*design.Design{d}, design.Roles{})}
	extents := design.NoExtents(len(m.Rules.Inputs))
	for i, input := range m.Rules.Inputs {
		if column := data.Numbers[input.Name]; column != nil {
			extents[i] = design.Extent{Low: slices.Min(column), High: slices.Max(column)}
		}
	}
	Must(t, design.NewLearner(m.Sample(), extents).Learn(d))

	var levels [][]string
	for _, category := range d.Categories {
		input := category.Input
		sorted := slices.Sorted(slices.Values(data.Levels[d.Inputs[input].Name]))
		levels = append(levels, slices.Compact(sorted))
	}
	m.Layout, err = d.Layout(levels)
	Must(t, err)
	m.Rules = m.Rules.Knowing(m.Layout)
	return m
}

// Where returns the same model on some of the rows.
func (m Model) Where(keep func(row int) bool) Model {
	m.Table = m.Table.where(keep)
	return m
}

// Sample returns all the rows.
func (m Model) Sample() *design.Sample {
	var numbers [][]float64
	var levels [][]string
	for _, input := range m.Rules.Inputs {
		numbers = append(numbers, m.Table.Numbers[input.Name])
		levels = append(levels, m.Table.Levels[input.Name])
	}
	indices := make([]int64, m.Table.Rows)
	for r := range indices {
		indices[r] = int64(r)
	}
	return design.SampleOf(m.Rules, numbers, levels, indices, true)
}

// EachBlock encodes the rows. It visits each block, with the dictionaries that number its levels.
func (m Model) EachBlock(t testing.TB, purpose design.Purpose, visit func(*design.Rows, []*design.Dictionary)) {
	t.Helper()
	encoder := m.Layout.Design.NewEncoder(m.Rules.Inputs, purpose) // which takes the levels as the rules number them
	for values := range m.Sample().Blocks(m.Rules) {
		rows, err := encoder.Encode(values)
		Must(t, err)
		visit(rows, encoder.Dictionaries(values.Dictionaries))
	}
}

// Weight returns a row's weight.
func (m Model) Weight(row int) float64 {
	if m.Layout.Weights == "" {
		return 1
	}
	return m.Table.Numbers[m.Layout.Weights][row]
}

// Must stops a test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Near fails a test unless a value is within a relative tolerance of the one wanted.
func Near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s: got %.17g, want %.17g", what, got, want)
	}
}

// AllNear is Near for each of several values.
func AllNear(t testing.TB, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d values, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance*math.Abs(want[i])) {
			t.Errorf("%s, value %d: got %.17g, want %.17g", what, i, got[i], want[i])
			return
		}
	}
}
