//go:build ruleguard

// Package lint holds the project's own rules, which golangci-lint runs through ruleguard.
package lint

import "github.com/quasilyte/go-ruleguard/dsl"

// hiddenStep finds a statement in the head of an if or a switch that has nothing to do with its test.
func hiddenStep(m dsl.Matcher) {
	const message = "put this statement on a line of its own: the condition does not test it"

	m.Match(
		`if $x = $_; $test { $*_ }`, `if $x = $_; $test { $*_ } else { $*_ }`,
		`if $x = $_; $test { $*_ } else if $*_ { $*_ }`,
		`if $x := $_; $test { $*_ }`, `if $x := $_; $test { $*_ } else { $*_ }`,
		`if $x := $_; $test { $*_ } else if $*_ { $*_ }`,
	).Where(!m["test"].Contains(`$x`)).Report(message)

	m.Match(
		`if $x, $y = $_; $test { $*_ }`, `if $x, $y = $_; $test { $*_ } else { $*_ }`,
		`if $x, $y = $_; $test { $*_ } else if $*_ { $*_ }`,
		`if $x, $y := $_; $test { $*_ }`, `if $x, $y := $_; $test { $*_ } else { $*_ }`,
		`if $x, $y := $_; $test { $*_ } else if $*_ { $*_ }`,
	).Where(!m["test"].Contains(`$x`) && !m["test"].Contains(`$y`)).Report(message)

	m.Match(
		`if $_, $_, $*_ = $_, $_, $*_; $_ { $*_ }`, `if $_, $_, $*_ = $_, $_, $*_; $_ { $*_ } else { $*_ }`,
		`if $_, $_, $*_ = $_, $_, $*_; $_ { $*_ } else if $*_ { $*_ }`,
		`switch $_, $_, $*_ = $_, $_, $*_; { $*_ }`,
	).Report(message)

	m.Match(`if $step; $_ { $*_ }`, `if $step; $_ { $*_ } else { $*_ }`,
		`if $step; $_ { $*_ } else if $*_ { $*_ }`, `switch $step; { $*_ }`).
		Where(m["step"].Node.Is("ExprStmt") || m["step"].Node.Is("IncDecStmt") || m["step"].Text.Matches(`^[^=]*[-+*/|&]= `)).
		Report(message)

	m.Match(`switch $_ = $_; { $*_ }`).Report(message)
}

// crowdedLine finds an assignment of three things or more at once.
func crowdedLine(m dsl.Matcher) {
	m.Match(`$_, $_, $_, $*_ = $_, $_, $_, $*_`, `$_, $_, $_, $*_ := $_, $_, $_, $*_`).
		Report("give each of these steps a line of its own")
}
