package dataset_test

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/rowstest"
	"github.com/regress/regress/table"
)

func TestASurveyNamesTheCauseOfItsFault(t *testing.T) {
	for _, c := range []struct {
		x, w  []float64
		cause error
		want  string
	}{
		{[]float64{}, []float64{}, read.ErrNoRows, "column names but no rows"},
		{[]float64{math.NaN(), 1}, []float64{1, math.NaN()}, read.ErrNoRows, "every row has a missing value (1 in"},
		{[]float64{1, 2}, []float64{0, 0}, read.ErrNoRows, "has a weight of 0"},
		{[]float64{1, math.Inf(1)}, []float64{1, 1}, read.ErrBadCell, "the value is infinite"},
		{[]float64{1, 2}, []float64{1, -2}, read.ErrBadCell, "the weight -2 is negative"},
	} {
		y := make([]float64, len(c.x))
		data := rowstest.Open(t, table.Columns(table.Numbers("y", y), table.Numbers("x", c.x), table.Numbers("w", c.w)), 1)
		designs := []*design.Design{rowstest.Design(t, data, "y ~ x", "w")}
		_, err := data.Survey(t.Context(), design.RulesFor(designs, design.Roles{}), designs, 10, true)
		if !errors.Is(err, c.cause) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestTooManyColumnsPassALimit(t *testing.T) {
	origin := dataset.Origin("rows.csv")
	numtest.Must(t, origin.CheckWidth(linear.MaxColumns))
	err := origin.CheckWidth(linear.MaxColumns + 1)
	if !errors.Is(err, read.ErrLimit) || !strings.HasPrefix(err.Error(), "rows.csv: the model has more than the limit") {
		t.Errorf("got %v", err)
	}

	d := rowstest.Design(t, rowstest.Open(t, rowstest.Text("y,a,b\n1,p,q\n2,r,s\n"), 1), "y ~ a + b", "")
	for count, want := range map[int]string{6000: "lie outside its largest category", 60_000: "more than the limit of 100,000"} {
		levels := design.NewDictionary()
		for k := range count {
			levels.Add(strconv.Itoa(k))
		}
		err := origin.TooManyLevels(d, []*design.Dictionary{levels, levels})
		if !errors.Is(err, read.ErrLimit) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheDefaultFormulaLeavesOutReservedColumns(t *testing.T) {
	data := rowstest.Open(t, rowstest.Text("Unnamed: 0,x,site,y,w\n0,1,a,2,1\n1,2,b,5,3\n"), 1)
	recipe, _, err := data.Describe(t.Context(), dataset.Request{Weights: "w", Reserved: []string{"site", ""}})
	if err != nil || recipe.Formula != "y ~ x" || recipe.Weights != "w" {
		t.Errorf("got %+v, and %v", recipe, err)
	}
	_, _, err = data.Describe(t.Context(), dataset.Request{Weights: "w", Reserved: []string{"site", "x"}})
	if err == nil || !strings.Contains(err.Error(), "needs a response and a predictor") {
		t.Errorf("got %v", err)
	}
}

func TestAPassListsTheColumnsThatItLacks(t *testing.T) {
	var pass dataset.Pass
	for name := range strings.FieldsSeq("a x b c d e f g h i j") {
		pass.Inputs = append(pass.Inputs, design.Input{Name: name, Kind: table.Number})
	}
	_, err := rowstest.Open(t, rowstest.Text("y,x\n1,2\n"), 1).Run(t.Context(), pass, nil)
	if !errors.Is(err, read.ErrNoColumn) || !strings.HasSuffix(err.Error(), read.Quote("h")+" and others") {
		t.Errorf("got %v", err)
	}
}
