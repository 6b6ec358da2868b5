package kernel

// Quad is four values that are worked on side by side. It is a struct because the compiler keeps those in registers, and not arrays.
type Quad struct{ A, B, C, D float64 }

// QuadOf is the inverse of Array.
func QuadOf(x [4]float64) Quad { return Quad{x[0], x[1], x[2], x[3]} }

// Array returns the four values.
func (q Quad) Array() [4]float64 { return [4]float64{q.A, q.B, q.C, q.D} }

// Plus returns q + r.
func (q Quad) Plus(r Quad) Quad { return Quad{q.A + r.A, q.B + r.B, q.C + r.C, q.D + r.D} }

// Minus returns q − r.
func (q Quad) Minus(r Quad) Quad { return Quad{q.A - r.A, q.B - r.B, q.C - r.C, q.D - r.D} }

// Times returns q·r, element by element.
func (q Quad) Times(r Quad) Quad { return Quad{q.A * r.A, q.B * r.B, q.C * r.C, q.D * r.D} }

// Scaled returns f·q, which is rounded before anything is added to it.
func (q Quad) Scaled(f float64) Quad {
	return Quad{float64(q.A * f), float64(q.B * f), float64(q.C * f), float64(q.D * f)}
}

// GatherQuads adds weight·Σ values[later] to sums[first], for each row of indices: its first, and each later one.
//
// The rows lie one after another, with a weight each, and have two indices or more. The caller guarantees that those are in range.
func GatherQuads(sums, values []Quad, rows []int32, weights []float64) {
	if len(weights) == 0 {
		return
	}
	width := len(rows) / len(weights)
	if active != plainGo {
		gatherQuadsSIMD(&sums[0].A, &values[0].A, &rows[0], &weights[0], len(weights), width)
		return
	}
	for r, weight := range weights {
		row := rows[r*width:][:width]
		sums[row[0]] = sums[row[0]].Plus(sumOf(values, row[1:]).Scaled(weight))
	}
}

// ScatterQuads adds weight·(Σ values[later] − means[first]) to each sums[later]. The rows are as for GatherQuads.
func ScatterQuads(sums, means, values []Quad, rows []int32, weights []float64) {
	if len(weights) == 0 {
		return
	}
	width := len(rows) / len(weights)
	if active != plainGo {
		scatterQuadsSIMD(&sums[0].A, &means[0].A, &values[0].A, &rows[0], &weights[0], len(weights), width)
		return
	}
	for r, weight := range weights {
		row := rows[r*width:][:width]
		deviation := sumOf(values, row[1:]).Minus(means[row[0]]).Scaled(weight)
		for _, later := range row[1:] {
			sums[later] = sums[later].Plus(deviation)
		}
	}
}

func sumOf(values []Quad, indices []int32) (sum Quad) {
	for _, i := range indices {
		sum = sum.Plus(values[i])
	}
	return sum
}
