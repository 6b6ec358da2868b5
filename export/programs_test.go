package export_test

import (
	"math"
	"slices"

	"github.com/regress/regress"
	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/table"
)

// cells gives a row's cell by the name of its column.
type cells func(name string) string

// unknownLevel stands for a row that a program must refuse.
var unknownLevel = math.Inf(1)

// byHand returns the subject of a program, and of a plain function that says what it must compute.
func byHand(program *expr.Program, plain func(cells) float64) subject {
	s := subject{program: program, spec: regress.Spec{Formula: program.Formula}}
	for _, row := range rows {
		want := plain(func(name string) string { return row[slices.Index(names, name)] })
		s.want = append(s.want, want)
		s.unknown = append(s.unknown, want == unknownLevel)
	}
	return s
}

func reading(op expr.Op, column *expr.Column) *expr.Node { return &expr.Node{Op: op, Column: column} }

func columnX() *expr.Column { return &expr.Column{Name: "x", Kind: expr.Number, Low: -2, High: 2} }

func textColumn(name string, levels ...string) *expr.Column {
	return &expr.Column{Name: name, Kind: expr.Text, Levels: levels, Values: slices.Repeat([]float64{math.NaN()}, len(levels))}
}

func choose[T any](test bool, yes, no T) T {
	if test {
		return yes
	}
	return no
}

// handBuilt returns programs of conditions, matches, optional columns and open levels.
func handBuilt() []subject {
	return []subject{
		undefinedBranches(), undefinedTest(), levelInABranch(), matchAndCondition(), optionalColumns(), openLevels(), netsOfTwoShapes(),
	}
}

func undefinedBranches() subject {
	column := columnX()
	x := reading(expr.Input, column)
	positive := expr.Apply(expr.Less, expr.Of(0), x)
	log, floor := expr.Apply(expr.Log, x), expr.Apply(expr.Floor, x)
	root := expr.Apply(expr.Sqrt, expr.Times(expr.Of(-1), x))
	result := expr.Sum(
		expr.Of(100),
		expr.Apply(expr.If, positive, expr.Sum(expr.Times(log, log), expr.Apply(expr.Floor, log)), root),
		expr.Apply(expr.If, positive, expr.Sum(log, expr.Power(x, 0.3)), expr.Apply(expr.Atan, expr.Times(expr.Of(40), x))),
		expr.Apply(expr.If, expr.Apply(expr.Equal, floor, expr.Of(0)), expr.Of(7), expr.Over(expr.Of(1), floor)),
	)
	return byHand(&expr.Program{Formula: "undefined branches", Columns: []*expr.Column{column}, Result: result}, func(c cells) float64 {
		x := parseNumber(c("x"))
		log, floor := math.Log(x), math.Floor(x)
		return 100 + choose(x > 0, log*log+math.Floor(log)+log+math.Pow(x, 0.3), math.Sqrt(-x)+math.Atan(40*x)) + choose(floor == 0, 7, 1/floor)
	})
}

func undefinedTest() subject {
	column := columnX()
	x := reading(expr.Input, column)
	root := func(of *expr.Node) *expr.Node { return expr.Apply(expr.Sqrt, of) }
	test := expr.Apply(expr.Less, root(expr.Sum(x, expr.Of(1))), expr.Of(1))
	result := expr.Apply(expr.If, test, expr.Of(3), expr.Apply(expr.Max, expr.Of(0.5), root(expr.Minus(expr.Of(1), x))))
	return byHand(&expr.Program{Formula: "an undefined test", Columns: []*expr.Column{column}, Result: result}, func(c cells) float64 {
		x := parseNumber(c("x"))
		return choose(math.Abs(x) <= 1, choose(x < 0, 3, max(0.5, math.Sqrt(1-x))), math.NaN())
	})
}

func levelInABranch() subject {
	column := &expr.Column{Name: "code", Kind: expr.Number, Codes: []float64{0, 4, 6.5}, High: 6.5}
	test := expr.Apply(expr.Less, expr.Table([]float64{5, 1, 5}, reading(expr.Level, column)), expr.Of(2))
	result := expr.Apply(expr.If, test, expr.Of(3), expr.Of(8))
	return byHand(&expr.Program{Formula: "a level in a test", Columns: []*expr.Column{column}, Result: result}, func(c cells) float64 {
		return map[string]float64{"0": 8, "4": 3, "6.5": 8, "5": unknownLevel, "": math.NaN()}[c("code")]
	})
}

