package regress

import (
	"bytes"
	"encoding/json"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/table"
)

func fuzzRows() table.Source {
	return table.Columns(
		table.Numbers("x", []float64{1, 2, 3, 4, 5, 6, 7, 8}), table.Numbers("z", []float64{0, -1, 4, 2, 0.5, 3, 1, 9}),
		table.Strings("g", strings.Split("abcabcab", "")), table.Numbers("y", []float64{2, 4, 5, 4, 5, 9, 7, 12}))
}

var fuzzFormulas = []string{
	"y ~ .", "log(y) ~ 0 + poly(x, z, 2) - x:z", "y ~ (x + g + `z`)^2", "sqrt(y) ~ I(-x / 2^z) * C(z) - 1",
	"y ~ spline(x, 3):g + rbf(z, 2, width=1e0) + fourier(x, 1, period=2*pi)",
}

// FuzzFormula wants any formula to give one line of error, or a model that saves and loads.
func FuzzFormula(f *testing.F) {
	for _, formula := range fuzzFormulas {
		f.Add(formula)
	}
	f.Fuzz(func(t *testing.T, formula string) {
		m, err := Fit(t.Context(), fuzzRows(), Spec{Formula: formula})
		if err != nil {
			if strings.Contains(err.Error(), "\n") && !strings.Contains(formula, "\n") {
				t.Errorf("the error %q has several lines", err)
			}
			return
		}
		var file bytes.Buffer
		if err := m.Write(&file); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(&file); err != nil {
			t.Fatal(err)
		}
	})
}

// modelFiles returns a compact file of each kind of model.
func modelFiles(tb testing.TB) (files [][]byte) {
	tb.Helper()
	specs := []Spec{{Hidden: []int{2}}, {Weights: "x"}}
	for _, formula := range fuzzFormulas {
		specs = append(specs, Spec{Formula: formula})
	}
	for _, spec := range specs {
		spec.Checks = NoChecks
		m, err := Fit(tb.Context(), fuzzRows(), spec)
		var file, compact bytes.Buffer
		if err != nil || m.Write(&file) != nil || json.Compact(&compact, file.Bytes()) != nil {
			tb.Fatal(spec.Formula, err)
		}
		files = append(files, compact.Bytes())
	}
	return files
}

// useModelFile wants an error, or a model that can be used. It mends the
// checksum, which would otherwise turn every change away.
func useModelFile(t *testing.T, text []byte) {
	t.Helper()
	var file modelFile
	if json.Unmarshal(text, &file) == nil {
		_ = modelFormat.Seal(&file)
		text, _ = json.Marshal(file)
	}
	m, err := Read(bytes.NewReader(text))
	if err != nil {
		return
	}
	if m.String() == "" {
		t.Error("the summary is empty")
	}
	for _, interval := range []Interval{NoInterval, PredictionInterval} {
		_, _ = m.PredictCSV(t.Context(), io.Discard, fuzzRows(), PredictOptions{Interval: interval})
	}
}

func FuzzModelFile(f *testing.F) {
	for _, file := range modelFiles(f) {
		f.Add(file)
	}
	f.Fuzz(useModelFile)
}

// Random bytes seldom leave valid JSON, so this changes each member of a file in turn.
func TestEditedModelFiles(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads thousands of files")
	}
	for _, file := range modelFiles(t) {
		seen := map[string]bool{}
		for _, at := range regexp.MustCompile(`"\w+":`).FindAllIndex(file, -1) {
			var value json.RawMessage
			key := string(file[at[0]:at[1]])
			if json.NewDecoder(bytes.NewReader(file[at[1]:])).Decode(&value) != nil || seen[key+string(value[:1])] {
				continue
			}
			seen[key+string(value[:1])] = true
			for _, other := range []string{"null", "-1", "0", "1000000000", `"?"`, "[]", "[0]", "[null]", "[{}]", "{}"} {
				t.Run(key+other, func(t *testing.T) {
					useModelFile(t, slices.Concat(file[:at[1]], []byte(other), file[at[1]+len(value):]))
				})
			}
		}
	}
}
