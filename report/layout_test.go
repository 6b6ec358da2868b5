package report_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/regress/regress"
	"github.com/regress/regress/plot"
	"github.com/regress/regress/table"
)

// everyKind returns the saved model of each kind and part, with rows where it can read them, and some models with awkward tables.
func everyKind(t *testing.T) map[string]plot.Subject {
	const folder = "../internal/acceptance/testdata/format2"
	paths, err := filepath.Glob(folder + "/*.json")
	if err != nil || len(paths) < 30 {
		t.Fatalf("found %d saved models: %v", len(paths), err)
	}
	subjects := map[string]plot.Subject{"many candidates": manyCandidates(t)}
	for _, path := range paths {
		m, err := regress.Load(path)
		check(t, err)
		rows, _ := m.Sample(t.Context(), table.File(folder+"/rows.csv"), regress.SampleOptions{})
		subjects[filepath.Base(path)] = plot.Subject{Model: m, Rows: rows}
	}
	for name, spec := range map[string]regress.Spec{
		"yes or no":   {Formula: "sold ~ " + longName + " + day + shop", Folds: 5, Test: shops()},
		"many digits": {Formula: "y ~ poly(day, 5) * " + longName, StdErrors: "hc3", Test: shops()},
		"many groups": {Formula: "y ~ poly(" + longName + ", 3) + day", By: []string{"shop"}},
	} {
		subjects[name] = fitted(t, shops(), spec)
	}
	return subjects
}

const longName = "floor_area_of_the_shop_in_square_metres"

func shops() table.Source {
	random := rand.New(rand.NewPCG(5, 6))
	var area, y []float64
	var sold, shop []string
	var days []time.Time
	for r := range 360 {
		area = append(area, 6*random.Float64())
		y = append(y, 1e6*(math.Sin(area[r])+float64(r)/200+random.NormFloat64()/5))
		sold = append(sold, fmt.Sprint(random.Float64() < area[r]/6))
		shop = append(shop, fmt.Sprint("shop ", r%18))
		days = append(days, time.Date(2024, 1, 1+r, 0, 0, 0, 0, time.UTC))
	}
	return table.Columns(table.Numbers("y", y), table.Numbers(longName, area), table.Times("day", days),
		table.Strings("sold", sold), table.Strings("shop", shop))
}

func fitted(t *testing.T, source table.Source, spec regress.Spec) (subject plot.Subject) {
	t.Helper()
	m, err := regress.Fit(t.Context(), source, spec)
	check(t, err)
	rows, err := m.Sample(t.Context(), source, regress.SampleOptions{})
	check(t, err)
	return plot.Subject{Model: m, Rows: rows}
}

// manyCandidates has 24, whose long names differ only in their middles. Only the last has every term that matters.
func manyCandidates(t *testing.T) (subject plot.Subject) {
	var candidates regress.Candidates
	for degree := range 12 {
		for _, other := range []string{"", " + shop"} {
			candidates.Formulas = append(candidates.Formulas, fmt.Sprintf("y ~ poly(%s, %d)%s + I(%[1]s > 3)", longName, degree+1, other))
		}
	}
	candidates.Formulas[23] = "y ~ poly(" + longName + ", 5) + day"
	var err error
	subject.Model, _, err = regress.Select(t.Context(), shops(), regress.Spec{Folds: 5, Sampling: keep(&subject)}, candidates)
	check(t, err)
	return subject
}

// screen is a window or a sheet. A4 leaves 718 pixels between the page's margins.
type screen struct {
	width, height int
	media, scheme string
}

var (
	phone      = screen{390, 844, "screen", "light"}
	smallPhone = screen{360, 844, "screen", "dark"}
	tablet     = screen{768, 1024, "screen", "light"}
	desktop    = screen{1280, 720, "screen", "dark"}
	paper      = screen{718, 1016, "print", "dark"}
)

func (b *browser) use(s screen) {
	const metrics = `{"width": %d, "height": %d, "deviceScaleFactor": 1, "mobile": false}`
	const media = `{"media": %q, "features": [{"name": "prefers-color-scheme", "value": %q}]}`
	b.do("Emulation.setDeviceMetricsOverride", fmt.Sprintf(metrics, s.width, s.height))
	b.do("Emulation.setScrollbarsHidden", `{"hidden": true}`)
	b.do("Emulation.setEmulatedMedia", fmt.Sprintf(media, s.media, s.scheme))
	// The page takes its new size with a later frame.
	const twoFrames = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
	b.do("Runtime.evaluate", `{"expression": "`+twoFrames+`", "awaitPromise": true}`)
}

