package export

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/export/expr"
)

// A model of several quantiles has a result for each. Every target sorts their fits in its own way, so that they never cross.

func quantileNames(program *expr.Program) []string {
	return each(program.Quantiles, func(q expr.Quantile) string { return q.Name })
}

// sortedByNetwork returns some values in ascending order, by an insertion sort that is unrolled. Each step is used twice.
func sortedByNetwork(values []*expr.Node) []*expr.Node {
	sorted := slices.Clone(values)
	for k := range sorted {
		for j := k; j > 0; j-- {
			a, b := sorted[j-1], sorted[j]
			sorted[j-1], sorted[j] = expr.Apply(expr.Min, a, b), expr.Apply(expr.Max, a, b)
		}
	}
	return sorted
}

// sortedInSQL returns an expression for each of some values in ascending order.
func sortedInSQL(values []string) (sorted []string) {
	const alias = `"regress fit"` // which no column of the table may hide
	all := "SELECT " + values[0] + " AS " + alias + "\n  UNION ALL SELECT " + strings.Join(values[1:], "\n  UNION ALL SELECT ")
	for k := range values {
		sorted = append(sorted, fmt.Sprintf("(SELECT %s FROM (%s) AS fits ORDER BY 1 LIMIT 1 OFFSET %d)", alias, all, k))
	}
	return sorted
}

// namedInSQL returns a list for a SELECT.
func namedInSQL(quantiles []expr.Quantile, values []string) string {
	var items []string
	for k, q := range quantiles {
		items = append(items, "("+values[k]+`) AS "`+q.Name+`"`)
	}
	return strings.Join(items, ",\n") + "\n"
}

// sortedInExcel is sortedInSQL for a sheet. SUMPRODUCT has every release take the list as an array.
func sortedInExcel(values []string) (sorted []string) {
	var positions []string
	for k := range values {
		positions = append(positions, strconv.Itoa(k+1))
	}
	all := "CHOOSE({" + strings.Join(positions, ",") + "}," + strings.Join(values, ",") + ")"
	for _, position := range positions {
		sorted = append(sorted, "SUMPRODUCT(SMALL("+all+","+position+"))")
	}
	return sorted
}

// sourceQuantile is what a template knows of one.
type sourceQuantile struct {
	// Field is its name as an identifier, such as q0_9, and Fit names its variable.
	Name, Field, Fit string
}

func (p *sourcePrinter) declareQuantiles(program *expr.Program) {
	for _, q := range program.Quantiles {
		p.Quantiles = append(p.Quantiles, sourceQuantile{q.Name, strings.ReplaceAll(q.Name, ".", "_"), p.infix.print(q.Fit)})
	}
}
