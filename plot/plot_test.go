package plot_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/slider"
	"github.com/regress/regress/plot"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mixed(rows int) string {
	random := rand.New(rand.NewPCG(1, 1))
	csv := "x,skewed,day,kind,town,huge,tiny,same,w,평균,y\n"
	for r := range rows {
		x := 10 * random.Float64()
		skewed := math.Exp(2 * random.NormFloat64())
		csv += fmt.Sprintf("%g,%g,%d-%02d-15,%s,a town with a very long name %d,%g,%g,7,%d,%d,%g\n", x, skewed, 2001+r/12, 1+r%12,
			[]string{"<b>&", "\x1b[31mred"}[r%2], r%40, 1e150*x, 1e-150*x, 1+r%3, r, math.Exp(math.Sin(x)+math.Log(skewed)/2+random.NormFloat64()/4))
	}
	return csv
}

func subjectOf(t *testing.T, csv string, spec regress.Spec, candidates *regress.Candidates) (s plot.Subject) {
	t.Helper()
	source := func() table.Source { return table.Reader("t.csv", strings.NewReader(csv)) }
	var err error
	if candidates == nil {
		s.Model, err = regress.Fit(t.Context(), source(), spec)
	} else {
		s.Model, _, err = regress.Select(t.Context(), source(), spec, *candidates)
	}
	check(t, err)
	s.Rows, err = s.Model.Sample(t.Context(), source(), regress.SampleOptions{})
	check(t, err)
	return s
}

// texts returns what an SVG image says. It must be well formed, with finite coordinates.
func texts(t *testing.T, p *plot.Picture) (texts []string) {
	t.Helper()
	var svg bytes.Buffer
	check(t, p.WriteSVG(&svg, plot.Size{}))
	if bytes.Contains(svg.Bytes(), []byte("NaN")) || bytes.Contains(svg.Bytes(), []byte("Inf")) {
		t.Errorf("%s has a number that is not finite", p.Title)
	}
	for decoder := xml.NewDecoder(&svg); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		}
		check(t, err)
		if text, ok := token.(xml.CharData); ok && len(bytes.TrimSpace(text)) > 0 {
			texts = append(texts, string(text))
		}
	}
}

func TestEveryKindThatSuitsIsDrawn(t *testing.T) {
	csv := mixed(90)
	drawn := map[plot.Kind]bool{}
	formula := func(text string) regress.Spec { return regress.Spec{Formula: text} }
	for _, c := range []struct {
		csv        string
		spec       regress.Spec
		candidates *regress.Candidates
	}{
		{csv: "x,y\n1,2\n"}, {csv: "x,y\n0,1\n2,5\n"}, {csv: "x,y\n1,3\n2,3\n3,3\n4,3\n"}, {csv: "x,y\n1,1\n2,2\n3,3\n4,4\n5,5\n"},
		{csv: mixed(8), spec: formula("y ~ poly(x, 12)")},
		{spec: formula("y ~ 1")}, {spec: formula("y ~ same")}, {spec: formula("y ~ 0 + x")},
		{spec: formula("y ~ day")}, {spec: formula("y ~ town")},
		{spec: formula("huge ~ tiny")}, {spec: formula("tiny ~ huge + skewed")},
		{spec: formula("y ~ 평균 * kind")}, {spec: formula("y ~ w + C(w):x")},
		{spec: formula("I(1 / y) ~ spline(x, 5)")}, {spec: formula("log(y) ~ log(skewed) + sqrt(x) + town")},
		{spec: formula("I(y / x) ~ skewed")},
		{spec: formula("y ~ michaelis_menten(skewed)")}, {spec: formula("y ~ s(x) + s(skewed) + (1 | town)")},
		{spec: formula("kind ~ x")}, {spec: regress.Spec{Formula: "w ~ day + town", Family: regress.Poisson}},
		{spec: regress.Spec{Formula: "y ~ rbf(x, 14)", Weights: "w", Folds: 5}},
		{spec: regress.Spec{Formula: "y ~ x + skewed + town", Lasso: regress.Auto()}},
		{spec: regress.Spec{Formula: "y ~ x", Solver: regress.GD, Descent: regress.Descent{Rate: new(0.3), Epochs: new(30)}}},
		{spec: regress.Spec{Formula: "y ~ x", Solver: regress.GD, Descent: regress.Descent{Rate: new(0.3), Epochs: new(0)}}},
		{spec: regress.Spec{
			Formula: "y ~ x + skewed + kind", Hidden: []int{3},
			Solver: regress.Adam, Descent: regress.Descent{Rate: new(0.05), Epochs: new(20)},
		}},
		{spec: formula("y ~ poly(x, 0..14)"), candidates: &regress.Candidates{}},
		{spec: formula("y ~ poly(x, 1..7) + poly(skewed, 1..7)"), candidates: &regress.Candidates{}},
		{candidates: &regress.Candidates{Formulas: []string{"same ~ 1", "same ~ day"}}},
		{candidates: &regress.Candidates{Formulas: []string{"y ~ kind", "y ~ town"}}},
		{
			spec:       formula("y ~ spline(day, 4) + kind"),
			candidates: &regress.Candidates{Ridges: []regress.Penalty{regress.Lambda(0), regress.Lambda(10)}},
		},
	} {
		if c.csv == "" {
			c.csv = csv
		}
		full := subjectOf(t, c.csv, c.spec, c.candidates)
		full.Test, full.New = full.Rows, full.Rows
		t.Run(full.Model.Summary().Formula, func(t *testing.T) {
			for _, subject := range []plot.Subject{full, {Model: full.Model}} {
				for _, kind := range slider.Kinds(subject.Model.History()) {
					picture, err := plot.Draw(t.Context(), subject, plot.Kind(kind))
					check(t, err)
					checkMedia(t, picture, false)
				}
				for _, kind := range subject.Kinds() {
					picture, err := plot.Draw(t.Context(), subject, kind)
					check(t, err)
					checkMedia(t, picture, !drawn[kind] && !testing.Short())
					drawn[kind] = true
				}
			}
		})
	}
	for _, kind := range plot.Kinds() {
		if !drawn[kind] {
			t.Errorf("no model suited %s", kind)
		}
	}
}

