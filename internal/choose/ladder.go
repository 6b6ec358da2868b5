package choose

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/internal/train"
)

// ladder builds ever more flexible variants of a formula, as far as the rows can bear them.
type ladder struct {
	*train.Experiment
	base    *train.Candidate
	terms   []term
	entries []Entry
}

// widest is the most columns of a variant. It bounds the time that a ladder takes.
const widest = 320

// Ladder returns the candidates to try for a plain formula: the constant, the
// formula itself, curves, interactions, logarithms and penalties.
func Ladder(e *train.Experiment, base *train.Candidate) ([]Entry, error) {
	l := &ladder{Experiment: e, base: base}
	response, terms, err := readTerms(base.Design, e.Survey)
	if err != nil {
		return nil, err
	}
	l.terms = terms
	l.add("constant", response.text+" ~ 1", penalty.Search{})
	layout, err := e.Survey.Layout(base.Design)
	if err != nil {
		return nil, e.Fault("%v", err)
	}
	width := layout.Width()
	if width > 1 && (int64(width) < e.Survey.Rows && !e.Wide(base.Design) || e.Survey.Rows < 4) {
		l.entries = append(l.entries, Entry{Name: nameOr("as given", base.Design.Formula), Candidate: base})
	}
	if width > 3 && e.Survey.Rows >= 4 {
		for _, search := range []penalty.Search{{AutoRidge: true}, {AutoLasso: true}} {
			if search.AutoLasso && width > 2*widest && !e.Wide(base.Design) {
				continue // a path for each fold of each fold would be slow
			}
			method := train.Method{Search: search, NoScale: base.NoScale}
			l.entries = append(l.entries, Entry{Name: nameOr("as given", base.Design.Formula) + Suffix(method), Candidate: &train.Candidate{Design: base.Design, Method: method}})
		}
	}
	if width > widest || terms == nil {
		return l.entries, nil
	}
	l.climb(response.text, "", false)
	if response.skewed {
		l.climb("log("+response.text+")", "log response, ", true)
	}
	l.addNet(width)
	return l.entries, nil
}

// addNet adds a net where there are predictors to combine, rows enough to learn
// how, and not so many that a fit for each fold would be slow.
func (l *ladder) addNet(width int) {
	rows := l.Survey.Rows
	if len(l.terms) < 2 || rows < 300 || rows < 10*int64(width) || rows > 25_000 || l.Folds.K > 2*train.DefaultFolds {
		return
	}
	for _, ridge := range []float64{0.1, 10} { // for clean data, and for noisy
		method := train.Method{IsNet: true, Steps: l.base.Steps}
		method.Ridge = ridge * l.Survey.MeanWeight()
		method.Steps.Hidden, method.Steps.Ridge, method.Steps.Epochs = []int{32, 32}, &method.Ridge, new(int(min(2e6/rows, 400)))
		l.entries = append(l.entries, Entry{Name: "neural net" + Suffix(method), Candidate: &train.Candidate{Design: l.base.Design, Method: method}})
	}
}

// climb adds the variants for one form of the response.
func (l *ladder) climb(response, prefix string, logged bool) {
	curved := 0
	for _, t := range l.terms {
		if t.distinct > 2 {
			curved++
		}
	}
	degrees, sizes := []int{2, 3}, []int{3, 5, 8}
	if curved == 1 {
		degrees, sizes = []int{2, 3, 4, 5, 6}, []int{3, 4, 6, 8, 12, 16, 24}
	}
	if logged {
		degrees, sizes = degrees[:1], []int{sizes[0], sizes[len(sizes)/2], sizes[len(sizes)-1]}
	}
	lead := response + " ~ "
	if !l.base.Design.Intercept {
		lead += "0 + "
	}
	try := func(name, right string) { l.add(prefix+name, lead+right, penalty.Search{}) }
	plain := func(t term) string { return t.text }

	try("as given", l.sum(plain))
	try("logs of skewed predictors", l.sum(term.logged))
	for _, degree := range degrees {
		try(fmt.Sprint("polynomials of degree ", degree), l.sum(func(t term) string { return t.curve("poly", degree) }))
	}
	var seasons string
	for _, t := range l.terms {
		seasons += t.seasons()
	}
	try("as given, with seasons", l.sum(plain)+seasons)
	for _, size := range sizes {
		splines := l.sum(func(t term) string { return t.curve("spline", size) })
		if try(fmt.Sprintf("splines of %d columns", size), splines); size >= sizes[1] {
			try(fmt.Sprintf("splines of %d columns, with seasons", size), splines+seasons)
		}
	}
	if len(l.terms) < 2 {
		return
	}
	form := plain
	if logged {
		form = term.logged
	}
	pairs := "(" + l.sum(form) + ")^2"
	try("interactions", pairs)
	// A spline holds the line, so the line's own column gives way to it.
	for _, t := range l.terms {
		if curve := (term{text: form(t), distinct: t.distinct}).curve("spline", 4); curve != form(t) {
			pairs += " - " + form(t) + " + " + curve
		}
	}
	try("splines and interactions", pairs)
	if !logged {
		l.add("splines and interactions", lead+pairs, penalty.Search{AutoRidge: true})
		l.add("splines and interactions", lead+pairs, penalty.Search{AutoLasso: true})
	}
}

func (l *ladder) sum(spell func(term) string) string {
	parts := make([]string, len(l.terms))
	for i, t := range l.terms {
		parts[i] = spell(t)
	}
	return strings.Join(parts, " + ")
}

// add adds a variant, unless it is there already, or is too wide for the rows or the time.
func (l *ladder) add(name, formula string, search penalty.Search) {
	recipe, method := l.base.Design.Recipe, train.Method{Search: search, NoScale: l.base.NoScale}
	recipe.Formula, recipe.Dot = formula, nil
	d, err := design.New(recipe)
	if err != nil {
		return // past a limit
	}
	layout, err := l.Survey.Layout(d)
	if err != nil {
		return
	}
	rows, width := float64(l.Survey.Rows), float64(layout.Width())
	bearable := max(rows/3, min(0.7*rows, 8), 1)
	if method.Penalised() {
		bearable = min(4*rows, math.Floor(rows/12)*rows)
	}
	same := func(other Entry) bool {
		return other.Search == search && d.Within(other.Design) != nil && other.Design.Within(d) != nil
	}
	if width > min(bearable, widest) || width > 1 && rows*width*width > 1e11 || slices.ContainsFunc(l.entries, same) {
		return
	}
	l.entries = append(l.entries, Entry{Name: nameOr(name, formula) + Suffix(method), Candidate: &train.Candidate{Design: d, Method: method}, Invented: width > 1})
}

// nameOr returns a formula that is short enough for a table, or else its description.
func nameOr(description, formula string) string {
	if len([]rune(formula)) <= 36 {
		return formula
	}
	return description
}

// Suffix returns what a candidate's name says of its method.
func Suffix(m train.Method) (suffix string) {
	describe := func(name string, value float64, auto bool) {
		if auto {
			suffix += ", " + name + " auto"
		} else if value > 0 {
			suffix += fmt.Sprintf(", %s %.6g", name, value)
		}
	}
	if m.IsNet {
		sizes := strings.Trim(strings.ReplaceAll(fmt.Sprint(m.Steps.Hidden), " ", ","), "[]")
		suffix = ", hidden " + cmp.Or(sizes, "auto")
	}
	describe("ridge", m.Ridge, m.AutoRidge)
	describe("lasso", m.Lasso, m.AutoLasso)
	return suffix
}
