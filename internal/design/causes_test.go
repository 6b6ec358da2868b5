package design

import (
	"errors"
	"math"
	"testing"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// noLines is a piece of a table that is not text.
type noLines struct{ read.Piece }

func (noLines) Line(int) int64 { return 0 }

// faultOf returns what a filter says of one row.
func faultOf(filter *Filter, x float64, g string, w float64) error {
	block := blockOf([]float64{x}, []string{g}, []float64{w})
	block.Origin.Piece = noLines{}
	_, err := filter.Apply(block)
	return err
}

func TestAFilterGivesTheCauseOfAFault(t *testing.T) {
	rules := weightedRules()
	rules.Known = []*Dictionary{nil, NewDictionary("a"), nil}
	for name, c := range map[string]struct {
		x, w float64
		g    string
		want error
	}{
		"an infinite value": {math.Inf(-1), 1, "a", read.ErrBadCell},
		"a negative weight": {1, -1, "a", read.ErrBadCell},
		"a new level":       {1, 1, "b", read.ErrNewLevel},
	} {
		err := faultOf(NewFilter(rules), c.x, c.g, c.w)
		if _, located := errors.AsType[*table.Error](err); !located || !errors.Is(err, c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestTooManyLevelsPassALimit(t *testing.T) {
	filter := NewFilter(weightedRules())
	filter.Dictionaries()[1].Levels = make([]string, MaxLevels)
	if err := faultOf(filter, 1, "a", 1); !errors.Is(err, read.ErrLimit) {
		t.Errorf("in a filter: got %v", err)
	}
	d, err := New(Recipe{Formula: "y ~ g", Columns: []Input{{Name: "g", Kind: table.Text}, {Name: "y", Kind: table.Number}}})
	check(t, err)
	if _, err := d.LayoutOf([]*Dictionary{{Levels: make([]string, MaxColumns+1)}}); !errors.Is(err, read.ErrLimit) {
		t.Errorf("in a layout: got %v", err)
	}
}
