package chart

// zoomed is a canvas that draws on another, with every length multiplied by a factor.
type zoomed struct {
	canvas
	factor float64
}

func (z zoomed) points(line []point) []point {
	moved := make([]point, len(line))
	for i, at := range line {
		moved[i] = at.times(z.factor)
	}
	return moved
}

func (z zoomed) lines(lines [][]point) [][]point {
	moved := make([][]point, len(lines))
	for i, line := range lines {
		moved[i] = z.points(line)
	}
	return moved
}

func (z zoomed) fill(loops [][]point, p paint) { z.canvas.fill(z.lines(loops), p) }

func (z zoomed) stroke(lines [][]point, p paint, width, dash float64) {
	z.canvas.stroke(z.lines(lines), p, z.factor*width, z.factor*dash)
}

func (z zoomed) discs(centres []point, radius, rim float64, p paint) {
	z.canvas.discs(z.points(centres), z.factor*radius, z.factor*rim, p)
}

func (z zoomed) text(at point, text string, style lettering) {
	style.size *= z.factor
	z.canvas.text(at.times(z.factor), text, style)
}
