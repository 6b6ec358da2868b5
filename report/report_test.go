package report_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/plot"
	"github.com/regress/regress/report"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// These would end a script, run one, or fetch an image, if the page took them for markup.
const oddName, oddLevel = `</script><i id="leak">"x'`, `<img id="leak" src="leak.png" onerror="document.title=1">&amp;`

func selected(t *testing.T) plot.Subject {
	const rows = 40
	random := rand.New(rand.NewPCG(1, 2))
	x := make([]float64, rows)
	y := make([]float64, rows)
	group := make([]string, rows)
	for r := range rows {
		x[r] = float64(r)
		group[r] = "!plain"
		if r%2 == 1 {
			group[r] = oddLevel
		}
		y[r] = x[r]/8 + math.Sin(x[r]/7) + float64(r%2) + 0.1*random.NormFloat64()
	}
	var subject plot.Subject
	var err error
	source := table.Columns(table.Numbers(oddName, x), table.Strings("group", group), table.Numbers("y", y))
	spec := regress.Spec{Formula: "y ~ poly(`" + oddName + "`, 1..9) + group", Sampling: keep(&subject)}
	subject.Model, _, err = regress.Select(t.Context(), source, spec, regress.Candidates{})
	check(t, err)
	return subject
}

func keep(subject *plot.Subject) regress.Sampling {
	return regress.Sampling{Receive: func(rows *summary.Sample) { subject.Rows = rows }, Thorough: true}
}

func written(t testing.TB, subject plot.Subject) string {
	var page bytes.Buffer
	check(t, report.Write(t.Context(), &page, subject))
	return page.String()
}

func TestThePageRunsFromPlainWordsToCoefficients(t *testing.T) {
	subject := selected(t)
	page := written(t, subject)
	rest := page
	parts := []string{
		`id="verdict"`, `id="miss"`, `id="drivers"`, "by cross-validated RMSE", `type="range"`,
		`aria-label="The candidates"`, `id="statistics"`,
		`id="fit"`, "rows that the model learned from", `id="residuals"`, `id="leverage"`, `id="learning"`,
		`id="equation"`, `aria-label="Coefficients"`,
	}
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%s is missing, or out of order", part)
		}
	}
	if strings.Contains(page, `id="leak"`) || strings.Count(page, "</script>") != 1 {
		t.Error("text from the data became markup")
	}
	alone := written(t, plot.Subject{Model: subject.Model})
	if strings.Contains(alone, `id="residuals"`) || !strings.Contains(alone, `type="range"`) {
		t.Error("the model alone should give the slider, and no residuals")
	}
}

func TestThePageWorksInABrowser(t *testing.T) {
	b := newBrowser(t)
	path := filepath.Join(t.TempDir(), "report.html")
	check(t, report.Save(t.Context(), path, selected(t)))
	b.open("file://" + path)
	b.want("elements made from the data", `document.querySelectorAll("#leak, img, i").length`, "0")
	b.want("the level, as text", `document.querySelector("#model").textContent.includes(`+quoted(oddLevel)+`)`, "true")

	// The curve, the cursor on the errors, and the readout.
	const shown = `[...document.querySelectorAll("[data-frame]")].filter(e => e.getBoundingClientRect().height > 0)`
	for i := 0; i < 10 && b.evaluate("document.activeElement.type") != "range"; i++ {
		b.press("Tab", "9")
	}
	b.press("Home", "36")
	seen := map[string]bool{}
	for degree := 1; degree <= 9; degree++ {
		b.want("the frames shown", shown+`.map(e => e.dataset.frame)`, fmt.Sprintf("%[1]d,%[1]d,%[1]d", degree))
		announced := fmt.Sprintf(`/, %d\).*(stiff|right|fitted) RMSE: .*cross-validated /.test(document.activeElement.ariaValueText)`, degree)
		b.want("what a screen reader says", announced, "true")
		seen[b.evaluate(shown+`[0].innerHTML`)] = true
		b.press("ArrowRight", "39")
	}
	if len(seen) != 9 {
		t.Errorf("9 degrees drew %d curves", len(seen))
	}

	const colours = `[getComputedStyle(document.body).backgroundColor, getComputedStyle(document.querySelector("figure svg path")).fill]`
	b.do("Emulation.setEmulatedMedia", `{"features": [{"name": "prefers-color-scheme", "value": "dark"}]}`)
	b.want("dark mode", colours, "rgb(20, 23, 27),rgb(20, 23, 27)")
	b.do("Emulation.setEmulatedMedia", `{"media": "print", "features": [{"name": "prefers-color-scheme", "value": "dark"}]}`)
	b.want("print", colours, "rgb(255, 255, 255),rgb(255, 255, 255)")

	requests := 0
	for _, event := range b.events {
		switch event.Method {
		case "Runtime.exceptionThrown", "Log.entryAdded":
			t.Errorf("%s: %s", event.Method, event.Params)
		case "Network.requestWillBeSent":
			if !bytes.Contains(event.Params, []byte(`"url":"data:`)) {
				requests++
			}
		}
	}
	if requests != 1 {
		t.Errorf("the browser made %d requests, where the page itself should be the only one", requests)
	}
}

