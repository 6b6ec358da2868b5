package linear

import (
	"slices"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/numtest"
)

// sumDeferred deals a model's blocks to two threads, and to a third that never moves them. It counts the crossings that had a table.
func sumDeferred(t *testing.T, m numtest.Model, deferral Deferral) (total *Moments, tables int) {
	t.Helper()
	if deferral == DeferCounts { // the levels are numbered as they come
		m.Rules.Known = nil
	}
	total = NewMoments(m.Layout.Design, nil)
	var threads []*Merger
	blocks := 0
	m.EachBlock(t, design.Fitting, func(rows *design.Rows, levels []*design.Dictionary) {
		for len(threads) < 3 {
			own := NewMoments(total.Design, levels)
			own.Deferral = deferral
			threads = append(threads, NewMerger(own, total))
		}
		merger := threads[1+blocks%2]
		blocks++
		new(Adder).Add(threads[0].from, rows)
		new(Adder).Add(merger.from, rows)
		merger.Move()
	})
	for _, c := range threads[1].from.crossings {
		if c.table != nil {
			tables++
		}
	}
	for _, merger := range threads {
		merger.Finish()
	}
	return total, tables
}

func TestTablesOfCellsGiveTheSumsOfTheRowsThatWereMoved(t *testing.T) {
	for _, c := range []struct {
		formula, weights string
		deferral         Deferral
		rows, tables     int
	}{
		{"y ~ x + g + h", "", DeferCounts, 700, 1},
		{"y ~ x + g + h", "w", DeferCounts, 700, 0},
		{"y ~ x + g + h", "w", DeferRough, 700, 3},
		{"y ~ g*z + h*x", "", DeferRough, 700, 5},
		{"y ~ 0 + g + h:x", "w", DeferRough, 700, 4},
		{"y ~ g*h + z", "w", DeferRough, 700, 6},
		{"y ~ h + id", "w", DeferRough, 3, 3},
		{"y ~ h + id", "w", DeferRough, 2, 2},
	} {
		m := coarseModel(t, c.formula, c.weights).Where(func(r int) bool { return r < c.rows })
		total, tables := sumDeferred(t, m, c.deferral)
		if tables != c.tables {
			t.Errorf("%+v has %d tables", c, tables)
		}
		assertSums(t, total.System(m.Layout), m, 1e-14)
	}
}

func TestATableOfCountsGrowsWithTheLevels(t *testing.T) {
	table := cellTable{first: 0, second: 1, height: 2, width: 2, size: 1}.succeeding(nil)
	table.addWeights([][]int32{{0, 1, 1}, {1, 0, 0}}, []float64{1, 1, 1})
	table.fold()
	table.addWeights([][]int32{{1}, {1}}, []float64{1})
	table = cellTable{first: 0, second: 1, height: 3, width: 3, size: 1}.succeeding(table)
	table.addWeights([][]int32{{2}, {2}}, []float64{1})
	table.fold()
	if want := []float64{0, 1, 0, 2, 1, 0, 0, 0, 1}; !slices.Equal(table.earlier.Hi, want) {
		t.Errorf("got %v, want %v", table.earlier.Hi, want)
	}
}
