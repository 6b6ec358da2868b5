package choose

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/rows"
)

// ladder builds ever more flexible variants of a formula, as far as there are rows to fit them.
type ladder struct {
	*rows.Training
	base    Entry
	terms   []term
	entries []Entry
}

// widest is the most columns of a variant. It bounds the time that a ladder takes.
const widest = 320

// penalties are those of a variant.
type penalties struct{ ridge, lasso fit.Penalty }

var autoRidge, autoLasso = penalties{ridge: fit.Auto}, penalties{lasso: fit.Auto}

// Ladder returns the candidates to try for a plain formula: the constant, the
// formula itself, curves, interactions, logarithms and penalties. The survey was a census.
func Ladder(training *rows.Training, base Entry) ([]Entry, error) {
	l := &ladder{Training: training, base: base}
	response, terms, err := readTerms(base.Design, l.Survey)
	if err != nil {
		return nil, err
	}
	l.terms = terms
	l.add("constant", response.text+" ~ 1", penalties{})
	layout, err := l.Survey.Layout(base.Design)
	if err != nil {
		return nil, l.Fault("%v", err)
	}
	width := layout.Width()
	l.addAsGiven(width)
	if width > widest || terms == nil {
		return l.entries, nil
	}
	l.climb(response.text, "", false)
	if response.skewed && !l.iterates() {
		l.climb("log("+response.text+")", "log response, ", true)
	}
	l.addNets(width)
	return l.entries, nil
}

// iterates reports whether the response has a family. Its link takes the place of a logarithm, and each fit takes many passes.
func (l *ladder) iterates() bool { return l.base.Design.Response.Family != nil }

// slow reports whether a variant would take too long. The work of a pass grows as the rows times the square of the columns.
func (l *ladder) slow(width int, p penalties) bool {
	most := 1e11
	switch {
	case !l.iterates():
	case p != penalties{}:
		most = 2e7 // it has a path for each fold
	case family.FoldsNear(l.Survey.Rows, width, l.Folds.K):
		most = 1e10
	default:
		most = 5e8 // each fold has passes of its own
	}
	return width > 1 && float64(l.Survey.Rows)*float64(width*width) > most
}

// entry returns the one for a design under some penalties.
func (l *ladder) entry(name string, d *design.Design, p penalties) Entry {
	options := l.base.Options
	options.Ridge, options.Lasso = p.ridge, p.lasso
	return Entry{Name: nameOr(name, d.Formula) + options.Suffix(), Design: d, Options: options}
}

// addAsGiven adds the formula itself, with and without penalties.
func (l *ladder) addAsGiven(width int) {
	d, n := l.base.Design, l.Survey.Rows
	determined := int64(width) < n && !l.Wide(d)
	if width > 1 && (determined || n < 4) { // under 4 rows are too few to choose a penalty
		l.entries = append(l.entries, l.entry("as given", d, penalties{}))
	}
	if n < 4 || !l.penaltiesHelp(width) {
		return
	}
	l.entries = append(l.entries, l.entry("as given", d, autoRidge))
	if width <= 2*widest || l.Wide(d) { // else a path for each fold of each fold would be slow
		l.entries = append(l.entries, l.entry("as given", d, autoLasso))
	}
}

// penaltiesHelp reports whether the formula itself is worth trying under penalties.
func (l *ladder) penaltiesHelp(width int) bool {
	n, f := l.Survey.Rows, l.base.Design.Response.Family
	switch {
	case f == nil:
		return width > 3
	case n > 1000*int64(width), n > 20*int64(width) && l.slow(width, autoRidge): // they would take long, and gain little
		return false
	}
	return width > 3 || width > 1 && f.Name == family.Binomial // even one column may separate the outcomes
}

