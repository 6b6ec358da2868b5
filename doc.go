// Package regress fits regression models to tables of any length, exactly.
//
// [FitXY] takes plain slices. [Fit] takes a formula and any [table.Source]: a
// file, a stream, columns, structs, a query's result or a matrix.
//
//	m, err := regress.Fit(ctx, table.File("homes.csv"), regress.Spec{Formula: "price ~ poly(area, 2) + city"})
//	fmt.Println(m)
//
// A [Model] never changes, holds no training rows, and is safe to share
// between goroutines. It predicts whole tables ([Model.Predict]) or single
// rows ([Model.Predictor]), and is saved as JSON ([Model.Save], [Load]). An
// [Accumulator] learns from rows as they come.
//
// The package never prints. A fault in the data is a [*table.Error], one in a
// formula a [*FormulaError], and one in the options an [*OptionError]. Errors
// name the fields to set, and [errors.Is] finds the usual ones, such as [ErrOption].
package regress
