package fold

import (
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/design"
)

// block returns n rows from a position on, whose one input is that position.
func block(first int64, n int) *design.Values {
	v := design.NewValues(1)
	v.First, v.N = first, n
	for r := range n {
		v.Kept = append(v.Kept, int32(r))
		v.Numbers[0] = append(v.Numbers[0], float64(v.Index(r)))
	}
	return &v
}

func TestShuffledDealsEachRunIntoEveryFold(t *testing.T) {
	const k, n = 5, 5000
	folds := NewSplitter(Shuffled(k, 1, Ranks{})).Folds(block(0, n))
	var firsts [k]int
	for run := range slices.Chunk(folds, k) {
		firsts[run[0]]++
		if !slices.Equal(slices.Sorted(slices.Values(run)), []int32{0, 1, 2, 3, 4}) {
			t.Fatalf("a run has the folds %v", run)
		}
	}
	if slices.Min(firsts[:]) < 150 || slices.Max(firsts[:]) > 250 { // 200 ± 4 standard deviations
		t.Errorf("the first rows of the runs fall in the folds %v times", firsts)
	}
	if part := NewSplitter(Shuffled(k, 1, Ranks{})).Folds(block(123, 40)); !slices.Equal(part, folds[123:163]) {
		t.Error("a row's fold depends on where its block starts")
	}
	if slices.Equal(NewSplitter(Shuffled(k, 2, Ranks{})).Folds(block(0, n)), folds) {
		t.Error("the seed changes nothing")
	}
}

func TestDroppedRowsTakeNoPlaceInAFold(t *testing.T) {
	var usable design.Values
	usable.Pick(block(0, 9), []int32{0, 2, 3, 6, 7, 8})
	got := NewSplitter(Shuffled(3, 1, Ranks{Usable: []int64{0, 2, 3, 6, 7, 8}})).Folds(&usable)
	if want := NewSplitter(Shuffled(3, 1, Ranks{})).Folds(block(0, 6)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSchemesPlaceEachRow(t *testing.T) {
	for name, c := range map[string]struct {
		scheme *Scheme
		want   []int32
	}{
		"none":          {nil, []int32{0, 0, 0, 0, 0, 0, 0, 0}},
		"in time":       {InTime(2, 8, false, Ranks{}), []int32{0, 0, 0, 0, 1, 1, 2, 2}},
		"backwards":     {InTime(2, 8, true, Ranks{}), []int32{2, 2, 1, 1, 0, 0, 0, 0}},
		"by date":       {ByDate(2, 0, []float64{7, 0, 3, 1, 6, 2, 5, 4}), []int32{0, 0, 0, 0, 1, 1, 2, 2}},
		"by tied dates": {ByDate(3, 0, []float64{0, 0, 0, 0, 0, 5, 5, 5}), []int32{0, 0, 0, 0, 0, 1, 1, 1}},
		"by one date":   {ByDate(3, 0, []float64{2, 2, 2}), []int32{0, 0, 0, 0, 0, 0, 0, 0}},
		"by remainder":  {ByRemainder(3, false), []int32{0, 1, 2, 0, 1, 2, 0, 1}},
		"singly":        {Singly([]int64{1, 6}), []int32{2, 0, 2, 2, 2, 2, 1, 2}},
	} {
		got := NewSplitter(c.scheme).Folds(block(0, 8))
		if !slices.Equal(got, c.want) || c.scheme.Count() != int(slices.Max(c.want))+1 {
			t.Errorf("%s: got %v in %d folds, want %v", name, got, c.scheme.Count(), c.want)
		}
	}
}

func TestByLevelGoesByName(t *testing.T) {
	v := block(0, 4)
	v.Dictionaries[0] = design.NewDictionary("c", "a", "b")
	v.Levels[0] = []int32{0, 1, 2, 0}
	got := NewSplitter(ByLevel(0, design.NewDictionary("a", "b", "c"), false)).Folds(v)
	if !slices.Equal(got, []int32{2, 0, 1, 2}) {
		t.Errorf("got %v", got)
	}
}

func TestASplitterSortsRowsEvenAfterAnError(t *testing.T) {
	splitter := NewSplitter(ByRemainder(3, false))
	if err := splitter.Each(block(0, 7), func(int, *design.Values) error { return io.EOF }); !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
	got := map[int][]float64{}
	err := splitter.Each(block(10, 5), func(k int, part *design.Values) error {
		got[k] = slices.Clone(part.Numbers[0])
		return nil
	})
	if want := (map[int][]float64{0: {12}, 1: {10, 13}, 2: {11, 14}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, and %v", got, err)
	}
}

// picture shows each fold of some splits: t if it trains, H if it is held out, and a dot if neither.
func picture(splits ...Split) string {
	var pictures []string
	for _, s := range splits {
		marks := ""
		for k := range s.Train {
			if s.Train[k] {
				marks += "t"
			}
			if s.Held[k] {
				marks += "H"
			}
			if !s.Train[k] && !s.Held[k] {
				marks += "."
			}
		}
		pictures = append(pictures, marks)
	}
	return strings.Join(pictures, " ")
}

func TestSplitsHoldOutEachFoldOnce(t *testing.T) {
	shuffled, ordered := ByRemainder(4, false), ByRemainder(4, true)
	for want, splits := range map[string][]Split{
		"Httt tHtt ttHt tttH": shuffled.Splits(nil, 10),
		"HtHt tHtH":           shuffled.Splits(nil, 2),
		"H.tt t.Ht t.tH":      shuffled.Splits(Set{true, false, true, true}, 10),
		"":                    shuffled.Splits(Set{false, true, false, false}, 10),
		"tH.. ttH. tttH":      ordered.Splits(nil, 10),
		"ttHH":                ordered.Splits(nil, 2),
		"tH.t":                {shuffled.Splits(nil, 4)[1].Reduce(0.6)},
		"..tH":                {ordered.Splits(nil, 4)[2].Reduce(0.01)},
	} {
		if got := picture(splits...); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSortNumberedSortsOnlyWhatItCanBeSureOf(t *testing.T) {
	for _, c := range []struct {
		periods, want string
		sorted        bool
	}{
		{"W10 W2 W1", "W1 W2 W10", true},
		{"2021Q1 2020Q4 2020Q10", "2020Q4 2020Q10 2021Q1", true},
		{"Q4-2020 Q1-2021", "Q4-2020 Q1-2021", false},
		{"W2 M1", "W2 M1", false},
		{"spring autumn", "spring autumn", false},
	} {
		periods := strings.Fields(c.periods)
		if sorted := SortNumbered(periods); sorted != c.sorted || strings.Join(periods, " ") != c.want {
			t.Errorf("%s: got %v, and %t", c.periods, periods, sorted)
		}
	}
}
