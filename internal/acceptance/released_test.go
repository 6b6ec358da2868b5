package acceptance

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

// Each model lies beside the predictions that it gave when it was saved.
func TestReleasedModelsOpenWhole(t *testing.T) {
	paths := must(filepath.Glob("testdata/format*/*.json"))(t)
	if len(paths) == 0 {
		t.Fatal("there are no saved models")
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			m := must(regress.Load(path))(t)
			if saved(t, m) != string(must(os.ReadFile(path))(t)) {
				t.Error("saving it again gives another file")
			}
			options, tolerance := regress.PredictOptions{Interval: regress.PredictionInterval}, 1e-12
			if m.Summary().Net != nil {
				tolerance = 1e-5
			}
			got := must(m.Predict(t.Context(), rowsOfWeightOne(t, filepath.Dir(path), m.Summary().Weights), options))(t)
			lines := strings.Fields(string(must(os.ReadFile(strings.TrimSuffix(path, "json") + "csv"))(t)))[1:]
			for r, line := range lines {
				var want []float64
				for cell := range strings.SplitSeq(line, ",") {
					want = append(want, must(strconv.ParseFloat(cell, 64))(t))
				}
				near(t, "a prediction and its limits", tolerance, values(got.Values[r], got.Low[r], got.High[r]), want...)
			}
		})
	}
}

// rowsOfWeightOne returns the rows that the models predicted. The limits that lie beside them are for a weight of 1.
func rowsOfWeightOne(t *testing.T, folder, column string) table.Source {
	records := must(csv.NewReader(bytes.NewReader(must(os.ReadFile(filepath.Join(folder, "rows.csv")))(t))).ReadAll())(t)
	weights := slices.Index(records[0], column)
	for _, record := range records[1:] {
		if weights >= 0 {
			record[weights] = "1"
		}
	}
	var rows strings.Builder
	if err := csv.NewWriter(&rows).WriteAll(records); err != nil {
		t.Fatal(err)
	}
	return text(rows.String())
}
