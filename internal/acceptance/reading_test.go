package acceptance

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

func seekableText(rows string) table.Source { return table.Reader("t", strings.NewReader(rows)) }
func pipedText(rows string) table.Source {
	return table.Reader("t", io.MultiReader(strings.NewReader(rows)))
}

// filesOf writes each text to a file of its own.
func filesOf(t *testing.T, texts ...string) table.Source {
	t.Helper()
	paths := make([]string, len(texts))
	for i, rows := range texts {
		paths[i] = filepath.Join(t.TempDir(), strconv.Itoa(i)+".csv")
		if err := os.WriteFile(paths[i], []byte(rows), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return table.File(paths...)
}

func TestLateRowsRefuseWhatEarlyOnesWould(t *testing.T) {
	var numbers strings.Builder
	for i := range 500 {
		fmt.Fprintf(&numbers, "%d.5,%d\n", i, i)
	}
	spec := regress.Spec{Formula: "y ~ x", Checks: regress.NoChecks}
	for _, times := range []int{2, 80_000, 400_000} { // short, past the first look, and past what is kept of a pipe
		for field, rows := range map[string]string{
			"Options.Thousands": "x;y\n" + strings.Repeat("1.100;2200\n", times) + "850;1700\n",
			"Options.NA":        "x,y\n" + strings.Repeat("none,1\n", times) + numbers.String(),
		} {
			for _, source := range []func(string) table.Source{seekableText, pipedText} {
				_, err := regress.Fit(t.Context(), source(rows), spec)
				fails(t, err, `"x"`, field)
			}
			_, _, err := regress.Select(t.Context(), seekableText(rows), spec, regress.Candidates{})
			fails(t, err, `"x"`, field)
		}
	}
	words := "x,y\nnone,1\nnone,2\nsome,3\n"
	later := "x,y\n" + numbers.String()
	_, err := regress.Fit(t.Context(), filesOf(t, words, later), spec)
	fails(t, err, `"none" is not a number`)
	_, err = fitSpec(t, text(words), spec).Update(t.Context(), text(later), regress.UpdateOptions{})
	fails(t, err, "holds numbers", "Options.NA")
}

func TestLateRowsSettleEarlyOnes(t *testing.T) {
	const times = 80_000
	for name, rows := range map[string]string{
		"its own column": "x;y\n" + strings.Repeat("1.100;2200\n1.200;2400\n", times) + "1.000,5;2001\n",
		"another column": "x;y;z\n" + strings.Repeat("1.100;2200;1\n1.200;2400;1\n", times) + "1.300;2600;1.000,5\n",
		"a late key":     strings.Repeat(`{"y": 123456789}`+"\n", times) + `{"y": 2, "x": 1}` + "\n" + `{"y": 6, "x": 3}`,
	} {
		m := fitSpec(t, seekableText(rows), regress.Spec{Formula: "y ~ x"})
		near(t, name, 1e-12, m.Coefficients()[1:], 2)
		near(t, name+", scored", 1e-9, values(1+must(m.Score(t.Context(), seekableText(rows), regress.ScoreOptions{}))(t).RMSE), 1)
	}
	late := strings.Repeat(`{"x": 1, "y": 1234}`+"\n", times) + `{"x": 1, "z": 1, "y": 3}
		{"x": 2, "z": 5, "y": 4}
		{"x": 4, "z": 2, "y": 9}`
	m := fitSpec(t, seekableText(late), regress.Spec{Formula: "y ~ ."})
	mentions(t, strings.Join(terms(m), " "), "x z")
	must(m.PredictCSV(t.Context(), io.Discard, seekableText(late), regress.PredictOptions{}))(t)
}

func TestLaterTablesKeepTheUnitOfTheFit(t *testing.T) {
	in := func(unit string) string {
		return strings.ReplaceAll("y,r\n1,1.5#\n2,2.5#\n3.1,3.5#\n5,5.5#\n", "#", unit)
	}
	spec := regress.Spec{Formula: "y ~ r"}
	for _, c := range []struct {
		first, later string
		agree        bool
	}{
		{"%", "", false}, {"", "%", false}, {"%", " €", false}, {" €", "%", false}, {" €", " USD", false}, {" kg", " lb", false},
		{" kg", "%", false}, {"", " kg", false}, {"%", "%", true}, {" €", "", true}, {"", " €", true}, {" kg", "", true},
	} {
		ctx := t.Context()
		later := in(c.later)
		m := must(regress.Read(strings.NewReader(saved(t, fitSpec(t, text(in(c.first)), spec)))))(t)
		errs := map[string]error{}
		_, errs["fit"] = regress.Fit(ctx, filesOf(t, in(c.first), later), spec)
		_, errs["test"] = regress.Fit(ctx, text(in(c.first)), regress.Spec{Formula: spec.Formula, Test: text(later)})
		_, errs["update"] = m.Update(ctx, text(later), regress.UpdateOptions{})
		_, errs["score"] = m.Score(ctx, text(later), regress.ScoreOptions{})
		_, errs["predict"] = m.PredictCSV(ctx, io.Discard, text(later), regress.PredictOptions{})
		_, errs["one point"] = m.Predict(ctx, table.Columns(table.Strings("r", []string{"0.04" + c.later})), regress.PredictOptions{})
		_, errs["shard"] = must(regress.NewPlan(ctx, text(in(c.first)), spec))(t).Shard(ctx, text(later), regress.ShardOptions{})
		for verb, err := range errs {
			if (err == nil) != c.agree || err != nil && !strings.Contains(err.Error(), `column "r"`) {
				t.Errorf("%s of %q after %q gave the error %v", verb, c.later, c.first, err)
			}
		}
	}
	_, err := regress.Fit(t.Context(), filesOf(t, in(""), in(" €"), in(" USD")), spec)
	fails(t, err, "one unit")

	m := fit(t, "y ~ r", "y,r\n1,1%\n2,2%\n3,3%")
	stored := must(m.Predict(t.Context(), table.Columns(table.Numbers("r", []float64{0.04})), regress.PredictOptions{}))(t)
	near(t, "stored numbers, and 0", 1e-12, append(stored.Values, predict(t, m, "r\n4%\n0")[0]), 4, 4)

	weighted := fitSpec(t, text("y,x,w\n1,1,10%\n2,2,20%\n4,3,30%"), regress.Spec{Formula: "y ~ x", Weights: "w"})
	must(weighted.Update(t.Context(), text("y,x,w\n5,4,40%"), regress.UpdateOptions{}))(t)
	_, err = weighted.Update(t.Context(), text("y,x,w\n5,4,40"), regress.UpdateOptions{})
	fails(t, err, `"w"`, "one unit")
}

func TestVersionsAreLevelsOfTheirOwn(t *testing.T) {
	const first, second = "1,1.1\n2,1.1\n5,1.20\n7,4\n", "10,1.10\n11,1.10\n9,4.0\n"
	updated := must(fit(t, "y ~ C(v)", "y,v\n"+first).Update(t.Context(), text("y,v\n"+second), regress.UpdateOptions{}))(t)
	for _, m := range []*regress.Model{
		fit(t, "y ~ C(v)", "y,v\n"+first+second),
		fit(t, "y ~ C(v)", "y,v\n"+strings.Repeat(second, 30_000)+strings.Repeat(first, 30_000)),
		updated,
	} {
		warns(t, m, `"1.1" and "1.10"`, "kept apart")
		near(t, "the means of the levels", 1e-9, predict(t, m, "v\n1.1\n1.10\n1.2\n1.20\n4.00"), 1.5, 10.5, 5, 5, 8)
	}
}

// The first release saved testdata/versions.json, with the levels 1.10, 2.50 and 4.0 spelt 1.1, 2.5 and 4.
func TestReleasedModelsFindTheirCodes(t *testing.T) {
	m := must(regress.Load("testdata/versions.json"))(t)
	near(t, "predictions", 1e-12, predict(t, m, "v\n1.10\n1.1\n2.50\n4.0"), 1.5, 1.5, 5, 8)
	updated := must(m.Update(t.Context(), text("y,v\n7,2.50"), regress.UpdateOptions{}))(t)
	near(t, "after an update", 1e-12, predict(t, updated, "v\n2.5"), 6)
}

// stallingReader ends a context, and then waits to be released.
type stallingReader struct {
	cancel   func()
	released <-chan struct{}
}

func (s stallingReader) Read([]byte) (int, error) {
	s.cancel()
	<-s.released
	return 0, io.EOF
}

func TestEveryVerbReturnsWhileAReaderStalls(t *testing.T) {
	spec := regress.Spec{Formula: "y ~ x"}
	m := fit(t, spec.Formula, base)
	heads := []string{"", "x,y\n" + strings.Repeat("1,2.5\n2,3.5\n", 300_000)}
	for _, path := range []string{"parquet/testdata/rows-snappy.parquet", "npy/testdata/types.npz", "xlsx/testdata/openpyxl.xlsx"} {
		heads = append(heads, string(must(os.ReadFile("../../table/"+path))(t)))
	}
	verbs := map[string]func(context.Context, table.Source) error{
		"fit": func(ctx context.Context, s table.Source) error {
			_, err := regress.Fit(ctx, s, spec)
			return err
		},
		"select": func(ctx context.Context, s table.Source) error {
			_, _, err := regress.Select(ctx, s, spec, regress.Candidates{})
			return err
		},
		"update": func(ctx context.Context, s table.Source) error {
			_, err := m.Update(ctx, s, regress.UpdateOptions{})
			return err
		},
		"predict": func(ctx context.Context, s table.Source) error {
			_, err := m.PredictCSV(ctx, io.Discard, s, regress.PredictOptions{})
			return err
		},
	}
	for name, verb := range verbs {
		for i, head := range heads {
			ctx, cancel := context.WithCancel(t.Context())
			source := table.Reader("t", io.MultiReader(strings.NewReader(head), stallingReader{cancel, t.Context().Done()}))
			if err := verb(ctx, source); !errors.Is(err, context.Canceled) {
				t.Errorf("%s of source %d gave the error %v", name, i, err)
			}
		}
	}
}

func TestALaterColumnDoesNotStandForItsTwinInCase(t *testing.T) {
	m := fitSpec(t, text("t,T,y\n1,5,7\n2,3,7\n3,9,15\n4,1,9\n"), regress.Spec{Formula: "y ~ t + T"})
	if _, err := m.Predict(t.Context(), text("T\n100\n"), regress.PredictOptions{}); !errors.Is(err, table.ErrNoColumn) {
		t.Errorf("got %v", err)
	}
	t.Chdir(t.TempDir())
	for name, rows := range map[string]string{"both.csv": "t,T,y\n1,5,7\n2,3,7\n3,9,15\n", "one.csv": "T,y\n4,9\n"} {
		if err := os.WriteFile(name, []byte(rows), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	_, err := regress.Fit(t.Context(), table.File("both.csv", "one.csv"), regress.Spec{Formula: "y ~ t"})
	if !errors.Is(err, table.ErrNoColumn) {
		t.Errorf("from two files: got %v", err)
	}
	// Two spellings of one column are still one input.
	m = fitSpec(t, text("x,y\n1,2\n2,6\n3,12\n4,20\n"), regress.Spec{Formula: "y ~ x + I(X*X)", Weights: "X"})
	for _, later := range []string{"x\n5\n", "X\n5\n"} {
		near(t, later, 1e-12, must(m.Predict(t.Context(), text(later), regress.PredictOptions{}))(t).Values, 30)
	}
}
