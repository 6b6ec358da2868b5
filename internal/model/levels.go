package model

import (
	"fmt"
	"strings"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// levelWarnings describes categories with one level, and levels that may be one, spelt in two ways.
func levelWarnings(l *design.Layout) (warnings []string) {
	for c, dictionary := range l.Levels {
		name := read.Quote(l.Categories[c].Name)
		if len(dictionary.Levels) == 1 && l.Intercept && !l.IsAbsorbed(c) {
			warnings = append(warnings, fmt.Sprintf("the column %s has only one level, %s, so it explains nothing",
				name, read.Quote(dictionary.Levels[0])))
		}
		if dictionary.AllWhole() || l.Categories[c].Parts != nil {
			continue
		}
		warnings = append(warnings, alikeLevels(dictionary.Levels, name)...)
		if input := l.Categories[c].Input; input >= 0 && l.Inputs[input].Kind == table.Code {
			warnings = append(warnings, equalCodes(dictionary.Levels, name)...)
		}
	}
	return warnings
}

func keptApart(a, b, name, relation, remedy string) []string {
	return []string{fmt.Sprintf("the levels %s and %s of column %s %s, and were kept apart; %s",
		read.Quote(a), read.Quote(b), name, relation, remedy)}
}

// alikeLevels describes the first two levels that differ only in case or by a full stop, if any do.
func alikeLevels(levels []string, name string) []string {
	spellings := map[string]string{}
	for _, level := range levels {
		folded := read.Fold(level)
		if other, found := spellings[folded]; found {
			return keptApart(other, level, name, "differ only in case", "--fold-case joins them")
		}
		if other, found := spellings[strings.TrimSuffix(folded, ".")]; found {
			return keptApart(other, level, name, "differ only by a full stop", correctTheFile)
		}
		spellings[folded] = level
	}
	return nil
}

const correctTheFile = "if they are one, correct the file"

// equalCodes describes the first two levels that are one number, as 1.1 and 1.10 are, if any are.
func equalCodes(levels []string, name string) []string {
	spellings := map[float64]string{}
	for _, level := range levels {
		value, exact := design.CodeValue(level)
		if !exact {
			continue
		}
		if other, found := spellings[value]; found {
			return keptApart(other, level, name, "are equal as numbers", correctTheFile)
		}
		spellings[value] = level
	}
	return nil
}