// addNets adds nets where there are predictors to combine, rows enough to learn
// how, and not so many that a fit for each fold would be slow.
func (l *ladder) addNets(width int) {
	n := l.Survey.Rows
	if len(l.terms) < 2 || n < 300 || n < 10*int64(width) || n > 25_000 || l.Folds.K > 2*rows.DefaultFolds {
		return
	}
	for _, ridge := range []float64{0.1, 10} { // for clean data, and for noisy
		options := l.base.Options
		options.Solver, options.NoScale = "", false
		options.Hidden = []int{32, 32}
		options.Ridge = fit.Fixed(ridge * l.Survey.MeanWeight())
		options.Steps.Epochs = new(int(min(2e6/n, 400)))
		l.entries = append(l.entries, Entry{Name: "neural net" + options.Suffix(), Design: l.base.Design, Options: options})
	}
}

// climb adds the variants for one form of the response.
func (l *ladder) climb(response, prefix string, logged bool) {
	degrees, sizes := l.flexibility(logged)
	lead := response + " ~ "
	if !l.base.Design.Intercept {
		lead += "0 + "
	}
	try := func(name, right string) { l.add(prefix+name, lead+right, penalties{}) }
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
		try(fmt.Sprintf("splines of %d columns", size), splines)
		if size >= sizes[1] {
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
		line := term{text: form(t), distinct: t.distinct}
		if curve := line.curve("spline", 4); curve != line.text {
			pairs += " - " + line.text + " + " + curve
		}
	}
	try("splines and interactions", pairs)
	if !logged {
		l.add("splines and interactions", lead+pairs, autoRidge)
		l.add("splines and interactions", lead+pairs, autoLasso)
	}
}

// flexibility returns the degrees of the polynomials and the sizes of the splines to try.
// One curve may be more flexible than several, and a logged response gets only a few.
func (l *ladder) flexibility(logged bool) (degrees, sizes []int) {
	curved := 0
	for _, t := range l.terms {
		if t.distinct > 2 {
			curved++
		}
	}
	degrees, sizes = []int{2, 3}, []int{3, 5, 8}
	if curved == 1 {
		degrees, sizes = []int{2, 3, 4, 5, 6}, []int{3, 4, 6, 8, 12, 16, 24}
	}
	if logged {
		return degrees[:1], []int{sizes[0], sizes[len(sizes)/2], sizes[len(sizes)-1]}
	}
	return degrees, sizes
}

func (l *ladder) sum(spell func(term) string) string {
	parts := make([]string, len(l.terms))
	for i, t := range l.terms {
		parts[i] = spell(t)
	}
	return strings.Join(parts, " + ")
}

// add adds a variant, unless it is there already, or is too wide for the rows or the time.
func (l *ladder) add(name, formula string, p penalties) {
	recipe := l.base.Design.Recipe
	if offset := l.base.Design.OffsetLabel(); offset != "" {
		formula += " + " + offset
	}
	recipe.Formula, recipe.Dot = formula, nil
	d, err := design.New(recipe)
	if err != nil {
		return // past a limit
	}
	layout, err := l.Survey.Layout(d)
	if err != nil {
		return
	}
	n, width := float64(l.Survey.Rows), float64(layout.Width())
	mostColumns := max(n/3, min(0.7*n, 8), 1)
	if p != (penalties{}) {
		mostColumns = min(4*n, math.Floor(n/12)*n)
	}
	same := func(other Entry) bool {
		return penalties{other.Options.Ridge, other.Options.Lasso} == p && d.Within(other.Design) != nil && other.Design.Within(d) != nil
	}
	if width > min(mostColumns, widest) || l.slow(layout.Width(), p) || slices.ContainsFunc(l.entries, same) {
		return
	}
	entry := l.entry(name, d, p)
	entry.Invented = width > 1
	l.entries = append(l.entries, entry)
}

// nameOr returns a formula that is short enough for a table, or else its description.
func nameOr(description, formula string) string {
	if len([]rune(formula)) <= 36 {
		return formula
	}
	return description
}
