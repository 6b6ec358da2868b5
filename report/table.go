package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/slider"
	"github.com/regress/regress/summary"
)

// A table of more than shortTable rows shows the first unfoldedRows until the reader asks for the rest. It holds up to mostRows.
const shortTable, unfoldedRows, mostRows = 15, 10, 2000

// listing is a table, whose first row has its titles.
type listing struct {
	summary.Table
	// noun is what a row is, and order how they are sorted, as in "the best first".
	heading, noun, order string
	// best is the position of a row to stand out, or 0.
	best int
	// standings, if there are any, follow the names of the rows.
	standings []slider.Standing
}

func (l listing) long() bool { return len(l.Rows)-1 > shortTable }

// table appends a table. On a screen too narrow for it, each row becomes a block of labelled figures.
func (p *page) table(l listing) {
	titles, rows := l.Rows[0], l.Rows[1:min(len(l.Rows), mostRows+1)]
	count := words.Count(len(l.Rows)-1, l.noun)
	p.add(`<div class="listing"><h3>%s`, l.heading)
	if l.long() || l.order != "" {
		p.add(` <small>%s</small>`, strings.TrimSuffix(count+", "+l.order, ", "))
	}
	// A container query cannot read a variable, but its em is the container's own. So the font size carries the width.
	p.add(`</h3><div class="table" style="font-size:%srem"><table aria-label="%s"><thead><tr>`, strconv.Itoa(l.width()), l.heading)
	for j, title := range titles {
		p.add(`<th scope="col" class="%s">%s</th>`, l.class(j), title)
	}
	p.add("</tr></thead><tbody>\n")
	for i, row := range rows {
		switch {
		case i+1 == l.best:
			p.add(`<tr class="best">`)
		case l.long() && i >= unfoldedRows:
			p.add(`<tr class="folded">`)
		default:
			p.add("<tr>")
		}
		p.add(`<th scope="row">%s`, row[0])
		if l.standings != nil {
			p.standing(l.standings[i])
		}
		p.add("</th>")
		for j := 1; j < len(row); j++ {
			p.add(`<td class="%s" data-title="%s">%s</td>`, l.class(j), titles[j], row[j])
		}
		p.add("</tr>\n")
	}
	p.add("</tbody></table></div>")
	if l.long() {
		p.add(`<label class="unfold"><input type="checkbox"> Show the other %s</label>`, words.Count(len(rows)-unfoldedRows, l.noun))
	}
	if rest := len(l.Rows) - 1 - mostRows; rest > 0 {
		p.notes(fmt.Sprintf("The last %s are in the model file; regress show --all-levels prints them.", words.Whole(rest)))
	}
	p.notes(l.Notes...)
	p.notes(explainTitles(titles)...)
	p.add("</div>\n")
}

func (l listing) class(column int) string {
	if l.Numeric(column) {
		return "number"
	}
	return "text"
}

// width returns the rems that the table needs, in a wide font, if no number is broken. Titles and long texts may wrap.
func (l listing) width() int {
	const character, gap, longText = 0.56, 1.0, 16
	var width float64
	if l.standings != nil {
		width = character * float64(len(slider.AboutRight))
	}
	for j, title := range l.Rows[0] {
		cells := strings.Fields(title)
		for _, row := range l.Rows[1:] {
			cells = append(cells, row[j])
		}
		lengths := []int{0}
		for _, cell := range cells {
			lengths = append(lengths, utf8.RuneCountInString(cell))
		}
		longest := slices.Max(lengths)
		if !l.Numeric(j) {
			longest = min(longest, longText)
		}
		width += character*float64(longest) + gap
	}
	return int(width)
}
