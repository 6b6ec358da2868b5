package dataset

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"
	"unicode"

	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// checkCondition finds what is wrong with a condition before any data is read.
func checkCondition(text string) error {
	if text == "" {
		return nil
	}
	f, err := formula.ParseCondition(text)
	if err != nil {
		return err
	}
	return bind.CheckCalls(f)
}

// condition binds the table's condition for a pass. It is nil if there is none.
func (d *Dataset) condition(ctx context.Context, rules *design.Rules) (*design.Condition, error) {
	if d.Where == "" {
		return nil, nil
	}
	f, err := d.respell(d.Where, formula.ParseCondition)
	if err != nil {
		return nil, err
	}
	known := bind.Table{Kinds: map[string]table.Kind{}, Spellings: map[string]read.Spelling{}, FoldCase: rules.FoldCase, By: rules.By}
	for _, name := range namesIn(f.Right) {
		column, err := d.Find(name)
		if err != nil || d.Names()[column] != name { // a constant, such as pi
			continue
		}
		if known.Kinds[name], err = d.kindFor(ctx, rules, column); err != nil {
			return nil, err
		}
		known.Spellings[name] = cmp.Or(rules.Spellings[name], d.Spelling(column))
	}
	return design.NewCondition(f, known)
}

// kindFor returns the kind of one of the condition's columns. A model's own number or time is read as the model reads it.
func (d *Dataset) kindFor(ctx context.Context, rules *design.Rules, column int) (table.Kind, error) {
	name := d.Names()[column]
	for _, in := range rules.Inputs {
		if own, err := d.Find(in.Name); err == nil && own == column && in.Kind.Numeric() {
			return in.Kind, nil
		}
	}
	if kind, asked := d.whereKinds[name]; asked {
		return kind, nil
	}
	kinds, err := d.Kinds(ctx, []int{column})
	if err != nil {
		return "", err
	}
	d.hasText = d.hasText || kinds[0] == table.Text
	asked := map[string]table.Kind{name: kinds[0]} // a new map, since copies of the dataset share the old
	maps.Copy(asked, d.whereKinds)
	d.whereKinds = asked
	return kinds[0], nil
}

// judgeAbsences describes the levels that were compared with, and that no row holds. One that looks
// misspelt stops a fit. Other rows for a model may well lack a level, so they get at most a warning.
func (d *Dataset) judgeAbsences(absences []design.Absence, anyRows bool) (warnings []string, err error) {
	const most = 5
	for _, a := range absences {
		if d.partial && !a.InTerm { // the whole table answers for its condition
			continue
		}
		nearest := read.Nearest(a.Level, a.Others)
		misspelt := nearest != "" && !differInDigits(a.Level, nearest)
		if !d.described && (a.InTerm || !misspelt && anyRows) {
			continue
		}
		problem := fmt.Sprintf("no row has the level %s in column %s", read.Quote(a.Level), read.Quote(a.Column))
		if len(a.Others) > 0 {
			problem += "; " + read.Suggest(a.Level, a.Others, "levels")
		}
		if misspelt && d.described {
			return nil, d.fault(read.ErrNewLevel, "%s", problem)
		}
		warnings = append(warnings, problem)
		if len(warnings) == most {
			break
		}
	}
	return warnings, nil
}

// differInDigits reports whether two levels are of one series, as S12 and S13 are.
func differInDigits(a, b string) bool {
	withoutDigits := func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}
	return strings.Map(withoutDigits, a) == strings.Map(withoutDigits, b)
}

// RefuseLags returns an error if some inputs, or the condition, have a lag. It is for rows that follow others which are gone.
func (d *Dataset) RefuseLags(inputs []design.Input) error {
	lag := design.FirstLag(inputs)
	if f, err := formula.ParseCondition(d.Where); err == nil {
		for e := range f.Nodes() {
			if bind.IsCall(e, "lag") {
				lag = e.String()
			}
		}
	}
	if lag == "" {
		return nil
	}
	return fmt.Errorf("%s needs the earlier rows, which an update or a piece never has; add the lag as a column, or fit all the rows", lag)
}