func TestADatesCoefficientHasItsUnit(t *testing.T) {
	page := written(t, fitted(t, shops(), regress.Spec{Formula: "y ~ day"}))
	if coefficients := between(page, `aria-label="Coefficients"`, "</table>"); !strings.Contains(coefficients, "day (per day)") {
		t.Error(coefficients)
	}
}

func TestNoiseIsNotGreen(t *testing.T) {
	page := written(t, fitted(t, shops(), regress.Spec{Formula: "y ~ shop"}))
	if opening := between(page, "<header>", "</header>"); !strings.Contains(opening, `class="card useless"><h2>Do not rely on it`) {
		t.Error(opening)
	}
}

func long(rows int) table.Source {
	random := rand.New(rand.NewPCG(3, 4))
	y := make([]float64, rows)
	var columns []table.Series
	for j := range 20 {
		x := make([]float64, rows)
		for r := range x {
			x[r] = random.NormFloat64()
			y[r] += x[r] + random.NormFloat64()/4
		}
		columns = append(columns, table.Numbers(fmt.Sprint("x", j), x))
	}
	return table.Columns(append(columns, table.Numbers("y", y))...)
}

func TestALongTableGivesASmallPage(t *testing.T) {
	var subject plot.Subject
	source := long(50_000)
	candidates := regress.Candidates{Ridges: []regress.Penalty{regress.Lambda(0), regress.Lambda(1e4)}}
	m, _, err := regress.Select(t.Context(), source, regress.Spec{Sampling: keep(&subject)}, candidates)
	check(t, err)
	subject.Model, subject.Test = m, subject.Rows
	if size := len(written(t, subject)); size > 3e6 {
		t.Errorf("the page has %d bytes", size)
	}
}

func BenchmarkTwoMillionRows(b *testing.B) {
	source := long(2_000_000)
	b.Run("fit", func(b *testing.B) {
		for b.Loop() {
			_, err := regress.Fit(b.Context(), source, regress.Spec{})
			check(b, err)
		}
	})
	b.Run("fit and report", func(b *testing.B) {
		for b.Loop() {
			var subject plot.Subject
			m, err := regress.Fit(b.Context(), source, regress.Spec{Sampling: keep(&subject)})
			check(b, err)
			subject.Model = m
			b.ReportMetric(float64(len(written(b, subject)))/1e6, "MB/page")
		}
	})
}

func TestASubjectWithNoModelIsAnError(t *testing.T) {
	for _, subject := range []plot.Subject{{}, {Model: &regress.Model{}}} {
		var page bytes.Buffer
		err := report.Write(t.Context(), &page, subject)
		if err == nil || !strings.Contains(err.Error(), "has no model") || page.Len() > 0 {
			t.Errorf("got %d bytes, and the error %v", page.Len(), err)
		}
	}
}
