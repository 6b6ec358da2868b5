package report

import (
	"bytes"
	"fmt"
	"html"

	"github.com/regress/regress/internal/base/words"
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

// notes appends a paragraph of small print for each line.
func (p *page) notes(lines ...string) {
	for _, line := range lines {
		p.add(`<p class="note">%s</p>`, line)
	}
}
