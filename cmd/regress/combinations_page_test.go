package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// checkCombinationsPage holds the tables of docs/combinations.md to the cells that were found, or with -redraw writes them.
func checkCombinationsPage(t *testing.T, columns []*column) {
	const first = "## The kinds\n"
	page := filepath.Join(repository, "docs", "combinations.md")
	text := readFile(t, page)
	introduction, _, _ := strings.Cut(text, first)
	found := introduction + first + kindsTable() +
		"\n## Fitting\n" + cellsTable("Option", optionNames(), columns, func(c *column) []cell { return c.options }) +
		"\n## Commands\n" + cellsTable("Command", useNames(), columns, func(c *column) []cell { return c.uses })
	if *redraw {
		write(t, page, found)
	} else if found != text {
		t.Error("docs/combinations.md is out of date; run go test ./cmd/regress -run Combinations -redraw, and read what changed")
	}
}

func kindsTable() string {
	text := "\n| Kind | As it is tried |\n|---|---|\n"
	for _, kind := range modelKinds {
		call := code(cmp.Or(kind.command, "fit") + " '" + kind.formula + "' " + kind.flags)
		if kind.saved != "" {
			call = "A saved model that `select` chose"
		}
		text += "| " + kind.name + " | " + call + " |\n"
	}
	return text
}

func optionNames() (names []string) {
	for _, option := range fitOptions {
		name := option.flags
		if strings.HasPrefix(option.beside, "--test") || strings.HasPrefix(option.beside, "--solver") {
			name = strings.Join(strings.Fields(option.beside)[:2], " ") + " " + name
		}
		names = append(names, name)
	}
	return names
}

func useNames() []string {
	names := []string{"select", "plan"}
	brief := strings.NewReplacer(" MODEL MODEL", " A B", " MODEL", "", " rows.csv", "", " strangers.csv", "", " --where x<1", "")
	for _, use := range modelUses {
		names = append(names, brief.Replace(use.command+" "+use.flags))
	}
	return names
}

// cellsTable has one line for all the names that work with the same kinds.
func cellsTable(heading string, names []string, columns []*column, cellsOf func(*column) []cell) string {
	var lines []string
	sharing := map[string][]string{}
	for i, name := range names {
		byCell := map[cell][]string{}
		for _, c := range columns {
			if cells := cellsOf(c); cells != nil {
				byCell[cells[i]] = append(byCell[cells[i]], c.name)
			}
		}
		line := worksWith(byCell)
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
		sharing[line] = append(sharing[line], code(name))
	}
	text := "\n| " + heading + " | Works with |\n|---|---|\n"
	for _, line := range lines {
		text += "| " + strings.Join(sharing[line], ", ") + " | " + line + " |\n"
	}
	return text
}

// worksWith names the kinds that work, or those that do not, if they are fewer.
func worksWith(byCell map[cell][]string) string {
	working, others := byCell[works], slices.Concat(byCell[isRefused], byCell[isIdle])
	text := strings.Join(working, ", ")
	switch {
	case others == nil:
		text = "**All**"
	case working == nil:
		text = "None"
	case len(others) < len(working):
		text = "**All but** " + strings.Join(others, ", ")
	}
	switch idle := byCell[isIdle]; {
	case idle != nil && byCell[isRefused] == nil:
		text += "; idle with the rest"
	case len(idle) > len(byCell[isRefused]):
		text += "; refused by " + strings.Join(byCell[isRefused], ", ") + ", and idle with the rest"
	case idle != nil:
		text += "; idle with " + strings.Join(idle, ", ")
	}
	return text
}

func code(text string) string {
	return "`" + strings.ReplaceAll(strings.TrimSpace(text), "|", `\|`) + "`"
}
