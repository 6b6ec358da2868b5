package dataset

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress/table"
)

func TestDotKeepsThePanelAndDropsTheIds(t *testing.T) {
	const stores, periods = 10_000, 3
	var store, id []string
	for row := range stores * periods {
		store, id = append(store, strconv.Itoa(row%stores)), append(id, strconv.Itoa(row))
	}
	y := make([]float64, len(id))
	d, err := Open(t.Context(), table.Columns(table.Strings("store", store), table.Strings("id", id), table.Numbers("y", y)), 1)
	if err != nil {
		t.Fatal(err)
	}
	recipe, warnings, err := d.Describe(t.Context(), Request{Formula: "y ~ ."})
	warned := len(warnings) == 1 && strings.Contains(warnings[0], "30,000 of its first 30,000")
	if err != nil || !slices.Equal(recipe.Dot, []string{"store"}) || !warned {
		t.Errorf("got the columns %q, the warnings %q and the error %v", recipe.Dot, warnings, err)
	}
}

func TestDotTreatsAColumnAlikeInAnyOrder(t *testing.T) {
	for name, c := range map[string]struct {
		rows  int
		value func(row int) int
		kept  bool
	}{
		"ids after many of one value":   {60_000, func(row int) int { return max(row-9000, 0) }, false},
		"two in three are distinct":     {30_000, func(row int) int { return row % 20_000 }, true},
		"more than a category may have": {220_000, func(row int) int { return row % 110_000 }, false},
		"a few levels":                  {220_000, func(row int) int { return row / 50_000 }, true},
	} {
		values := make([]string, c.rows)
		for row := range values {
			values[row] = strconv.Itoa(c.value(row))
		}
		for range 2 {
			slices.Reverse(values)
			d, err := Open(t.Context(), table.Columns(table.Strings("g", values), table.Numbers("y", make([]float64, c.rows))), 1)
			if err != nil {
				t.Fatal(err)
			}
			recipe, _, err := d.Describe(t.Context(), Request{Formula: "y ~ ."})
			if err != nil || slices.Contains(recipe.Dot, "g") != c.kept {
				t.Errorf("%s gave the columns %q and the error %v", name, recipe.Dot, err)
			}
		}
	}
}
