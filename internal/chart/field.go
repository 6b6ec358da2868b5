package chart

import "slices"

// Field is a function of both axes, drawn as filled contours. It sets the ends of the axes.
type Field struct {
	// Z holds a row of values, one for each X, for each Y. Both ascend.
	X, Y, Z []float64
	// Levels ascend, and each has a label.
	Levels []float64
	Labels []string
	Title  string
	// Pale leaves the field in the background, behind a path.
	Pale bool
}

// paint returns the colour of the band above so many levels.
func (f *Field) paint(band int) paint {
	share := float64(band) / float64(max(len(f.Levels), 1))
	if f.Pale {
		return paint{0x6f9fc4, 0.04 + 0.6*share}
	}
	return shade(0.1 + 0.9*share)
}

func (f *Field) band(z float64) int {
	band, _ := slices.BinarySearch(f.Levels, z)
	return band
}

// contour returns the closed loops around where the field is above a level, by
// marching squares. A border of low values closes those that reach the edge.
func (f *Field) contour(level float64, on *plane) (loops [][]point) {
	type node struct{ i, j int }
	type edge struct{ above, below node }
	inside := func(n node) bool { return n.i >= 0 && n.i < len(f.X) && n.j >= 0 && n.j < len(f.Y) }
	z := func(n node) float64 { return f.Z[n.j*len(f.X)+n.i] }
	above := func(n node) bool { return inside(n) && z(n) > level }

	next := map[edge]edge{}
	var starts []edge
	for j := -1; j < len(f.Y); j++ {
		for i := -1; i < len(f.X); i++ {
			corners := [...]node{{i, j}, {i + 1, j}, {i + 1, j + 1}, {i, j + 1}}
			for k, corner := range corners {
				// Going round the square, each way out of the region joins the next way in.
				if out := (edge{corner, corners[(k+1)%4]}); above(out.above) && !above(out.below) {
					lastBelow := k + 1
					for !above(corners[(lastBelow+1)%4]) {
						lastBelow++
					}
					next[out] = edge{corners[(lastBelow+1)%4], corners[lastBelow%4]}
					starts = append(starts, out)
				}
			}
		}
	}
	for _, e := range starts {
		var loop []point
		for following, unseen := next[e]; unseen; following, unseen = next[e] {
			crossing := on.at(f.X[e.above.i], f.Y[e.above.j])
			if inside(e.below) && finite(z(e.above)-z(e.below)) {
				share := (z(e.above) - level) / (z(e.above) - z(e.below))
				crossing = crossing.towards(on.at(f.X[e.below.i], f.Y[e.below.j]), share)
			}
			delete(next, e)
			loop = append(loop, crossing)
			e = following
		}
		if loop != nil {
			loops = append(loops, append(loop, loop[0]))
		}
	}
	return loops
}

// within returns the parts of contours that do not run along the edge of a box.
func (b box) within(loops [][]point) (lines [][]point) {
	const hair = 0.01
	for _, loop := range loops {
		lines = append(lines, box{b.left + hair, b.top + hair, b.right - hair, b.bottom - hair}.clip(loop)...)
	}
	return lines
}
