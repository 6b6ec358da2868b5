// Package rowstest takes the tests of passes and estimators from a table to its summed rows.
package rowstest

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/table"
)

// Columns returns the rows of a table from one position up to another, as a source in memory.
func Columns(data numtest.Table, from, to int) table.Source {
	var series []table.Series
	for _, name := range slices.Sorted(maps.Keys(data.Numbers)) {
		series = append(series, table.Numbers(name, data.Numbers[name][from:to]))
	}
	for _, name := range slices.Sorted(maps.Keys(data.Levels)) {
		series = append(series, table.Strings(name, data.Levels[name][from:to]))
	}
	return table.Columns(series...)
}

// Source returns all the rows of a table, as a source in memory.
func Source(data numtest.Table) table.Source { return Columns(data, 0, data.Rows) }

// CSV returns some columns of a table as text, with every digit. NaN is an empty cell.
func CSV(data numtest.Table, names ...string) string {
	lines := []string{strings.Join(names, ",")}
	for r := range data.Rows {
		cells := make([]string, len(names))
		for j, name := range names {
			if levels := data.Levels[name]; levels != nil {
				cells[j] = levels[r]
			} else if x := data.Numbers[name][r]; !math.IsNaN(x) {
				cells[j] = strconv.FormatFloat(x, 'g', -1, 64)
			}
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	return strings.Join(lines, "\n") + "\n"
}

// Text returns a source that reads some text.
func Text(text string) table.Source { return table.Reader("the text", strings.NewReader(text)) }

// Open opens a source until the test ends.
func Open(t testing.TB, source table.Source, threads int) *dataset.Dataset {
	t.Helper()
	data, err := dataset.Open(t.Context(), source, threads)
	numtest.Must(t, err)
	t.Cleanup(func() { _ = data.Close() })
	return data
}

// Design returns that of a formula on a table. The weights are the name of a column, or empty.
func Design(t testing.TB, data *dataset.Dataset, formula, weights string) *design.Design {
	t.Helper()
	recipe, _, err := data.Describe(t.Context(), dataset.Request{Formula: formula, Weights: weights})
	numtest.Must(t, err)
	d, err := design.New(recipe)
	numtest.Must(t, err)
	return d
}

// Job is one formula on a source, and what to ask of its rows.
type Job struct {
	Source           table.Source
	Formula, Weights string
	Threads          int
	Needs            rows.Needs
	// Request needs no orders: the job makes one.
	Request rows.Request
}

// Survey surveys the rows. What it returns is closed when the test ends.
func (j Job) Survey(t testing.TB) (*rows.Training, error) {
	t.Helper()
	data := Open(t, j.Source, j.Threads)
	j.Request.Demands = []rows.Demand{{Design: Design(t, data, j.Formula, j.Weights), Needs: j.Needs}}
	training, err := rows.Survey(t.Context(), data, j.Request)
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { _ = training.Close() })
	return training, nil
}

// TrySum surveys the rows, and sums them.
func (j Job) TrySum(t testing.TB) (*rows.Data, error) {
	t.Helper()
	training, err := j.Survey(t)
	if err != nil {
		return nil, err
	}
	all, err := training.Sum(t.Context(), training.Demands, rows.TenDigits)
	if err != nil {
		return nil, err
	}
	return all[0], nil
}

// Sum is TrySum for rows that must have no fault.
func (j Job) Sum(t testing.TB) *rows.Data {
	t.Helper()
	data, err := j.TrySum(t)
	numtest.Must(t, err)
	return data
}

// Model returns the reference for some data, given the table of its usable rows.
func Model(data *rows.Data, usable numtest.Table) numtest.Model {
	return numtest.Model{Table: usable, Layout: data.Layout, Rules: data.Rules}
}
