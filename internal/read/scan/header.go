package scan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/input"
	"github.com/regress/regress/internal/read/spell"
)

// header finds columns by name.
type header struct {
	source string
	names  []string
	exact  map[string]int
	loose  map[string]int // built on first need
	notes  []string       // on how the names were found
}

// several is the position of a name that more than one column has.
const several = -1

func newHeader(source string, part input.Part) header {
	names := part.Names()
	return header{source: source, names: names, notes: part.Notes(), exact: positions(names, func(name string) string { return name })}
}

func positions(names []string, key func(string) string) map[string]int {
	index := make(map[string]int, len(names))
	for i, name := range names {
		if _, taken := index[key(name)]; taken {
			i = several
		}
		index[key(name)] = i
	}
	return index
}

// looseName also ignores the # that may or may not have been the sign of a comment.
func looseName(name string) string {
	return read.Fold(cmp.Or(strings.TrimPrefix(strings.TrimSpace(name), "#"), name))
}

func (h *header) misencoded(name string) error {
	if name == spell.Uncalculated {
		return read.Fault(read.Place{Source: h.source}, "", fmt.Errorf("a column has no name: %w", spell.ErrUncalculated))
	}
	return &read.Error{Place: read.Place{Source: h.source}, Problem: "the column name " + read.Quote(name) + " " + spell.NotUTF8}
}

func (h *header) has(name string) bool {
	_, found := h.exact[name]
	return found
}

func (h *header) findBeside(name string, taken func(string) bool) (int, error) {
	i, err := h.find(name)
	if err != nil || h.names[i] == name || !taken(h.names[i]) {
		return i, err
	}
	problem := fmt.Sprintf("there is no column %s, which is needed beside %s; add it", read.Quote(name), read.Quote(h.names[i]))
	return 0, &read.Error{Place: read.Place{Source: h.source}, Problem: problem, Cause: read.ErrNoColumn}
}

func (h *header) find(name string) (int, error) {
	i, found := h.exact[name]
	if !found {
		if h.loose == nil {
			h.loose = positions(h.names, looseName)
		}
		i, found = h.loose[looseName(name)]
	}
	if found && i != several {
		return i, nil
	}
	if bad := slices.IndexFunc(h.names, func(name string) bool { return !utf8.ValidString(name) }); bad >= 0 && !found {
		return 0, h.misencoded(h.names[bad])
	}
	place := read.Place{Source: h.source}
	if found {
		return 0, &read.Error{Place: place, Problem: fmt.Sprintf("more than one column is called %s; give each its own name", read.Quote(name))}
	}
	problem := fmt.Sprintf("there is no column %s; %s", read.Quote(name), read.Suggest(name, h.names, "columns"))
	if len(h.notes) > 0 {
		const remedy = "--header-line gives the header's line, and --table picks another table"
		problem += fmt.Sprintf(" (in reading it: %s; %s)", strings.Join(h.notes, "; "), remedy)
	}
	return 0, &read.Error{Place: place, Problem: problem, Cause: read.ErrNoColumn}
}
