package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/regress/regress/internal/fit/kinds"
)

// A cell is what becomes of one kind of model with one option or command.
type cell int

const (
	untried cell = iota
	works
	isRefused // in one line, before any rows are read
	isIdle    // it changes nothing, and a warning says so
)

// TestCombinations tries every kind of model with every option and command, and holds docs/combinations.md to what it finds.
// With -v, it lists the refusals. A short run tries a few of the kinds.
func TestCombinations(t *testing.T) {
	home, _ := os.Getwd()
	var columns []*column
	for i, kind := range modelKinds {
		if testing.Short() && i%6 != 0 {
			continue
		}
		t.Run(kind.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			c := &column{T: t, modelKind: kind, outcomes: map[string]outcome{}}
			c.prepare(home)
			c.fill()
			columns = append(columns, c)
		})
	}
	if len(columns) < len(modelKinds) {
		return
	}
	for _, kind := range kinds.All {
		if !slices.ContainsFunc(columns, func(c *column) bool { return strings.Contains(c.model, fmt.Sprintf(`"kind": %q`, kind.Name)) }) {
			t.Errorf("modelKinds has no model of the kind %q", kind.Name)
		}
	}
	checkCombinationsPage(t, columns)
}

func TestCombinationsHaveEveryFlag(t *testing.T) {
	alike := &cobra.Command{}
	new(input).register(alike)
	new(figure).register(alike)
	new(output).registerPath(alike, "")

	tried := map[string]string{"shard": "", "merge": mergeRound}
	for _, kind := range modelKinds {
		tried["fit"] += " " + kind.flags
	}
	for _, option := range fitOptions {
		tried["fit"] += " " + option.flags
	}
	tried["select"] = tried["fit"]
	tried["plan"] = tried["fit"]
	for _, use := range modelUses {
		name, rest, _ := strings.Cut(use.command, " ")
		tried[name] += " " + rest + " " + use.flags
	}
	for _, cmd := range newRoot().Commands() {
		flags, found := tried[cmd.Name()]
		if !found && kindless[cmd.Name()] == "" {
			t.Errorf("add the command %s to modelUses", cmd.Name())
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			isKindless := alike.Flag(flag.Name) != nil || slices.Contains(strings.Fields(kindless[cmd.Name()]), flag.Name)
			if !isKindless && !slices.Contains(strings.Fields(flags), "--"+flag.Name) {
				t.Errorf("add %s --%s to fitOptions or modelUses", cmd.Name(), flag.Name)
			}
		})
	}
}

// column is the cells of one kind.
type column struct {
	*testing.T
	modelKind
	model         string // the text of its plain model's file
	options, uses []cell
	outcomes      map[string]outcome // of the commands that others are compared with
}

// prepare writes the tables, and the model with no option. One row of the strangers has a town that is new.
func (c *column) prepare(home string) {
	rows := combinationRows()
	if c.saved != "" {
		write(c.T, "plain.json", readFile(c.T, filepath.Join(home, c.saved)))
		rows = readFile(c.T, filepath.Join(home, filepath.Dir(c.saved), "rows.csv"))
	}
	write(c.T, "rows.csv", rows)
	write(c.T, "strangers.csv", strings.Replace(rows, ",Bath,", ",York,", 1))
	if c.saved == "" {
		c.succeed(c.fit(fitOption{}, "plain.json"))
	}
	c.model = readFile(c.T, "plain.json")
}

func (c *column) fill() {
	if c.saved == "" {
		for _, option := range fitOptions {
			c.options = append(c.options, c.option(option))
		}
	}
	if c.command == "" {
		c.uses = []cell{c.selection(), c.inPieces()}
		for _, use := range modelUses {
			c.uses = append(c.uses, c.use(use))
		}
	}
}

// arguments returns those of a command that fits the kind with an option.
func (c *column) arguments(command string, option fitOption, model string) []string {
	formula, flags := c.formula, replaceFlags(strings.TrimSuffix(c.flags, option.displaces), option.beside)
	if option.edit != nil {
		formula = option.edit(formula)
	} else {
		flags = replaceFlags(flags, strings.Replace(option.flags, " z=", " "+cmp.Or(c.slope, "z")+"=", 1))
	}
	return append([]string{command, formula, "rows.csv", "-o", model}, strings.Fields(flags)...)
}

