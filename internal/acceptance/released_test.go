package acceptance

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/summary"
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
			keepsEverything(t, must(os.ReadFile(path))(t), saved(t, m))
			if again := must(regress.Read(strings.NewReader(saved(t, m))))(t); saved(t, again) != saved(t, m) {
				t.Error("saving it twice gives another file")
			}
			options, tolerance := regress.PredictOptions{Interval: regress.PredictionInterval}, 1e-12
			if m.Summary().Family != nil { // these were saved before intervals allowed for the error of the mean
				options.Interval = regress.ClassicInterval
			}
			fan := len(m.Quantiles()) > 1
			if fan { // three quantiles take the place of a prediction and its limits
				options.Interval = regress.NoInterval
			} else if m.Quantiles() != nil {
				options.Interval = regress.ConfidenceInterval
			}
			if s := m.Summary(); s.Net != nil || s.Average != nil {
				tolerance = 1e-5
			}
			got := must(m.Predict(t.Context(), rowsOfWeightOne(t, filepath.Dir(path), m.Summary().Weights+m.Summary().Sigma), options))(t)
			if fan {
				got.Values, got.Low = got.Quantiles["q0.2"], got.Quantiles["q0.5"]
				got.High = got.Quantiles["q0.8"]
			}
			lines := strings.Fields(string(must(os.ReadFile(strings.TrimSuffix(path, "json") + "csv"))(t)))[1:]
			if len(lines) != len(got.Values) {
				t.Fatalf("%d predictions are saved, of %d rows", len(lines), len(got.Values))
			}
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

// A kind or a part that no saved model has could stop opening unnoticed.
func TestFormat2HasASavedModelOfEveryKindAndPart(t *testing.T) {
	savedKinds, savedParts := map[string]bool{}, map[string]bool{}
	for _, path := range must(filepath.Glob("testdata/format2/*.json"))(t) {
		file := leaves(t, must(os.ReadFile(path))(t), "", map[string]string{})
		savedKinds[must(strconv.Unquote(file["/kind"]))(t)] = true
		for part, value := range file {
			savedParts[part] = savedParts[part] || value != "null"
		}
	}
	names := []string{"groups", "quantiles"} // these hold models of the registry's kinds
	for _, kind := range kinds.All {
		names = append(names, kind.Name)
	}
	for _, name := range names {
		if !savedKinds[name] {
			t.Errorf("no model of the kind %q is saved; add one, and say how in make.sh", name)
		}
	}
	for _, part := range []string{
		"/design/outcomes", "/design/trials", "/held_out/sizes", "/optimism", "/smear/slope", "/spread/scale", "/spacing/days",
		"/parameters/ramps", "/parameters/embeddings", "/parameters/warps", "/parameters/line", "/parameters/input_limits",
		"/parameters/output_limit/low", "/parameters/null_vector", "/parameters/theta", "/forward/growth",
		"/design/dot", "/design/learned", "/design/gaps", "/spacing/months", "/spacing/closed_days", "/parameters/covariance/shared",
	} {
		if !savedParts[part] {
			t.Errorf("no saved model has %s", part)
		}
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

// leaves returns each value in a JSON document that is no object, by its path.
func leaves(t *testing.T, text []byte, path string, found map[string]string) map[string]string {
	var members map[string]json.RawMessage
	if json.Unmarshal(text, &members) != nil || members == nil {
		var compact bytes.Buffer
		if err := json.Compact(&compact, text); err != nil {
			t.Fatal(err)
		}
		found[path] = compact.String()
	}
	for key, member := range members {
		leaves(t, member, path+"/"+key, found)
	}
	return found
}

// keepsEverything wants every value of an old file in the one that is saved from it, where the present format puts it.
func keepsEverything(t *testing.T, old []byte, present string) {
	t.Helper()
	moves := []struct{ from, to string }{
		{"/linear/no_scale", "/parameters/penalty/no_scale"},
		{"/linear/", "/parameters/"},
		{"/net/", "/parameters/"},
	}
	kept := leaves(t, []byte(present), "", map[string]string{})
	for path, value := range leaves(t, old, "", map[string]string{}) {
		for _, move := range moves {
			if rest, moved := strings.CutPrefix(path, move.from); moved {
				path = move.to + rest
			}
		}
		if path != "/version" && path != "/checksum" && kept[path] != value {
			t.Errorf("%s was %.80s, and is %.80s", path, value, kept[path])
		}
	}
}

func TestReleasedModelsTakeMoreRowsUnderTheirPenalty(t *testing.T) {
	rows := table.File("testdata/format1/rows.csv")
	twice := table.File("testdata/format1/rows.csv", "testdata/format1-more/rows.csv")
	want := fitSpec(t, twice, regress.Spec{Formula: "y ~ x + z", Ridge: regress.Lambda(2), NoScale: true}).Coefficients()
	for _, path := range []string{"testdata/format1/ridge.json", "testdata/format1-more/descent-ridge.json"} {
		updated := must(must(regress.Load(path))(t).Update(t.Context(), rows, regress.UpdateOptions{}))(t)
		near(t, path, 1e-13, updated.Coefficients(), want...)
	}
}

func TestReleasedPlansAndShardsMergeWithNewOnes(t *testing.T) {
	for _, folder := range []string{"testdata/format1-more/pieces/", "testdata/format2/pieces/"} {
		mergesAsItDid(t, folder)
	}
}

func mergesAsItDid(t *testing.T, folder string) {
	plan, first := must(regress.LoadPlan(folder+"plan.json"))(t), must(regress.LoadShard(folder+"first.json"))(t)
	want := readJSON[summary.Fit](t, folder+"merged.json")
	for _, rest := range []*regress.Shard{
		must(regress.LoadShard(folder + "rest.json"))(t),
		must(plan.Shard(t.Context(), table.File(folder+"rest.csv"), regress.ShardOptions{}))(t),
	} {
		got := must(must(plan.Merge(first, rest))(t).Solve(t.Context(), 0))(t).Summary()
		near(t, folder+": the slope and the errors", 1e-13, values(got.Coefficients[1].Estimate, got.SSE, got.CV.RMSE),
			want.Coefficients[1].Estimate, want.SSE, want.CV.RMSE)
	}
}
