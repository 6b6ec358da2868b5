package kernel

import (
	"math"

	"github.com/regress/regress/internal/num/dd"
)

const (
	// TileWidth is the number of sums that a product kernel updates side by side.
	TileWidth = 4
	// stripWidth is the number of columns of b that stay in the level-2 cache
	// while every column of a passes by.
	stripWidth = 12 * PanelUnit
)

// The height of a tile is as many rows of sums as fit in the registers. Package gen has the same numbers.
var (
	tileHeights   = [...]int{plainGo: 1, neon: 6, avx2: 3, avx512: 6}
	tileHeightsDD = [...]int{plainGo: 1, neon: 3, avx2: 1, avx512: 3}
)

// AddProducts adds Σᵣ a[r,i]·b[r,j] to sums[i,j] for j ≤ i < columns. Each
// dot product is formed in float64, and added in double-double.
//
// The kernels work in whole tiles: rows is a multiple of Lanes, sums has room
// for columns rounded up to PanelUnit, and its other elements receive junk.
func AddProducts(sums dd.Matrix, a, b Panel, rows, columns int) {
	checkTiles(sums, a, b, rows, columns)
	eachTile(columns, tileHeights[active], func(i, j int) {
		at := i*sums.Columns + j
		x, y := &a.Data[i*a.Stride], &b.Data[j*b.Stride]
		switch {
		case active == avx512 && columns-i <= 2: // most of a whole tile would be junk
			productsLowAVX512(&sums.Hi[at], &sums.Lo[at], sums.Columns, x, y, a.Stride, rows)
		case active == avx512:
			productsAVX512(&sums.Hi[at], &sums.Lo[at], sums.Columns, x, y, a.Stride, rows)
		case active != plainGo:
			productsSIMD(&sums.Hi[at], &sums.Lo[at], sums.Columns, x, y, a.Stride, rows)
		default:
			productsGo(sums.Slice(at, at+TileWidth), a.Column(i, rows), b.From(j))
		}
	})
}

func productsGo(sums dd.Vector, x []float64, b Panel) {
	n := len(x)
	y0 := b.Column(0, n)
	y1 := b.Column(1, n)
	y2 := b.Column(2, n)
	y3 := b.Column(3, n)
	const run = 64 // as long a sum as one lane of a vector forms
	for from := 0; from < n; from += run {
		var s0, s1, s2, s3 float64
		for r := from; r < min(from+run, n); r++ {
			s0 += x[r] * y0[r]
			s1 += x[r] * y1[r]
			s2 += x[r] * y2[r]
			s3 += x[r] * y3[r]
		}
		for j, s := range [TileWidth]float64{s0, s1, s2, s3} {
			sums.Add(j, dd.Of(s))
		}
	}
}

// AddProductsDD is AddProducts with each dot product good to about 30 digits
// of ‖aᵢ‖‖bⱼ‖, for four operations a product. The norms are scratch space, as
// long as a row of sums.
//
// A sum starts at 4‖aᵢ‖‖bⱼ‖, so it stays within a factor of two of itself.
// Then the difference of two successive sums is exact (Sterbenz's lemma), and
// one more fused multiply-add recovers what the rounding lost.
func AddProductsDD(sums dd.Matrix, a, b Panel, rows, columns int, normsA, normsB []float64) {
	checkTiles(sums, a, b, rows, columns)
	_, _ = normsA[sums.Columns-1], normsB[sums.Columns-1]
	for j := range columns {
		x, y := a.Column(j, rows), b.Column(j, rows)
		normsA[j] = 4 * math.Sqrt(Dot(x, x))
		normsB[j] = math.Sqrt(Dot(y, y))
	}
	eachTile(columns, tileHeightsDD[active], func(i, j int) {
		at := i*sums.Columns + j
		x, y := &a.Data[i*a.Stride], &b.Data[j*b.Stride]
		switch active {
		case avx512:
			productsDDAVX512(&sums.Hi[at], &sums.Lo[at], sums.Columns, x, y, a.Stride, rows, &normsA[i], &normsB[j])
		case avx2, neon:
			productsDDSIMD(&sums.Hi[at], &sums.Lo[at], sums.Columns, x, y, a.Stride, rows, &normsA[i], &normsB[j])
		default:
			for k := range min(TileWidth, i+1-j) {
				start := float64(normsA[i] * normsB[j+k])
				sums.Add(at+k, dotDDGo(a.Column(i, rows), b.Column(j+k, rows), start))
			}
		}
	})
}

