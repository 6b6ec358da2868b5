package chart

import (
	"math"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// Terminal describes a window of character cells.
type Terminal struct {
	Columns, Rows int
	Colour        bool
}

// Text returns the figure as lines no wider than a terminal. A panel is no
// taller than it either, unless it has more names than that. Bands are left out.
func (f *Figure) Text(t Terminal) string {
	const leastColumns, leastRows, gutter = 36, 8, 2
	columns := f.columns(t.Columns / leastColumns)
	width := (t.Columns+gutter)/columns - gutter
	height := min(t.Rows-3, 22)
	if len(f.Panels) > columns {
		height = min(height, 13)
	}
	lines := wrap(f.Title, float64(t.Columns), cellWidth)
	for row := range slices.Chunk(f.Panels, columns) {
		var joined []string
		for i := range row {
			for k, line := range newGrid(f, &row[i], width, max(height, leastRows)).rows(t.Colour) {
				if k == len(joined) {
					joined = append(joined, strings.Repeat(" ", i*(width+gutter)))
				}
				joined[k] += line + strings.Repeat(" ", gutter)
			}
		}
		lines = append(lines, joined...)
	}
	lines = slices.Concat(lines, f.textLegend(t), f.textInsets(t), wrap(f.Note, float64(t.Columns), cellWidth))
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}

func (f *Figure) textLegend(t Terminal) (lines []string) {
	room := 0.0
	for _, key := range f.legend() {
		if key.Shape == Band {
			continue
		}
		sign := key.sign()
		name := " " + shorten(key.Legend, float64(t.Columns)-4, cellWidth)
		room -= cellWidth(sign+name) + 3
		if room < 0 {
			lines = append(lines, "")
			room = float64(t.Columns) - cellWidth(sign+name)
		}
		lines[len(lines)-1] += coloured(sign, key.Ink, t.Colour) + name + "   "
	}
	return lines
}

// textInsets lists each panel's inset, under its title if there are several.
func (f *Figure) textInsets(t Terminal) (lines []string) {
	for _, p := range f.Panels {
		indent := ""
		if p.Inset != nil && len(f.Panels) > 1 && p.Title != "" {
			lines = append(lines, shorten(p.Title, float64(t.Columns), cellWidth))
			indent = "  "
		}
		for _, line := range p.Inset {
			lines = append(lines, shorten(indent+line, float64(t.Columns), cellWidth))
		}
	}
	return lines
}

func cellWidth(text string) float64 { return float64(uniseg.StringWidth(text)) }

func coloured(text string, ink Ink, colour bool) string {
	if !colour || inks[ink].ansi == "" {
		return text
	}
	return "\x1b[" + inks[ink].ansi + "m" + text + "\x1b[0m"
}

// sign returns the characters that stand for a mark.
func (m *Mark) sign() string {
	switch {
	case m.Shape == Dots && len(m.X) > crowd:
		return "·"
	case m.Shape == Rings && m.Size >= 5:
		return "◉"
	case m.Shape == Dots:
		return "•"
	case m.Shape == Rings:
		return "o"
	case m.Shape == Crosses:
		return "×"
	case m.Shape == UpArrows:
		return "↑"
	case m.Shape == RightArrows:
		return "→"
	case m.Shape == Diamonds:
		return "◆"
	case m.Shape == Dashes || m.Shape == Rule:
		return "⠂⠂"
	case m.Shape == Bars || m.Shape == ErrorBars:
		return "⡇"
	}
	return "⠒⠒"
}

// cell is one character of a grid. The second half of a wide one has no text.
type cell struct {
	text string
	dots rune // of a Braille pattern
	ink  Ink
}

// grid is a panel in character cells. Its plane is in Braille dots, of which a cell has two by four.
type grid struct {
	plane
	cells [][]cell
}

func newGrid(figure *Figure, p *Panel, width, height int) *grid {
	g := &grid{}
	g.x, g.y = p.spans()
	rows := height - 4
	if n := len(p.Y.Names); n > 0 {
		rows = n
		g.y.low = -0.5
		g.y.high = float64(n) - 0.5
	}
	for range rows + 4 {
		g.cells = append(g.cells, slices.Repeat([]cell{{text: " "}}, width))
	}
	yTicks := g.y.ticks(rows/3 + 2)
	left, right := 0, width
	shortenTicks(yTicks, float64(width/2), cellWidth)
	for _, t := range yTicks {
		left = max(left, int(cellWidth(t.label))+1)
	}
	for _, m := range p.tags() {
		right = min(right, width-1-min(int(cellWidth(legible(m.Tag))), width/5))
	}
	g.box = box{float64(2*left + 2), 4, float64(2*right) - 0.01, float64(4*rows+4) - 0.01}
	g.drawAxes(p, yTicks, left, right)
	if p.Field != nil {
		g.drawField(p.Field)
	}
	// Many points go under the lines, and a few go over them.
	const few = 45
	for _, over := range []bool{false, true} {
		for i := range p.Marks {
			m := &p.Marks[i]
			fewPoints := m.Shape.Symbol() && len(m.X) <= few
			if figure.shows(m.Frame) && m.Shape != Band && fewPoints == over {
				g.drawMark(m)
			}
		}
	}
	for _, m := range p.tags() {
		if at := g.at(1, m.Y[len(m.Y)-1]); at.y >= g.top && at.y <= g.bottom && g.cells[int(at.y/4)][right+1].text == " " {
			g.write(int(at.y/4), right+1, m.Tag, m.Ink)
		}
	}
	return g
}

func (g *grid) drawAxes(p *Panel, yTicks []tick, left, right int) {
	floor, width := len(g.cells)-3, len(g.cells[0])
	g.write(0, 0, strings.Trim(p.Title+": "+p.Y.Label, ": "), Black)
	for row := 1; row < floor; row++ {
		g.write(row, left, "│", Grey)
	}
	g.write(floor, left, "└"+strings.Repeat("─", max(right-left-1, 0)), Grey)
	if g.x.apart {
		g.write(floor, int((g.left+breakShare*g.width())/2), "╱╱", Grey)
	}
	for _, t := range yTicks {
		row := int(g.at(1, t.value).y / 4)
		g.write(row, left-1-int(cellWidth(t.label)), t.label, Black)
		g.write(row, left, "┤", Grey)
	}
	free := 0 // the first column that no label has taken
	length := g.width() / 2
	xTicks := g.x.spacedTicks(int(length/9)+2, length, 2, cellWidth)
	if g.x.Reversed {
		slices.Reverse(xTicks)
	}
	if n := len(p.X.Names); n > 0 {
		shortenTicks(xTicks, max(length/float64(n)-1, 5), cellWidth)
	}
	for _, t := range xTicks {
		column := int(g.at(t.value, 1).x / 2)
		size := int(cellWidth(t.label))
		g.write(floor, column, "┬", Grey)
		if start := min(max(column-size/2, 0), width-size); start >= free {
			g.write(floor+1, start, t.label, Black)
			free = start + size + 1
		}
	}
	labelWidth := int(cellWidth(legible(p.X.Label)))
	g.write(floor+2, max((left+right-labelWidth)/2, 0), p.X.Label, Black)
}

// write puts as much of a text in a row as fits.
func (g *grid) write(row, column int, text string, ink Ink) {
	if row < 0 || row >= len(g.cells) || column < 0 {
		return
	}
	text = shorten(text, float64(len(g.cells[row])-column), cellWidth)
	for letters := uniseg.NewGraphemes(text); letters.Next(); {
		for half := range letters.Width() {
			g.cells[row][column] = cell{ink: ink}
			if half == 0 {
				g.cells[row][column].text = letters.Str()
			}
			column++
		}
	}
}

// drawField draws the contours, and then a label in the middle of the longest piece of each.
func (g *grid) drawField(f *Field) {
	contours := make([][][]point, len(f.Levels))
	for i, level := range f.Levels {
		contours[i] = g.within(f.contour(level, &g.plane))
		g.stroke(contours[i], Grey, f.Pale)
	}
	var taken []box
	for i, lines := range contours {
		if len(lines) == 0 || f.Pale {
			continue
		}
		longest := slices.MaxFunc(lines, func(a, b []point) int { return len(a) - len(b) })
		at := longest[len(longest)/2]
		size := cellWidth(f.Labels[i])
		row := int(at.y / 4)
		column := min(max(at.x-size, g.left), g.right-2*size) / 2
		if room := (box{column - 1, float64(row), column + size + 1, float64(row + 1)}); !slices.ContainsFunc(taken, room.meets) {
			g.write(row, int(column), f.Labels[i], Black)
			taken = append(taken, room)
		}
	}
}

func (g *grid) drawMark(m *Mark) {
	if m.Shape == ErrorBars { // caps would be wider than the points
		m = &Mark{Shape: Bars, Ink: m.Ink, X: m.X, Y: m.Y, To: m.To}
	}
	if !m.Shape.Symbol() {
		g.stroke(g.lines(m), m.Ink, m.Shape == Dashes || m.Shape == Rule)
		return
	}
	sign := m.sign()
	piles := map[*cell]int{} // how many points each cell holds
	for _, at := range g.points(m.X, m.Y) {
		if !g.holds(at) {
			continue
		}
		c := &g.cells[int(at.y/4)][int(at.x/2)]
		if m.Shades != nil && c.dots == 0 && c.text != " " && piles[c] == 0 {
			continue // the label of a contour
		}
		*c = cell{text: sign, ink: m.Ink}
		piles[c]++
		if sign == "·" && piles[c] > 1+len(m.X)/500 {
			c.text = "•"
		}
	}
}

func (g *grid) stroke(lines [][]point, ink Ink, dotted bool) {
	// Unicode gives each of a Braille pattern's dots a bit; these are by column and row.
	const blankBraille = 0x2800
	bits := [2][4]rune{{0x01, 0x02, 0x04, 0x40}, {0x08, 0x10, 0x20, 0x80}}
	for _, line := range lines {
		for i := 1; i < len(line); i++ {
			from, to := line[i-1], line[i]
			steps := math.Ceil(max(math.Abs(to.x-from.x), math.Abs(to.y-from.y), 1))
			for step := range int(steps) + 1 {
				at := from.towards(to, float64(step)/steps)
				x, y := int(max(at.x, g.left)), int(max(at.y, g.top))
				if dotted && (x+y)%2 == 1 || x/2 >= len(g.cells[0]) {
					continue
				}
				c := &g.cells[y/4][x/2]
				c.dots |= bits[x%2][y%4]
				c.text = string(blankBraille + c.dots)
				c.ink = ink
			}
		}
	}
}

func (g *grid) rows(colour bool) []string {
	lines := make([]string, len(g.cells))
	for i, row := range g.cells {
		var line, run strings.Builder
		for k, c := range row {
			run.WriteString(c.text)
			if k+1 == len(row) || row[k+1].ink != c.ink {
				line.WriteString(coloured(run.String(), c.ink, colour))
				run.Reset()
			}
		}
		lines[i] = line.String()
	}
	return lines
}