// replaceFlags returns the old flags and the new, without those old ones that the new name again.
func replaceFlags(old, added string) string {
	for flag := range strings.SplitSeq(" "+old, " --") {
		name, _, _ := strings.Cut(flag, " ")
		if name != "" && !slices.Contains(strings.Fields(added), "--"+name) {
			added += " --" + flag
		}
	}
	return added
}

// fit fits the kind with an option, and saves the model.
func (c *column) fit(option fitOption, model string) outcome {
	if c.command == "plan" {
		return c.fitInPieces(option, model)
	}
	return c.run(c.arguments(cmp.Or(c.command, "fit"), option, model)...)
}

const mergeRound = "merge shard.json --next plan.json -o MODEL"

// fitInPieces returns the outcome of the plan, with what the last merge printed.
func (c *column) fitInPieces(option fitOption, model string) outcome {
	plan := c.run(c.arguments("plan", option, "plan.json")...)
	if plan.status != 0 {
		return plan
	}
	merge := outcome{status: exitAnotherRound}
	for merge.status == exitAnotherRound {
		c.succeed(c.on(model, "shard plan.json rows.csv -o shard.json"))
		merge = c.on(model, mergeRound)
	}
	plan.result = c.succeed(merge)
	return plan
}

// on runs a command on a model.
func (c *column) on(model, command string) outcome {
	return c.run(strings.Fields(strings.ReplaceAll(command, "MODEL", model))...)
}

// once remembers an outcome by a key.
func (c *column) once(key string, find func() outcome) outcome {
	if _, known := c.outcomes[key]; !known {
		c.outcomes[key] = find()
	}
	return c.outcomes[key]
}

func (c *column) option(option fitOption) cell {
	if strings.Contains(c.flags, option.flags) { // it is the kind's own
		return works
	}
	if c.hasNoStrangers(option.beside) {
		return untried
	}
	observe := func(tried fitOption) outcome {
		got := c.fit(tried, "model.json")
		if got.status != 0 || option.changes == "" {
			return got
		}
		if c.command != "select" { // whose candidates may heed an option, and yet the same one win
			got.result = ""
		}
		got.result += c.succeed(c.on("model.json", option.changes))
		return got
	}
	return c.judge(observe(option), option.flags, func() outcome {
		return c.once(option.beside+option.changes, func() outcome { return observe(fitOption{beside: option.beside}) })
	})
}

func (c *column) use(use modelUse) cell {
	model := "plain.json"
	if c.saved != "" && use.after != nil || c.hasNoStrangers(use.command) {
		return untried
	}
	if use.after != nil {
		model = "model.json"
		if c.refuses(c.fit(*use.after, model)) {
			return isRefused
		}
	}
	without := func() outcome {
		return c.once(use.command+model, func() outcome { return c.on(model, use.command) })
	}
	nothing := func() outcome { return outcome{} }
	if use.flags == "" {
		return c.judge(without(), use.command, nothing)
	}
	if slices.Contains(use.same, c.name) {
		without = nothing
	}
	return c.judge(c.on(model, use.command+" "+use.flags), use.flags, without)
}

// hasNoStrangers reports whether some arguments name the strangers, for a model that has no levels for them to lack.
func (c *column) hasNoStrangers(args string) bool {
	return strings.Contains(args, "strangers.csv") && strings.Contains(c.formula, "town ==")
}

// judge returns the cell for the outcome of some flags, which must differ from the outcome without them.
func (c *column) judge(got outcome, flags string, without func() outcome) cell {
	flag, _, _ := strings.Cut(flags, " ")
	if c.refuses(got) {
		return isRefused
	}
	changed := got.result != without().result
	switch idle := strings.Contains(got.stderr, flag+" changes nothing"); {
	case idle && changed && !strings.Contains(got.result, "changes nothing"):
		c.Errorf("%q warns that %s changes nothing, but it does", got.args, flag)
	case idle:
		return isIdle
	case !changed && !strings.Contains(got.stderr, flag+" does not apply"): // which depends on the winner of a selection
		c.Errorf("%q ignores %s", got.args, flags)
	}
	return works
}

