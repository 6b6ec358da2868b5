package acceptance

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers lists every package, lowest first. One may import only those on earlier lines.
var layers = [][]string{
	{
		"internal/base/atomicfile", "internal/base/inflate", "internal/base/nulljson",
		"internal/base/parallel", "internal/base/words", "internal/lint",
	},
	{
		"export/expr", "internal/envelope", "internal/formula", "internal/num/dd",
		"internal/num/invert", "internal/num/order", "internal/runtimes",
	},
	{"internal/chart", "internal/num/kernel", "summary", "internal/calendar"},
	{
		"internal/arith", "internal/basis", "internal/family", "internal/read", "internal/num/anderson",
		"internal/num/batches", "internal/num/reml", "internal/num/spool", "internal/slider",
	},
	{"internal/read/spell", "internal/bounds", "internal/fields", "internal/num/absorb", "internal/shapes", "internal/smear"},
	{"internal/read/layout", "internal/bind", "internal/num/nonlinear"},
	{"internal/read/delimited", "internal/num/structural"},
	{"internal/read/input"},
	{"internal/read/scan"},
	{"table"},
	{"internal/design", "internal/num/descent", "table/internal/fixed", "internal/read/tabletest"},
	{"table/compressed", "table/jsonl", "table/npy", "table/parquet", "table/xlsx"},
	{"internal/lower", "internal/num/leastsq", "internal/num/numtest", "internal/rows/fold"},
	{"internal/num/linear", "internal/num/neural"},
	{"internal/loss", "internal/num/penalty", "internal/num/simplex", "internal/rows/dataset", "internal/spread"},
	{"internal/rows", "internal/rows/groups"},
	{"internal/inference", "internal/outlier", "internal/online", "internal/rows/rowstest"},
	{"internal/within"},
	{"internal/fit"},
	{"internal/fit/fittest"},
	{
		"internal/fit/forecast", "internal/fit/glm", "internal/fit/ols",
		"internal/fit/panel", "internal/fit/penalised", "internal/fit/quantile",
	},
	{"internal/fit/bounded", "internal/fit/curve", "internal/fit/smooth", "internal/model", "internal/pieces"},
	{
		"internal/fit/average", "internal/fit/net", "internal/fit/penglm", "internal/fit/robust",
		"internal/fit/sgd", "internal/check", "internal/probe", "internal/validate",
	},
	{"internal/ask", "internal/fit/kinds", "internal/choose"},
	{"."},
	{"export", "plot", "internal/gist"},
	{"report", "cmd/regress/data/gen"},
	{"cmd/regress", "bench/timer", "internal/acceptance", "internal/differential"},
}

// commandMayUse is the plumbing that the command shares with the library. All else reaches it through the public API.
var commandMayUse = []string{"internal/base/atomicfile", "internal/base/words", "internal/fields"}

// isKind reports whether a folder holds a kind of model.
func isKind(folder string) bool {
	return strings.HasPrefix(folder, "internal/fit/") && folder != "internal/fit/kinds" && folder != "internal/fit/fittest"
}

func layerOf(folder string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, folder) })
}

func TestImportsGoOneWay(t *testing.T) {
	const module = "github.com/regress/regress"
	t.Chdir("../..")
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		folder := filepath.ToSlash(path)
		switch {
		case err != nil || !entry.IsDir():
			return err
		case folder == "internal/num/kernel/gen" || entry.Name() == "testdata" || folder != "." && entry.Name()[0] == '.':
			return fs.SkipDir
		}
		pkg, _ := build.ImportDir(path, 0)
		if len(pkg.GoFiles) > 0 && layerOf(folder) < 0 {
			t.Errorf("%s is in no layer", folder)
		}
		if folder != "internal/num/kernel" && (len(pkg.SFiles) > 0 || slices.Contains(pkg.Imports, "unsafe")) {
			t.Errorf("%s has assembly or imports unsafe", folder)
		}
		for _, imported := range pkg.Imports {
			rest, ours := strings.CutPrefix(imported, module)
			own := filepath.ToSlash(filepath.Join(".", rest))
			hidden := folder == "cmd/regress" && strings.HasPrefix(own, "internal/") && !slices.Contains(commandMayUse, own)
			makes := folder == "internal/choose" && own == "internal/fit/average" // no option asks for an average
			if isKind(own) && !isKind(folder) && folder != "internal/fit/kinds" && !makes {
				t.Errorf("%s must not know the kind %s", folder, own)
			}
			if ours && (layerOf(own) >= layerOf(folder) || hidden) {
				t.Errorf("%s must not import %s", folder, own)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
