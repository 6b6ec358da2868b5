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
	// levelSums is 0 unless the variants share a large category. It then bounds their sums.
	levelSums int
}

// widest is the most columns of a variant. It bounds the time that a ladder takes.
const widest = 320

const loggedPrefix = "log response, "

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
	if l.addForecasts(response) {
		return l.entries, nil
	}
	l.add("constant", response.text+" ~ 1", penalties{})
	layout, err := l.Survey.Layout(base.Design)
	if err != nil {
		return nil, l.Fault("%v", err)
	}
	width := layout.Width()
	l.addAsGiven(width)
	if shrunken := width > widest && l.addForLevels(response, layout); !shrunken || width <= 2*widest {
		l.addPenalised(width)
	}
	if width > widest || terms == nil {
		return l.entries, nil
	}
	l.climb(response.text, "", false)
	if response.skewed && !l.iterates() && !base.Design.Sigma { // error bars are in the response's own units
		l.climb("log("+response.text+")", loggedPrefix, true)
	}
	return l.entries, nil
}

// iterates reports whether the response has a family. Its link takes the place of a logarithm, and each fit takes many passes.
func (l *ladder) iterates() bool { return l.base.Design.Family != "" }

// ofQuantile reports whether a quantile is fitted.
func (l *ladder) ofQuantile() bool { return l.base.Options.Quantiles != nil }

// unpenalised reports whether the loss is one for which neither penalties nor smooths are proposed.
func (l *ladder) unpenalised() bool { return l.ofQuantile() || l.base.Options.Loss != "" }

// slow reports whether a variant would take too long. The work of a pass grows as the rows times the square of the columns.
func (l *ladder) slow(width int, p penalties) bool {
	most := 1e11
	switch {
	case l.ofQuantile():
		most = 2.5e8 // each fold has passes of its own
	case l.base.Options.Loss != "":
		most = 1e8 // each fold has some twenty passes of its own, and perhaps a search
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
	options.Smooths = d.Smooths != nil
	return Entry{Name: nameOr(name, d.Formula) + options.Suffix(), Design: d, Options: options, description: name}
}

// addAsGiven adds the formula itself, if the rows determine it.
func (l *ladder) addAsGiven(width int) {
	d, n := l.base.Design, l.Survey.Rows
	determined := int64(width) < n && !l.Wide(d)
	if width > 1 && (determined || n < 4 || l.unpenalised()) { // under 4 rows are too few to choose a penalty
		l.entries = append(l.entries, l.entry("as given", d, penalties{}))
	}
}

// addPenalised adds the formula itself under penalties.
func (l *ladder) addPenalised(width int) {
	d := l.base.Design
	if l.Survey.Rows < 4 || l.unpenalised() || !l.penaltiesHelp(width) {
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
	smooth := l.smoother()
	if smooth != nil {
		try("smooths", l.sum(smooth))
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
	// A curve holds the line, so the line's own column gives way to it.
	withCurves := func(spell func(term) string) string {
		right := pairs
		for _, t := range l.terms {
			line := term{text: form(t), distinct: t.distinct}
			if curve := spell(line); curve != line.text {
				right += " - " + line.text + " + " + curve
			}
		}
		return right
	}
	splines := withCurves(func(t term) string { return t.curve("spline", 4) })
	try("splines and interactions", splines)
	if !logged {
		l.add("splines and interactions", lead+splines, autoRidge)
		l.add("splines and interactions", lead+splines, autoLasso)
	}
	if !logged && smooth != nil {
		try("smooths and interactions", withCurves(smooth))
	}
}

// smoother returns how to spell a term as a smooth, or nil if none has values enough. The more there are, the smaller each is.
func (l *ladder) smoother() func(term) string {
	const fewestValues, columns, smallest = 8, 90, 6
	count := 0
	for _, t := range l.terms {
		if t.distinct >= fewestValues {
			count++
		}
	}
	if count == 0 {
		return nil
	}
	size := max(min(columns, int(l.Survey.Rows/2))/count, smallest)
	return func(t term) string {
		switch {
		case t.distinct < fewestValues:
			return t.curve("poly", 2)
		case size >= design.CurveSize:
			return "s(" + t.text + ")"
		}
		return fmt.Sprintf("s(%s, k=%d)", t.text, size)
	}
}

// addUnder adds the terms of another entry, under the ladder's family.
func (l *ladder) addUnder(e Entry, response string) {
	_, right, _ := strings.Cut(e.Design.Formula, "~")
	before, name := len(l.entries), familyName(l.base.Design.Family)
	description := strings.TrimPrefix(e.description, loggedPrefix)
	if e.Invented {
		l.add(description, response+" ~"+right, penalties{})
	} else {
		l.addRecipe(description, l.base.Design.Recipe, penalties{})
	}
	if len(l.entries) > before {
		l.entries[before].Name += ", " + name
	}
}

// familyName is a family without its power.
func familyName(family string) string { return strings.Split(family, ":")[0] }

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
	l.addRecipe(name, recipe, p)
}

func (l *ladder) addRecipe(name string, recipe design.Recipe, p penalties) {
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
	if p != (penalties{}) || d.Smooths != nil {
		if l.unpenalised() {
			return
		}
		mostColumns = min(4*n, math.Floor(n/12)*n)
	}
	same := func(other Entry) bool {
		return penalties{other.Options.Ridge, other.Options.Lasso} == p && d.Within(other.Design) != nil && other.Design.Within(d) != nil
	}
	// With fewer rows to a column, a variant can bend to an outlier. One of a few columns is too stiff to, and so needs fewer.
	if l.base.Options.Loss != "" && width > max(n/10, min(n/5, 5), 1) {
		return
	}
	if p != (penalties{}) && n > 100*width { // the search would take long, and could gain under 0.5%
		return
	}
	if width > mostColumns || l.tooCostly(layout, p) || slices.ContainsFunc(l.entries, same) {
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
