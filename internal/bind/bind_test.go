package bind

import (
	"slices"
	"testing"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
)

var columns = Table{Kinds: map[string]read.Kind{"x": read.Number, "d": read.Time, "g": read.Text, "y": read.Number}}

func bound(t *testing.T, text string, known Table) (*Binder, Expression) {
	t.Helper()
	f, err := formula.Parse("y ~ I(" + text + ")")
	if err != nil {
		t.Fatal(err)
	}
	b := New(f, known)
	x, err := b.Bind(f.Right)
	if err != nil {
		t.Fatal(err)
	}
	return b, x
}

func TestConstantsAreAsInR(t *testing.T) {
	for text, want := range map[string]float64{
		"round(2.5) + round(-3.5)": -2, "round(0.15, 1)": 0.1, "round(0.25, 1)": 0.2, "round(0.35, 1)": 0.3, "round(1250, -2)": 1200,
		"-7 %% 3": 2, "ceiling(-1.5)": -1, "pmin(3, 1, 2)": 1, "2 %in% 1:3": 1, "ifelse(FALSE, log(0), 4)": 4,
		`as.Date("1970-02-01")`: 31,
	} {
		if _, x := bound(t, text, columns); x.Node.Op != expr.Constant || x.Node.Value != want {
			t.Errorf("%s is %v, want %v", text, x.Node.Value, want)
		}
	}
}

func TestEachWayToReadAColumnIsOneInput(t *testing.T) {
	b, _ := bound(t, `x + lag(log(x) + lag(x, 2)) + (g == "a") + (g %in% c("b", "a")) + lag(x, by=g) + lag(x, 0)`, columns)
	want := []Input{
		{Name: "x", Kind: read.Number}, {Name: "x", Kind: read.Number, Lag: 1}, {Name: "x", Kind: read.Number, Lag: 3},
		{Name: "g", Kind: read.Text, Among: ListOf("a", "b")}, {Name: "x", Kind: read.Number, Lag: 1, By: ListOf("g")},
	}
	if !slices.Equal(b.Inputs, want) {
		t.Errorf("the inputs are %v, want %v", b.Inputs, want)
	}
}

func TestWhatIsInsideIsLearnedFirst(t *testing.T) {
	known := columns
	for _, want := range []string{"x", "scale(x)^2"} {
		b, _ := bound(t, "scale(scale(x)^2) + cut(x, 3)", known)
		if len(b.Unlearned) != 1 || b.Unlearned[0].Label != want {
			t.Fatalf("asked for %v, want %s", b.Unlearned, want)
		}
		known.Learned = append(known.Learned, Statistic{Of: want, SD: 2, High: 1})
	}
}

func TestTextBesideADateIsInTheColumnsOrder(t *testing.T) {
	known := columns
	known.Spellings = map[string]read.Spelling{"d": {Date: read.DayFirst}}
	_, x := bound(t, `d - "01/02/1970"`, known)
	if days := x.Node.Args[1].Value; days != 31 {
		t.Errorf("the date is day %v, want 31", days)
	}
}