func dotDDGo(x, y []float64, start float64) (total dd.Float) {
	const run = 64
	for from := 0; from < len(x); from += run {
		sum, lost := start, 0.0
		for r := from; r < min(from+run, len(x)); r++ {
			next := math.FMA(x[r], y[r], sum)
			lost += math.FMA(x[r], y[r], sum-next)
			sum = next
		}
		total = total.Add(dd.Sum(sum-start, lost))
	}
	return total
}

// eachTile visits the corners of the tiles that cover a lower triangle.
func eachTile(columns, height int, visit func(i, j int)) {
	for strip := 0; strip < columns; strip += stripWidth {
		for i := strip; i < columns; i += height {
			for j := strip; j < min(i+height, columns, strip+stripWidth); j += TileWidth {
				visit(i, j)
			}
		}
	}
}

func checkTiles(sums dd.Matrix, a, b Panel, rows, columns int) {
	width := RoundUp(columns, PanelUnit)
	rowsFit := rows != 0 && rows%Lanes == 0 && rows <= a.Stride && a.Stride == b.Stride
	sumsFit := sums.Columns >= width && min(len(sums.Hi), len(sums.Lo)) >= width*sums.Columns
	columnsFit := min(len(a.Data), len(b.Data)) >= width*a.Stride
	if !rowsFit || !sumsFit || !columnsFit {
		panic("kernel: the operands are not whole tiles")
	}
}

// ScatterProducts adds x[r]·b[r,j] to sums[cell[r]·stride + j], in
// double-double, for each row r and each j < columns. Both sums and b have
// room for columns rounded up to TileWidth.
func ScatterProducts(sums dd.Vector, stride int, cell []int32, x []float64, b Panel, columns int) {
	if len(cell) == 0 {
		return
	}
	columns = RoundUp(columns, TileWidth)
	touchScatter(sums.Lo[:len(sums.Hi)], stride, cell, x, b, columns)
	if active != plainGo {
		scatterSIMD(&sums.Hi[0], &sums.Lo[0], stride, &cell[0], &x[0], len(cell), &b.Data[0], b.Stride, columns)
		return
	}
	for j := range columns {
		for r, y := range b.Column(j, len(cell)) {
			sums.Add(int(cell[r])*stride+j, dd.Product(x[r], y))
		}
	}
}

// ScatterRough is ScatterProducts in float64.
func ScatterRough(sums []float64, stride int, cell []int32, x []float64, b Panel, columns int) {
	if len(cell) == 0 {
		return
	}
	columns = RoundUp(columns, TileWidth)
	touchScatter(sums, stride, cell, x, b, columns)
	if active != plainGo {
		scatterRoughSIMD(&sums[0], stride, &cell[0], &x[0], len(cell), &b.Data[0], b.Stride, columns)
		return
	}
	for j := range columns {
		for r, y := range b.Column(j, len(cell)) {
			sum := &sums[int(cell[r])*stride+j]
			*sum = math.FMA(x[r], y, *sum)
		}
	}
}

// touchScatter checks the furthest element of each operand, since assembly checks no bounds.
func touchScatter(sums []float64, stride int, cell []int32, x []float64, b Panel, columns int) {
	cells := uint(max(len(sums)-columns+stride, 0) / stride)
	for _, c := range cell {
		if uint(c) >= cells {
			panic("kernel: a cell has no sums")
		}
	}
	_ = x[len(cell)-1]
	_ = b.Column(columns-1, len(cell))
}
