package design

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestWholeNumbersAreLevelsLikeAnyOthers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, odd := range [][]string{nil, {"007", "00", "-3", "1000000000", "2.5"}} {
		levels := append([]string{"0", "7", "999999999"}, odd...)
		for n := 0; n < 500 && odd == nil; n++ { // these lie close together, until the others come
			levels = slices.Insert(levels, 0, strconv.Itoa(random.IntN(3000)))
		}
		for n := range 1000 {
			levels = append(levels, strconv.Itoa(n), strconv.Itoa(n<<16), strconv.Itoa(random.IntN(1e9)))
		}
		d, want := NewDictionary(), map[string]int32{}
		for _, level := range levels {
			if _, found := d.Find(level); found != slices.Contains(d.Levels, level) {
				t.Fatalf("%s is found: %v", level, found)
			}
			if _, known := want[level]; !known {
				want[level] = int32(len(want))
			}
			if id := d.Add(level); id != want[level] || d.Levels[id] != level {
				t.Fatalf("%s has the number %d, and should have %d", level, id, want[level])
			}
		}
		byValue := func(a, b string) int {
			x, _ := CodeValue(a)
			y, _ := CodeValue(b)
			return cmp.Compare(x, y)
		}
		if sorted := d.Sorted(); len(sorted) != len(want) || !slices.IsSortedFunc(sorted, byValue) || d.AllWhole() != (odd == nil) {
			t.Errorf("with %v, the levels start %v", odd, sorted[:9])
		}
	}
}
