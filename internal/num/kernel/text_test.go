package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestClassifyAndEnds(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for _, alphabet := range []string{";", "a", "0123456789;\n\r\"\xbb\x8a\x00", ";\n1"} {
			text := make([]byte, 64*9)
			var want []uint32
			wantMarks := make([]Marks, 9)
			wantBreaks := 0
			for i := range text {
				text[i] = alphabet[rng.IntN(len(alphabet))]
				m := &wantMarks[i/64]
				bit := uint64(1) << (i % 64)
				switch text[i] {
				case '"':
					m.Quotes |= bit
				case '\n', '\r':
					m.Breaks |= bit
					wantBreaks++
					fallthrough
				case ';':
					m.Ends |= bit
					want = append(want, uint32(100+i))
				}
			}
			marks, got := make([]Marks, 9), make([]uint32, len(want)+64+EndsSlack)
			Classify(marks, text, ';')
			ends, breaks, marked := Ends(got, marks, 100)
			if !slices.Equal(marks, wantMarks) || !slices.Equal(got[:ends], want) || breaks != wantBreaks || marked != 9 {
				t.Errorf("%q: got %v with %d breaks, want %v with %d", alphabet, got[:ends], breaks, want, wantBreaks)
			}
			if ends, _, marked := Ends(got[:64+EndsSlack], marks, 100); ends > 64 || ends < len(want) && marked == 9 {
				t.Errorf("%q: a short result took %d ends from %d marks", alphabet, ends, marked)
			}
		}
	})
}

// column lays cells out as ParseDecimals wants them.
func column(cells []string) (text []byte, ends, rows []uint32) {
	text = []byte(strings.Repeat("7", TextMargin) + ";")
	for i, cell := range cells {
		rows = append(rows, uint32(i))
		ends = append(ends, uint32(len(text)-1))
		text = append(append(text, cell...), ';')
	}
	return text, append(ends, uint32(len(text)-1)), rows
}

// parseAll parses a cell in every position of a vector, and checks it against strconv.
func parseAll(t *testing.T, cell string) (parsed bool) {
	t.Helper()
	text, ends, rows := column(slices.Repeat([]string{cell}, Lanes))
	got := make([]float64, Lanes)
	parsed = ParseDecimals(got, text, ends, rows, '.')
	bare := cell
	if len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' {
		bare = cell[1 : len(cell)-1]
	}
	want, err := strconv.ParseFloat(bare, 64)
	for _, v := range got {
		if parsed == math.IsNaN(v) || parsed && (err != nil || math.Float64bits(v) != math.Float64bits(want)) {
			t.Fatalf("%q: got %v, %v; strconv has %v, %v", cell, v, parsed, want, err)
		}
	}
	return parsed
}

func TestParseDecimalsTakesCommonForms(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		cells := []string{"0", "-0", "7", "-.18", "3504.", "1e5", "1E+05", "1e0", "-2.5e-123", `"-1.5"`, `"1e3"`, "0.00012345678901234567"}
		for at := range 20 { // the point in every place of three words
			const digits = "1234567890123456789"
			cells = append(cells, digits[:at]+"."+digits[at:], "-"+digits[:at]+"."+digits[at:]+"e-40")
		}
		for range 20000 {
			x := rng.NormFloat64() * math.Pow(10, float64(rng.IntN(9)-4))
			cells = append(cells, fmt.Sprintf([]string{"%.4f", "%.17g", "%.8e", "%.18e", "%g"}[rng.IntN(5)], x))
		}
		for _, cell := range cells {
			if !parseAll(t, cell) {
				t.Errorf("%q was left to the slow path", cell)
			}
		}
	})
}

func TestParseDecimalsIsNeverWrong(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for _, cell := range []string{"", "-", ".", "e5", "1e", "1e+", "--1", "1-", "1.2.3", "1e5e5", "1e0e0", "1e1.5", `"`, `""`, `-"1"`,
			`"1"e5`, `""1""`, "9007199254740993", "1e23", "8.5e22", "1e999", "1e-999", "0x10", "1_0", strings.Repeat("9", 40),
			"9999999999999999999", "10000000000000000000", "18446744073709551617", "1.2345678.9", "0.00000000000000000000001"} {
			parseAll(t, cell)
		}
		for range 100000 {
			cell := make([]byte, rng.IntN(30))
			for i := range cell {
				cell[i] = byte('0' + rng.IntN(10))
			}
			for range min(len(cell), rng.IntN(4)) {
				cell[len(cell)-1-rng.IntN(1+rng.IntN(len(cell)))] = `..ee-+"E /:`[rng.IntN(11)]
			}
			parseAll(t, string(cell))
		}
	})
}

// TestParseDecimalsOfShortCells mixes cells, since a run of short ones takes a path of its own.
func TestParseDecimalsOfShortCells(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for range 5000 {
			cells, got := make([]string, DecimalsRun), make([]float64, DecimalsRun)
			for i := range cells {
				cells[i] = strconv.FormatFloat(100*rng.NormFloat64(), 'f', rng.IntN(5), 64)
			}
			odd := make([]byte, rng.IntN(10))
			at := rng.IntN(len(cells))
			for i := range odd {
				odd[i] = "0123456789012345678901234567..--e /:\xfe"[rng.IntN(37)]
			}
			cells[at] = string(odd)
			text, ends, rows := column(cells)
			all := ParseDecimals(got, text, ends, rows, '.')
			for i, cell := range cells {
				want, err := strconv.ParseFloat(cell, 64)
				left := i == at && math.IsNaN(got[i]) // to the slow path
				misreported := i == at && left == all
				wrong := !left && (err != nil || math.Float64bits(got[i]) != math.Float64bits(want))
				if misreported || wrong {
					t.Fatalf("%q: got %v, %v", cell, got[i], all)
				}
			}
		}
	})
}

func FuzzParseDecimals(f *testing.F) {
	f.Add("-12.5e-3")
	f.Add(`"9007199254740993"`)
	f.Fuzz(func(t *testing.T, cell string) {
		eachSet(t, func(t *testing.T, _ *rand.Rand) { parseAll(t, cell) })
	})
}

func BenchmarkParseDecimals(b *testing.B) {
	for _, format := range []string{"%.4f", "%.17g", "%.8e"} {
		cells := make([]string, DecimalsRun)
		for i := range cells {
			cells[i] = fmt.Sprintf(format, rand.NormFloat64())
		}
		text, ends, rows := column(cells)
		dst := make([]float64, len(cells))
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				ParseDecimals(dst, text, ends, rows, '.')
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(cells)), "ns/cell")
		})
	}
}
