package report

import (
	"bytes"
	"fmt"
	"html"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/summary"
)

// page is HTML in the making. Package html/template would keep the linker from
// dropping unused methods, and slow the start of every program that draws a report.
type page struct{ bytes.Buffer }

// markup is HTML from the source code. Text from elsewhere has another type, and so cannot be passed for it.
type markup string

// add appends markup, with the texts escaped in place of its verbs.
func (p *page) add(format markup, texts ...string) {
	escaped := make([]any, len(texts))
	for i, text := range texts {
		escaped[i] = html.EscapeString(words.Printable(text))
	}
	fmt.Fprintf(p, string(format), escaped...)
}

// table appends a table, in a region that scrolls on a narrow screen.
func (p *page) table(label string, t summary.Table, titled bool) {
	const mostRows = 2000
	p.add(`<div class="table" role="region" aria-label="%s" tabindex="0"><table>`, label)
	for i, row := range t.Rows[:min(len(t.Rows), mostRows+1)] {
		p.add("<tr>")
		for j, cell := range row {
			class := "text"
			if t.Numeric(j) {
				class = "number"
			}
			switch {
			case i == 0 && titled:
				p.add(`<th scope="col" class="%s">%s</th>`, class, cell)
			case j == 0:
				p.add(`<th scope="row">%s</th>`, cell)
			default:
				p.add(`<td class="%s">%s</td>`, class, cell)
			}
		}
		p.add("</tr>\n")
	}
	p.add("</table></div>\n")
	if rest := len(t.Rows) - 1 - mostRows; rest > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("The other %s are in the model file; regress show --all-levels prints them.", words.Whole(rest)))
	}
	for _, note := range t.Notes {
		p.add(`<p class="note">%s</p>`, note)
	}
}
