package kernel

// MatMul describes the product C = A·B, where B is Depth × Columns. An element
// is summed in the order of depth, so a row is the same alone as among others.
type MatMul[T Float] struct {
	C, A, B        Grid[T]
	Columns, Depth int

	Transposed bool     // A is stored with its depth down the rows
	Gate       []T      // if not nil, laid out as C, or C itself: it multiplies the product, element by element
	Add        bool     // add to C instead of replacing it
	Skipper    *Skipper // if not nil, many of A are likely to be 0, and B is finite
}

// Run computes the given number of rows of C.
func (m *MatMul[T]) Run(rows int) {
	down, along := m.A.Stride, 1 // the steps in A to the next row of the product, and to the next depth
	if m.Transposed {
		down, along = along, down
		m.A.check(m.Depth, rows)
	} else {
		m.A.check(rows, m.Depth)
	}
	m.B.check(m.Depth, m.Columns)
	m.C.check(rows, m.Columns)
	if m.Gate != nil {
		Grid[T]{m.Gate, m.C.Stride}.check(rows, m.Columns)
	}
	if !inVectors[T](m.Columns) {
		m.runGo(rows, down, along)
		return
	}
	j := 0
	if m.Skipper != nil {
		j = m.runSparse(rows, down, along)
	}
	c := single(m.C.Data[j:])
	a := single(m.A.Data)
	b := single(m.B.Data[j:])
	gate := single(m.Gate[min(j, len(m.Gate)):]) // nil stays nil
	if active == avx512 {
		matMulAVX512(c, a, b, gate, rows, m.Columns-j, m.Depth, m.C.Stride, down, along, m.B.Stride, m.Add)
	} else {
		matMulSIMD(c, a, b, gate, rows, m.Columns-j, m.Depth, m.C.Stride, down, along, m.B.Stride, m.Add)
	}
}

func (m *MatMul[T]) runGo(rows, down, along int) {
	b, stride := m.B.Data, m.B.Stride
	for i := range rows {
		a := m.A.Data[i*down:]
		j := 0
		for ; j+4 <= m.Columns; j += 4 { // four sums at once hide each other's latency
			var s0, s1, s2, s3 T
			for k := range m.Depth {
				x := a[k*along]
				y := (*[4]T)(b[k*stride+j:])
				s0 += x * y[0]
				s1 += x * y[1]
				s2 += x * y[2]
				s3 += x * y[3]
			}
			m.store(i*m.C.Stride+j, s0, s1, s2, s3)
		}
		for ; j < m.Columns; j++ {
			var sum T
			for k := range m.Depth {
				sum += a[k*along] * b[k*stride+j]
			}
			m.store(i*m.C.Stride+j, sum)
		}
	}
}

func (m *MatMul[T]) store(at int, sums ...T) {
	for j, sum := range sums {
		if m.Gate != nil {
			sum *= m.Gate[at+j]
		}
		if m.Add {
			sum += m.C.Data[at+j]
		}
		m.C.Data[at+j] = sum
	}
}

// MatVec sets dst = a·x.
func MatVec[T Float](dst []T, a Grid[T], x []T) {
	a.check(len(dst), len(x))
	switch {
	case !inVectors[T](len(x)):
		for i := range dst {
			var sum T
			for j, v := range a.Row(i, len(x)) {
				sum += v * x[j]
			}
			dst[i] = sum
		}
	case active == avx512:
		matVecAVX512(single(dst), single(a.Data), single(x), len(dst), len(x), a.Stride)
	default:
		matVecSIMD(single(dst), single(a.Data), single(x), len(dst), len(x), a.Stride)
	}
}

// Flip sets dst to the transpose of src, which is rows × columns.
func Flip[T Float](dst, src Grid[T], rows, columns int) {
	src.check(rows, columns)
	dst.check(columns, rows)
	done := 0
	if inVectors[T](columns) && rows >= 8 {
		done = rows &^ 7
		flipSIMD(single(dst.Data), single(src.Data), done, columns, dst.Stride, src.Stride)
	}
	for i := done; i < rows; i++ {
		for j, v := range src.Row(i, columns) {
			dst.Data[j*dst.Stride+i] = v
		}
	}
}
