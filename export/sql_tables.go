package export

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/export/expr"
)

// lookup gives NULL for an unknown level.
func (p *sqlPrinter) lookup(values []float64, positions []*expr.Node) string {
	if len(positions) == 0 {
		return p.signed(values[0])
	}
	if slices.ContainsFunc(positions, p.isCostly) {
		return p.packedLookup(values, positions)
	}
	inner, outer := positions[:len(positions)-1], positions[len(positions)-1]
	size := len(values) / outer.Size()
	results := make([]string, outer.Size())
	for i := range results {
		results[i] = p.lookup(values[i*size:][:size], inner)
	}
	if outer.Op == expr.Level {
		return p.levelCases(outer.Column, results)
	}
	var text strings.Builder
	if isMatch(outer) {
		for i, value := range outer.Values {
			text.WriteString(" WHEN " + p.signed(value) + " THEN " + results[i])
		}
		return "(CASE " + p.print(outer.Args[0]) + text.String() + " END)"
	}
	for i, at := range outer.Values {
		text.WriteString(" WHEN " + p.print(outer.Args[0]) + " < " + p.signed(at) + " THEN " + results[i])
	}
	return "(CASE" + text.String() + " ELSE " + results[len(outer.Values)] + " END)"
}

// isCostly reports whether a position comes of whole numbers that lie close together, and of a long argument, as the
// hour of a date does. A CASE would repeat that argument for each value: even the short form is expanded by DuckDB.
func (p *sqlPrinter) isCostly(position *expr.Node) bool {
	const longArgument, widestGap = 2000, 10
	keys := position.Values
	if len(keys) < 3 || slices.ContainsFunc(keys, func(x float64) bool { return x != math.Floor(x) }) {
		return false
	}
	return keys[len(keys)-1]-keys[0] < widestGap*float64(len(keys)) && len(p.print(position.Args[0])) > longArgument
}

// packedLookup cuts an entry out of a text that holds them all, and so computes each position once.
func (p *sqlPrinter) packedLookup(values []float64, positions []*expr.Node) string {
	width := len(slices.MaxFunc(each(values, p.signed), func(a, b string) int { return len(a) - len(b) }))
	var offsets []string
	stride := 1
	for _, position := range positions {
		offset, stands := p.offset(position)
		offsets = append(offsets, fmt.Sprintf("CAST(%s AS INTEGER)*%d", offset, stride*width))
		var spread []float64
		for outer := range slices.Chunk(values, stride*position.Size()) {
			for _, at := range stands {
				spread = append(spread, outer[int(at)*stride:][:stride]...)
			}
		}
		values = spread
		stride *= len(stands)
	}
	packed := strings.Join(each(values, func(value float64) string { return fmt.Sprintf("%*s", width, p.signed(value)) }), "")
	return sqlFloat(fmt.Sprintf("SUBSTR('%s', %s + 1, %d)", packed, strings.Join(offsets, " + "), width))
}

// offset prints a whole number from 0, and returns the position that each of its values stands for.
func (p *sqlPrinter) offset(position *expr.Node) (text string, stands []float64) {
	if !p.isCostly(position) {
		return p.lookup(upTo(position.Size()), []*expr.Node{position}), upTo(position.Size())
	}
	x, keys := position.Args[0], position.Values
	first, last := keys[0], keys[len(keys)-1]
	for _, step := range upTo(int(last-first) + 1) {
		atMost, _ := slices.BinarySearch(keys, first+step+0.5)
		stands = append(stands, float64(atMost))
	}
	if isMatch(position) { // whose test has passed
		floats.AddConst(-1, stands)
		return p.print(x) + " - " + p.factor(expr.Of(first)), stands
	}
	text = fmt.Sprintf("CASE WHEN %[1]s < %[2]s THEN 0 WHEN %[1]s >= %[3]s THEN %[4]d ELSE FLOOR(%[1]s) - %[2]s + 1 END",
		p.print(x), p.factor(expr.Of(first)), p.signed(last), len(stands))
	return text, append([]float64{0}, stands...)
}

// upTo returns 0, 1, …, n − 1.
func upTo(n int) []float64 {
	numbers := make([]float64, n)
	for i := range numbers {
		numbers[i] = float64(i)
	}
	return numbers
}
