package read

import (
	"math/rand/v2"
	"testing"
)

func TestAMemoNeverGivesAnotherCellsNumber(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := make([]byte, 4000)
	for i := range text {
		text[i] = "ab\x00"[random.IntN(3)]
	}
	var memo Memo
	numbers, hits := map[string]int32{}, 0
	for range 50_000 {
		from := random.IntN(len(text))
		cell := text[from:min(from+random.IntN(20), len(text))]
		want, known := numbers[string(cell)]
		if !known {
			want = int32(len(numbers))
			numbers[string(cell)] = want
		}
		if got, found := memo.Find(KeyOf(cell)); found {
			hits++
			if !known || got != want {
				t.Fatalf("%q has the number %d, want %d", cell, got, want)
			}
		}
		memo.Put(KeyOf(cell), want)
	}
	if hits < 5000 {
		t.Errorf("only %d cells were remembered", hits)
	}
}
