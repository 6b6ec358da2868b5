package read

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestWholeKeysAreThoseOfPlainWholeNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		text := make([]byte, 12)
		for i := range text {
			text[i] = byte('0' + random.IntN(10))
		}
		text[random.IntN(len(text))] = byte(random.IntN(256))
		text = text[:random.IntN(len(text))]
		var want uint32
		if n, err := strconv.ParseUint(string(text), 10, 64); err == nil && n < 1e9 && strconv.FormatUint(n, 10) == string(text) {
			want = uint32(n) + 1
		}
		if WholeKey(text) != want || WholeKeyOf(string(text)) != want {
			t.Fatalf("%q has the key %d, and should have %d", text, WholeKey(text), want)
		}
	}
}
