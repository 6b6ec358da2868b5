package train

import (
	"fmt"
	"strings"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/table"
)

// levelWarnings describes categories with one level, and levels that may be one, spelt in two ways.
func levelWarnings(l *design.Layout) (warnings []string) {
	for c, dictionary := range l.Levels {
		name := table.Quote(l.Inputs[l.Categories[c]].Name)
		if len(dictionary.Levels) == 1 && l.Intercept {
			warnings = append(warnings, fmt.Sprintf("the column %s has only one level, %s, so it explains nothing", name, table.Quote(dictionary.Levels[0])))
		}
		spellings, values := map[string]string{}, map[float64]string{}
		for _, level := range dictionary.Levels {
			folded := table.Fold(level)
			if other, found := spellings[folded]; found {
				warnings = append(warnings, fmt.Sprintf("the levels %s and %s of column %s differ only in case, and were kept apart; --fold-case joins them",
					table.Quote(other), table.Quote(level), name))
				break
			}
			if bare, dotted := strings.CutSuffix(level, "."); dotted && spellings[table.Fold(bare)] != "" {
				warnings = append(warnings, fmt.Sprintf("the levels %s and %s of column %s differ only by a full stop, and were kept apart; if they are one, correct the file",
					table.Quote(spellings[table.Fold(bare)]), table.Quote(level), name))
				break
			}
			if value, exact := design.CodeValue(level); exact && l.Inputs[l.Categories[c]].Kind == table.Code {
				if other, found := values[value]; found {
					warnings = append(warnings, fmt.Sprintf("the levels %s and %s of column %s are equal as numbers, and were kept apart; if they are one, correct the file",
						table.Quote(other), table.Quote(level), name))
					break
				}
				values[value] = level
			}
			spellings[folded] = level
		}
	}
	return warnings
}