// show opens the page about a subject, with the functions of faults.js.
func (b *browser) show(subject plot.Subject) {
	path := filepath.Join(b.TempDir(), "report.html")
	check(b.T, os.WriteFile(path, []byte(written(b.T, subject)), 0o600))
	b.open("file://" + path)
	faults, err := os.ReadFile("testdata/faults.js")
	check(b.T, err)
	b.do("Runtime.evaluate", `{"expression": `+quoted(string(faults))+`}`)
}

func TestEveryKindIsLegibleOnEveryScreen(t *testing.T) {
	b := newBrowser(t)
	subjects := everyKind(t)
	for _, name := range slices.Sorted(maps.Keys(subjects)) {
		b.show(subjects[name])
		b.evaluate(`document.querySelectorAll(".unfold input").forEach(box => box.click())`)
		for s, faults := range map[screen]string{
			phone:      "smallText(), cutText(), belowTheFirstScreen()",
			smallPhone: "smallText(), cutText()",
			tablet:     "smallText(), cutText()",
			desktop:    "smallText(), cutText(), belowTheFirstScreen(), faint()",
			paper:      "cutText()",
		} {
			b.use(s)
			if found := b.evaluate("[" + faults + "].flat().slice(0, 4)"); found != "" {
				t.Errorf("%s, on %v: %s", name, s, found)
			}
		}
	}
}

func TestEveryKindOpensInPlainWordsAndExplainsItsStatistics(t *testing.T) {
	jargon := regexp.MustCompile(`--|~|²|NaN|Inf|%!|RMSE|AUC|(?i)residual|varian|devian|coefficient|validat|quantile|regress|predictor`)
	tags := regexp.MustCompile(`<[^>]*>`)
	for name, subject := range everyKind(t) {
		for _, rows := range []plot.Subject{subject, {Model: subject.Model}} {
			page := written(t, rows)
			opening := tags.ReplaceAllString(between(page, "<header>", "</header>"), " ")
			if word := jargon.FindString(opening); word != "" || !strings.Contains(opening, "±") && !strings.Contains(opening, "of pairs") {
				t.Errorf("%s opens with %q, or with no miss: %s", name, word, opening)
			}
			if statistics := between(page, "<dl>", "</dl>"); strings.Contains(statistics, "<small></small></dt>") {
				t.Errorf("%s leaves a statistic unexplained: %s", name, statistics)
			}
			if _, last, _ := strings.Cut(page, `id="model"`); strings.Contains(last, "<figure") {
				t.Errorf("%s has a picture after its coefficients", name)
			}
		}
	}
}

func between(text, start, end string) string {
	_, text, _ = strings.Cut(text, start)
	text, _, _ = strings.Cut(text, end)
	return text
}

func TestALongComparisonLeadsWithItsWinner(t *testing.T) {
	b := newBrowser(t)
	b.use(phone)
	b.show(manyCandidates(t))
	const rows = `all("#selection tbody tr")`
	b.want("the count", `document.querySelector("#selection .listing small").innerText`, "24 candidates, the best first")
	b.want("the first row", rows+`[0].matches(".best") && /\+ day about right/.test(`+rows+`[0].innerText)`, "true")
	b.want("the rows shown", rows+".length", "10")
	b.want("the names on the chart", `new Set(all("#candidate-errors text[text-anchor=end]").map(e => e.textContent)).size`, "24")
	b.want("the slider is on the second screen", `all("#control")[0].getBoundingClientRect().bottom < 2 * innerHeight`, "true")
	b.evaluate(`all("#selection .unfold")[0].click()`)
	b.want("the rows shown on request", rows+".length", "24")
	b.evaluate(`all("#selection .unfold")[0].click()`)

	b.use(paper)
	b.want("the rows in print", rows+".length", "24")
	b.want("the header, which repeats", `getComputedStyle(document.querySelector("#selection thead")).display`, "table-header-group")
	b.want("controls in print", `all("input").length + "," + /slider|Show the other/i.test(document.body.innerText)`, "0,false")
}