func checkMedia(t *testing.T, p *plot.Picture, raster bool) {
	t.Helper()
	if len(texts(t, p)) == 0 || p.Caption == "" {
		t.Errorf("%s has no words", p.Title)
	}
	checkColumn(t, p)
	for _, window := range []plot.Terminal{{Columns: 20, Rows: 5}, {Columns: 77, Rows: 24}} {
		for line := range strings.Lines(p.Text(window)) {
			if uniseg.StringWidth(line) > window.Columns || strings.Contains(line, "\x1b") {
				t.Fatalf("%s has a line unfit for %d plain columns: %q", p.Title, window.Columns, line)
			}
		}
	}
	if !raster {
		return
	}
	var file bytes.Buffer
	_, err := p.WritePNG(&file, plot.Size{Width: 200, Height: 200})
	check(t, err)
	if config, err := png.DecodeConfig(&file); err != nil || config.Width != 600 || config.Height != 600 {
		t.Errorf("%s is %d by %d dots: %v", p.Title, config.Width, config.Height, err)
	}
	_, err = p.WritePDF(io.Discard, plot.Size{Width: 200, Height: 200})
	check(t, err)
}

func TestAxesCarryNamesAndDates(t *testing.T) {
	for formula, want := range map[string][]string{
		"y ~ day":              {"day", "y", "2004"},
		"y ~ 평균 + kind":        {"평균", "kind: <b>&"},
		"log(y) ~ log(skewed)": {"0.1", "10", "95% prediction band"},
	} {
		picture, err := plot.Draw(t.Context(), subjectOf(t, mixed(90), regress.Spec{Formula: formula}, nil), "")
		check(t, err)
		for _, text := range want {
			if got := texts(t, picture); !slices.Contains(got, text) {
				t.Errorf("%s: %q is not among %q", formula, text, got)
			}
		}
	}
}

func TestAnUnsuitableKindListsTheOthers(t *testing.T) {
	subject := subjectOf(t, mixed(20), regress.Spec{Formula: "y ~ x"}, nil)
	for kind, want := range map[plot.Kind]string{
		plot.Surface: "surface needs two numeric predictors; as things are, choose from fit, actual, effects",
		plot.Path:    "Spec.Lasso = Auto()",
		"pie":        "must be one of fit, smooths, calibration, roc",
	} {
		_, err := plot.Draw(t.Context(), subject, kind)
		if _, ok := errors.AsType[*regress.OptionError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", kind, err, want)
		}
	}
	subject.Rows = subjectOf(t, mixed(20), regress.Spec{Formula: "y ~ day"}, nil).Rows
	if _, err := plot.Draw(t.Context(), subject, ""); err == nil {
		t.Error("drew the sample of another model")
	}
}

func TestZeroValuesAreErrors(t *testing.T) {
	fitted := subjectOf(t, mixed(20), regress.Spec{Formula: "y ~ x"}, nil).Model
	for want, subjects := range map[string][]plot.Subject{
		"has no model":  {{}, {Model: &regress.Model{}}},
		"another model": {{Model: fitted, Rows: &summary.Sample{}}},
	} {
		for _, subject := range subjects {
			for _, kind := range append(plot.Kinds(), "") {
				if _, err := plot.Draw(t.Context(), subject, kind); err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("%q: got %v, want %q", kind, err, want)
				}
			}
		}
	}
	if kinds := (plot.Subject{}).Kinds(); kinds != nil {
		t.Errorf("%q suit a subject with no model", kinds)
	}
	for _, picture := range []*plot.Picture{nil, {}} {
		_, pngErr := picture.WritePNG(io.Discard, plot.Size{})
		_, saveErr := picture.Save(filepath.Join(t.TempDir(), "x.svg"), plot.Size{})
		for _, err := range []error{picture.WriteSVG(io.Discard, plot.Size{}), pngErr, saveErr} {
			if err == nil || !strings.Contains(err.Error(), "is empty") {
				t.Errorf("an empty picture gave the error %v", err)
			}
		}
		if text := picture.Text(plot.Terminal{}); text != "" {
			t.Errorf("an empty picture has the text %q", text)
		}
	}
}

func TestAlongWithNoNamesIsTheDefault(t *testing.T) {
	subject := subjectOf(t, mixed(20), regress.Spec{Formula: "y ~ x + skewed"}, nil)
	subject.Along = []string{}
	picture, err := plot.Draw(t.Context(), subject, plot.Effects)
	check(t, err)
	if said := texts(t, picture); !slices.Contains(said, "x") || !slices.Contains(said, "skewed") {
		t.Errorf("the picture says %q", said)
	}
}
