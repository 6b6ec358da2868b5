package groups

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestResultsComeBackInOrderFromMemoryOrAFile(t *testing.T) {
	const rows = 3*sheetRows + 5
	for _, room := range []int64{resultsRoom, 1 << 10} {
		results := NewResults(2)
		results.sheets.room = room
		for chunk := range slices.Chunk(rand.New(rand.NewPCG(1, 1)).Perm(rows), 500) {
			var positions, halves []float64
			for _, position := range chunk {
				if position%7 != 0 {
					positions, halves = append(positions, float64(position)), append(halves, float64(position)/2)
				}
			}
			if err := results.Put(positions, [][]float64{positions, halves}); err != nil {
				t.Fatal(err)
			}
		}
		if err := results.Seal(); err != nil {
			t.Fatal(err)
		}
		if spilt := results.sheets.end > 0; spilt != (room < resultsRoom) {
			t.Errorf("with room for %d bytes, spilt is %v", room, spilt)
		}
		reader := results.NewReader()
		for position := range int64(rows + sheetRows) {
			want := []float64{float64(position), float64(position) / 2}
			if position%7 == 0 || position >= rows {
				want = []float64{math.NaN(), math.NaN()}
			}
			if got, err := reader.At(position); err != nil || slices.Compare(got, want) != 0 {
				t.Fatalf("position %d has %v, %v; want %v", position, got, err, want)
			}
		}
		if err := results.Close(); err != nil {
			t.Error(err)
		}
	}
}
