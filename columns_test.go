package regress_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
)

func TestColumnsDescribesEachColumn(t *testing.T) {
	const text = "Report\n\nx;d;g;bad;none\n1,5;2024-01-31;b;1;\n;2023-05-01;a;2;\n-2;;b;oops;\n9;2024-01-01;NA;4;\n"
	got := tabletest.Must(regress.Columns(t.Context(), tabletest.Bytes(text), regress.ColumnsOptions{}))
	var compact bytes.Buffer
	_ = json.Compact(&compact, tabletest.Must(got.MarshalJSON()))
	for _, want := range []string{
		`"rows":4`,
		`{"name":"x","kind":"number","missing":1,"low":-2,"high":9,"levels":null}`,
		`{"name":"d","kind":"time","missing":1,"low":19478,"high":19753,"from":"2023-05-01","to":"2024-01-31","levels":null}`,
		`{"name":"g","kind":"text","missing":1,"low":null,"high":null,"levels":2,"examples":["b","a"]}`,
		`{"name":"bad","kind":"number","missing":null,"low":null,"high":null,"levels":null,"error":"t: line 6, column \"bad\": \"oops\"`,
		`{"name":"none","kind":"empty","missing":4,`,
		`decimal commas`,
	} {
		if !strings.Contains(compact.String(), want) {
			t.Errorf("%s\nlacks %s", &compact, want)
		}
	}
	some := tabletest.Bytes(text).With(table.Options{Where: `g == "b"`})
	if got := tabletest.Must(regress.Columns(t.Context(), some, regress.ColumnsOptions{})); got.Rows != 2 || got.Columns[0].High != 1.5 {
		t.Errorf("the rows that meet a condition gave\n%s", got)
	}
}

func TestColumnsOfALongPipeOnAnyThreads(t *testing.T) {
	text := []byte("id,g,x\n")
	for i := range 150_000 {
		text = fmt.Appendf(text, "row%d,g%d,%d\n", i, i/50_000, i)
	}
	for _, threads := range []int{1, 3} {
		pipe := table.Reader("pipe", io.MultiReader(bytes.NewReader(text)))
		got := tabletest.Must(regress.Columns(t.Context(), pipe, regress.ColumnsOptions{Threads: threads})).String()
		for _, want := range []string{
			"150,000 rows", `over 10,000 levels: "row0", "row1", "row2", …`, `3 levels: "g0", "g1", "g2"`, "0 to 149999",
		} {
			if !strings.Contains(got, want) {
				t.Errorf("%d threads gave\n%s\nwhich lacks %s", threads, got, want)
			}
		}
	}
}

// A model reads a column as its fit did, whatever a later table would suggest by itself.
func TestAModelKeepsItsReading(t *testing.T) {
	type waiting struct {
		D time.Duration `regress:"d"`
		Y float64       `regress:"y"`
	}
	text := func(cells ...string) table.Source {
		rows := "d,y\n"
		for i, cell := range cells {
			rows += fmt.Sprint(cell, ",", i, "\n")
		}
		return tabletest.Bytes(rows)
	}
	for name, c := range map[string]struct {
		fitted, later table.Source
		want          float64
	}{
		"numbers":   {text("20211030", "20211031", "20211032"), text("20211101"), 71},
		"packed":    {text("20211030", "20211031", "20211101"), text("20211102"), 3},
		"days":      {text("Jan-30", "Jan-31", "Feb-01").With(table.Options{DateFormat: "md"}), text("Feb-02"), 3},
		"past":      {text("13/03/25", "14/03/25", "15/03/25").With(table.Options{DateFormat: "dmy", FirstYear: 1900}), text("16/03/25"), 3},
		"future":    {text("2050-03-13", "2050-03-14", "2050-03-15"), text("16-Mar-50"), 3},
		"durations": {table.Structs([]waiting{{0, 0}, {time.Hour, 1}, {2 * time.Hour, 2}}), text("0.5"), 12},
		"ticks":     {text("0", "1000", "2000"), table.Structs([]waiting{{D: 3 * time.Microsecond}}), 3},
	} {
		saved := tabletest.Must(json.Marshal(tabletest.Must(regress.Fit(t.Context(), c.fitted, regress.Spec{Formula: "y ~ d"}))))
		var m regress.Model
		if err := json.Unmarshal(saved, &m); err != nil {
			t.Fatal(err)
		}
		got, err := m.Predict(t.Context(), c.later, regress.PredictOptions{})
		if err != nil || math.Abs(got.Values[0]-c.want) > 1e-6 {
			t.Errorf("%s: got %v and the error %v, want %v", name, got, err, c.want)
		}
	}
}