func matchAndCondition() subject {
	column := columnX()
	x := reading(expr.Input, column)
	match := &expr.Node{Op: expr.Match, Args: []*expr.Node{expr.Apply(expr.Floor, x)}, Values: []float64{-2, -1, 0, 1}}
	program := &expr.Program{
		Formula: "a match and a condition", Columns: []*expr.Column{column},
		Conditions: []*expr.Node{expr.Apply(expr.Less, x, expr.Of(1.5))},
		Result:     expr.Apply(expr.If, expr.Apply(expr.Less, x, expr.Of(-1)), expr.Of(9), expr.Table([]float64{1, 2, 3, 4}, match)),
	}
	return byHand(program, func(c cells) float64 {
		x := parseNumber(c("x"))
		return choose(x < -2, unknownLevel, choose(x >= 1.5, math.NaN(), choose(x < -1, 9, math.Floor(x)+3)))
	})
}

func optionalColumns() subject {
	x := &expr.Column{Name: "x", Kind: expr.Number, High: 2, Optional: true, Fill: 0.25}
	when := &expr.Column{Name: "when", Kind: expr.Time, Low: 18000, High: 21000, Optional: true, Fill: 19000}
	code := &expr.Column{Name: "code", Kind: expr.Number, Codes: []float64{0, 4, 6.5}, High: 6.5, Optional: true, Fill: 4, FillLevel: 2}
	city := textColumn("city", "busan", "new  york", "seoul")
	city.Optional, city.MissingLevel = true, true
	city.FillLevel = 3
	result := expr.Sum(
		reading(expr.Input, x), expr.Times(expr.Of(50), reading(expr.Missing, x)), reading(expr.Input, when), reading(expr.Missing, city),
		reading(expr.Input, code), expr.Table([]float64{10, 20, 30}, reading(expr.Level, code)),
		expr.Table([]float64{100, 200, 300, 400}, reading(expr.Level, city)),
	)
	program := &expr.Program{Formula: "optional columns", Columns: []*expr.Column{x, when, code, city}, Result: result}
	return byHand(program, func(c cells) float64 {
		ofCode := map[string]float64{"0": 10, "4": 24, "6.5": 36.5, "": 34}[c("code")]
		ofCity := map[string]float64{"busan": 100, "new  york": 200, "seoul": 300, "": 401}[c("city")]
		sum := choose(c("x") == "", 50.25, parseNumber(c("x"))) + choose(c("when") == "", 19000, table.Days(parseTime(c("when"))))
		return choose(ofCode == 0 || ofCity == 0, unknownLevel, sum+ofCode+ofCity)
	})
}

func openLevels() subject {
	city := &expr.Column{Name: "city", Kind: expr.Text, Open: true, Optional: true}
	odd := textColumn(oddText, "Aa", "a\nb", "a*", "서울")
	odd.Open = true
	result := expr.Sum(reading(expr.Missing, city), expr.Table([]float64{10, 20, 30, 40, 50}, reading(expr.Level, odd)))
	return byHand(&expr.Program{Formula: "open levels", Columns: []*expr.Column{city, odd}, Result: result}, func(c cells) float64 {
		position := slices.Index(odd.Levels, c(oddText))
		return choose(c(oddText) == "", math.NaN(), float64(choose(position < 0, 50, 10+10*position)+choose(c("city") == "", 1, 0)))
	})
}

func netsOfTwoShapes() subject {
	column := columnX()
	x := reading(expr.Input, column)
	narrow := &expr.Node{Op: expr.Net, Args: []*expr.Node{x}, Layers: []expr.Layer{
		{Bias: []float64{1}, Weights: []float64{2}, Activation: "tanh"},
		{Bias: []float64{9}, Weights: []float64{3}, Activation: "none"},
	}}
	wide := &expr.Node{Op: expr.Net, Args: []*expr.Node{x}, Layers: []expr.Layer{
		{Bias: []float64{-1, 1}, Weights: []float64{1, -2}, Activation: "relu"},
		{Bias: []float64{5}, Weights: []float64{3, 4}, Activation: "none"},
	}}
	result := expr.Apply(expr.If, expr.Apply(expr.Less, x, expr.Of(0)), narrow, wide)
	return byHand(&expr.Program{Formula: "nets of two shapes", Columns: []*expr.Column{column}, Result: result}, func(c cells) float64 {
		x := parseNumber(c("x"))
		return choose(x < 0, 9+3*math.Tanh(1+2*x), 5+3*max(x-1, 0)+4*max(1-2*x, 0))
	})
}
