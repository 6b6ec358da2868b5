package kernel

// Windows is four neighbouring columns of each of some rows, whose other columns are 0.
type Windows struct {
	// Rows lists those that may have any. Starts and Values are for all the rows.
	Rows   []int32
	Starts []int32
	Values [][4]float64
}

// AddWindowProducts adds a[r,i]·b[r,j] to sums[i·stride + j], for some rows r.
func AddWindowProducts(sums []float64, stride int, a, b Windows, rows []int32) {
	for _, r := range rows {
		x, y := &a.Values[r], &b.Values[r]
		y0, y1 := y[0], y[1]
		y2, y3 := y[2], y[3]
		at := int(a.Starts[r])*stride + int(b.Starts[r])
		for _, factor := range x {
			s := (*[4]float64)(sums[at : at+4])
			s[0] += factor * y0
			s[1] += factor * y1
			s[2] += factor * y2
			s[3] += factor * y3
			at += stride
		}
	}
}

// AddWindows adds x[r]·b[r,j] to sums[j], for b's own rows.
func AddWindows(sums, x []float64, b Windows) {
	for _, r := range b.Rows {
		factor, y := x[r], &b.Values[r]
		s := (*[4]float64)(sums[b.Starts[r]:])
		s[0] += factor * y[0]
		s[1] += factor * y[1]
		s[2] += factor * y[2]
		s[3] += factor * y[3]
	}
}
