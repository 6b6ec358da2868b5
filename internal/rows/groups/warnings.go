package groups

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/regress/regress/internal/base/words"
)

// Warning is one about a group.
type Warning struct {
	Levels []string
	Text   string
}

// Digest words the warnings of any number of groups in a few lines. Of many, it gives one of each sort, and counts the rest.
func (k Key) Digest(warnings []Warning) (lines []string) {
	const most = 8
	var examples []Warning
	counts := map[string]int{}
	for _, w := range warnings {
		sort := sortOf(w.Text)
		counts[sort]++
		if counts[sort] == 1 || len(warnings) <= most {
			examples = append(examples, w)
		}
	}
	untold := len(warnings)
	for _, w := range examples[:min(len(examples), most)] {
		line := fmt.Sprintf("in %s: %s", k.Label(w.Levels), w.Text)
		untold--
		if alike := counts[sortOf(w.Text)] - 1; alike > 0 && len(warnings) > most {
			line += fmt.Sprintf(" (and %s more like it)", words.Whole(alike))
			untold -= alike
		}
		lines = append(lines, line)
	}
	if untold > 0 {
		lines = append(lines, "the groups have "+words.Count(untold, "more warning"))
	}
	return lines
}

// sortOf returns how a warning starts, without its figures or its plurals.
func sortOf(warning string) string {
	const enough = 24
	letters := strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) || r == 's' {
			return -1
		}
		return r
	}, warning)
	return letters[:min(len(letters), enough)]
}

// Ungrouped describes the rows that are in no group, whose fate was as given.
func (k Key) Ungrouped(fate string, rows int64) []string {
	if rows == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s %s with a missing value in %s", fate, words.Count(rows, "row"), strings.Join(k.Names(), " or "))}
}
