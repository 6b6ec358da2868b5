package export

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/export/expr"
)

// distinctValues returns the value of each level, or NaN where another level has the same.
func distinctValues(column *expr.Column) []float64 {
	counts := map[float64]int{}
	for _, value := range column.Values {
		counts[value]++
	}
	values := slices.Clone(column.Values)
	for i, value := range values {
		if counts[value] > 1 {
			values[i] = math.NaN()
		}
	}
	return values
}

// levelNames returns the texts that find each level: its own, and among codes
// the other usual ways to write its value, such as 4.0 for 4 and TRUE for true.
func levelNames(column *expr.Column) [][]string {
	taken := map[string]bool{}
	for _, level := range column.Levels {
		taken[level] = true
	}
	names := make([][]string, len(column.Levels))
	distinct := distinctValues(column)
	for i, level := range column.Levels {
		names[i] = []string{level}
		if !column.Coded {
			continue
		}
		for _, name := range otherNames(level, distinct[i]) {
			if !taken[name] {
				taken[name] = true
				names[i] = append(names[i], name)
			}
		}
	}
	return names
}

// otherNames returns the usual spellings of a code. The value is NaN if another level shares it.
func otherNames(level string, value float64) (names []string) {
	plain := strconv.FormatFloat(value, 'f', -1, 64)
	whole, err := strconv.Atoi(level)
	switch {
	case err == nil && strconv.Itoa(whole) == level && math.Abs(float64(whole)) < 1<<53: // 7.0 is 7, even beside 007
		return []string{level + ".0", level + ".00"}
	case math.IsNaN(value) || strings.HasSuffix(level, "%"):
		return nil
	case strings.EqualFold(level, "true"):
		return []string{"true", "True", "TRUE", "1"}
	case strings.EqualFold(level, "false"):
		return []string{"false", "False", "FALSE", "0"}
	case strings.Contains(plain, "."):
		return []string{plain, plain + "0"}
	}
	return []string{plain, plain + ".0"}
}

// firstCollision returns two texts that have the same key, if any do. An empty key matches nothing.
func firstCollision(texts []string, key func(i int) string) (first, second string, found bool) {
	seen := map[string]string{}
	for i, text := range texts {
		own := key(i)
		if other, taken := seen[own]; taken && own != "" {
			return other, text, true
		}
		seen[own] = text
	}
	return "", "", false
}

// missingTexts returns the cells of a text column that stand for a missing value, of which the first is empty.
func missingTexts(column *expr.Column) []string {
	words := slices.DeleteFunc(slices.Clone(column.MissingWords), func(word string) bool {
		return word == "" || slices.Contains(column.Levels, word)
	})
	return append([]string{""}, words...)
}

func isMatch(n *expr.Node) bool { return n.Op == expr.Match }

// unchecked returns the categories and the matches that a row could fail without any effect on the
// result of an expression: those that it does not use, as after a lasso, or uses only in a condition.
func unchecked(program *expr.Program) (columns []*expr.Column, matches []*expr.Node) {
	reaches := map[*expr.Node]bool{program.Result: true} // no quantile's fit does, since a sort may pass over a missing value
	read := map[*expr.Column]bool{}
	for _, n := range slices.Backward(program.Nodes()) {
		switch {
		case !reaches[n]:
			if isMatch(n) {
				matches = append(matches, n)
			}
		case n.Op == expr.Level:
			read[n.Column] = true
		case !slices.Contains([]expr.Op{expr.If, expr.Less, expr.Equal, expr.Max, expr.Min, expr.Interval}, n.Op):
			for _, arg := range n.Args {
				reaches[arg] = true
			}
		}
	}
	slices.Reverse(matches)
	return slices.DeleteFunc(slices.Clone(program.Columns), func(c *expr.Column) bool { return read[c] || c.Size() == 0 }), matches
}