// selection compares the kind's formula with that of a transformed predictor.
func (c *column) selection() cell {
	if c.saved != "" {
		return untried
	}
	other := regexp.MustCompile(`\bz\b`).ReplaceAllString(c.formula, "abs(z)")
	got := c.run(append(c.arguments("select", fitOption{flags: "--cv 3"}, "model.json"), other)...)
	if c.refuses(got) {
		return isRefused
	}
	if !strings.Contains(got.result, "2 candidates") {
		c.Errorf("%q printed\n%s", got.args, got.result)
	}
	return works
}

// inPieces wants a plan, a shard and a merge to give the error that a fit does.
func (c *column) inPieces() cell {
	if c.saved != "" {
		return untried
	}
	if c.refuses(c.fitInPieces(fitOption{}, "model.json")) {
		return isRefused
	}
	rmse := regexp.MustCompile(`(?s)RMSE.*?\d\.\d{3}`)
	merged := c.succeed(c.on("model.json", "score MODEL rows.csv"))
	fitted := c.succeed(c.on("plain.json", "score MODEL rows.csv"))
	if want := rmse.FindString(fitted); want == "" || rmse.FindString(merged) != want {
		c.Errorf("a fit in pieces scores\n%s\nbut a fit scores\n%s", merged, fitted)
	}
	return works
}

// mend matches the part of a refusal that says what to do.
var mend = regexp.MustCompile(`; | must be `)

// refuses reports whether a command failed. It must then have said why in one line, which it also says when its tables do not exist.
func (c *column) refuses(got outcome) bool {
	if got.status == 0 {
		return false
	}
	c.Logf("%s | %s", strings.Join(got.args, " "), strings.TrimSpace(got.stderr))
	blind := slices.Clone(got.args)
	for i, arg := range blind {
		if arg == "rows.csv" || arg == "strangers.csv" {
			blind[i] = "absent.csv"
		}
	}
	switch {
	case got.result != "" || !oneLine.MatchString(got.stderr):
		c.Errorf("%q is not refused in one line:\n%s%s", got.args, got.result, got.stderr)
	case c.run(blind...).stderr != got.stderr:
		c.Errorf("%q is refused only once the rows are read: %s", got.args, got.stderr)
	case !mend.MatchString(got.stderr):
		c.Errorf("%q is refused with no advice: %s", got.args, got.stderr)
	}
	return true
}

// succeed returns the result of a command that must work.
func (c *column) succeed(got outcome) string {
	if got.status != 0 {
		c.Errorf("%q failed: %s", got.args, got.stderr)
	}
	return got.result
}

// outcome is how a command ended.
type outcome struct {
	args   []string
	status int
	// result is what it printed, and what it wrote to files called out.
	result string
	stderr string
}

// run runs regress without starting a process, which would take longer than most of these commands do.
func (c *column) run(args ...string) outcome {
	defer func() {
		if fault := recover(); fault != nil {
			c.Errorf("%q panics", args)
			panic(fault)
		}
	}()
	got := outcome{args: args}
	got.stderr = capture(c.T, &os.Stderr, "stderr", func() {
		got.result = capture(c.T, &os.Stdout, "stdout", func() { got.status = run(args) })
	})
	written, _ := filepath.Glob("out.*")
	for _, path := range written {
		got.result += readFile(c.T, path)
		if err := os.Remove(path); err != nil {
			c.Fatal(err)
		}
	}
	return got
}

// capture returns what a function writes to a standard stream, by way of a file.
func capture(t *testing.T, stream **os.File, path string, do func()) string {
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	defer func(old *os.File) { *stream = old }(*stream)
	*stream = file
	do()
	return readFile(t, path)
}

func write(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}
