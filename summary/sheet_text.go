package summary

import (
	"bytes"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rivo/uniseg"

	"github.com/regress/regress/internal/base/words"
)

// text centres each column, with its numbers lined up on their points.
func (s *sheet) text(w *bytes.Buffer) {
	rows := slices.Concat(s.head, s.body, s.foot)
	lines := make([]strings.Builder, len(rows))
	for j := range rows[0] {
		cells, width := alignColumn(rows, j)
		for i, text := range cells {
			room := width - uniseg.StringWidth(text)
			before := min(j, 1) * room / 2 // the names of the rows are set to the left
			lines[i].WriteString(strings.Repeat(" ", before) + text + strings.Repeat(" ", room-before+2))
		}
	}
	rule := strings.Repeat("─", uniseg.StringWidth(lines[0].String())-2) + "\n"
	for i := range lines {
		if i == len(s.head) || i == len(s.head)+len(s.body) {
			w.WriteString(rule)
		}
		w.WriteString(strings.TrimRight(lines[i].String(), " ") + "\n")
	}
	w.WriteString(rule)
	for _, note := range s.notes {
		w.WriteString(words.Wrap(note))
	}
}

// alignColumn returns a column's cells, with the numbers padded to one width about their points, and the greatest width.
func alignColumn(rows [][]cell, j int) (cells []string, width int) {
	whole := func(c cell) int { return strings.IndexAny(c.text+".", ".)") }
	var before, after int
	for _, row := range rows {
		if c := row[j]; c.number {
			before = max(before, whole(c))
			after = max(after, len(c.starred())-whole(c))
		}
	}
	for _, row := range rows {
		text := words.Printable(row[j].starred())
		if row[j].number {
			text = fmt.Sprintf("%-*s", before+after, strings.Repeat(" ", before-whole(row[j]))+text)
		}
		cells = append(cells, text)
		width = max(width, uniseg.StringWidth(text))
	}
	return cells, width
}

// markdown has one row of titles, so any other follows the rule.
func (s *sheet) markdown(w *bytes.Buffer) {
	for i, row := range slices.Concat(s.head, s.body, s.foot) {
		for _, c := range row {
			w.WriteString("| " + escapeMarkdown(c.starred()) + " ")
		}
		w.WriteString("|\n")
		if i == 0 {
			w.WriteString("|:--" + strings.Repeat("|:-:", len(row)-1) + "|\n")
		}
	}
	for _, note := range s.notes {
		w.WriteString("\n" + escapeMarkdown(note) + "\n")
	}
}

// markdownMarks matches what could start markup, a link or mathematics. An underscore within a word cannot.
var markdownMarks = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("[\\\\`*\\[\\]|~$^@<>&]|\\b_+|_+\\b|://|www\\.")
})

var markdownEscapes = strings.NewReplacer("<", "&lt;", ">", "&gt;", "&", "&amp;", "_", `\_`, "://", `\://`, "www.", `www\.`)

func escapeMarkdown(text string) string {
	return markdownMarks().ReplaceAllStringFunc(words.Printable(text), func(mark string) string {
		if escaped := markdownEscapes.Replace(mark); escaped != mark {
			return escaped
		}
		return `\` + mark
	})
}

// html is one table, which opens by itself or goes into a page.
func (s *sheet) html(w *bytes.Buffer) {
	w.WriteString(`<meta charset="utf-8">` + "\n")
	w.WriteString(`<table class="regress" cellpadding="4" style="border-collapse:collapse;text-align:center">` + "\n")
	section := func(tag string, rows [][]cell) {
		if len(rows) == 0 {
			return
		}
		fmt.Fprintf(w, "<%s style=\"border-bottom:1px solid\">\n", tag)
		for _, row := range rows {
			w.WriteString("<tr>")
			for j, c := range row {
				format := "<td>%s</td>"
				switch {
				case j == 0:
					format = `<th scope="row" style="text-align:left;font-weight:normal">%s</th>`
				case tag == "thead":
					format = `<th scope="col">%s</th>`
				}
				fmt.Fprintf(w, format, escapeHTML(c.starred()))
			}
			w.WriteString("</tr>\n")
		}
		fmt.Fprintf(w, "</%s>\n", tag)
	}
	section("thead", s.head)
	section("tbody", s.body)
	section("tbody", s.foot)
	w.WriteString("</table>\n")
	for _, note := range s.notes {
		fmt.Fprintf(w, "<p><small>%s</small></p>\n", escapeHTML(note))
	}
}

func escapeHTML(text string) string { return html.EscapeString(words.Printable(text)) }
