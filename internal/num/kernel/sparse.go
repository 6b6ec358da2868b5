package kernel

import "math/bits"

const (
	stripVectors = 8  // as many sums as hide the latency of a multiply-add
	blockDepth   = 64 // a bit for each in a mask, and a strip of them in the level-1 cache
)

// Skipper is the memory that lets products skip the zeros of A, which after
// ReLU are half of it or more. That changes no sum, so its twin is MatMul's.
// It serves one goroutine.
type Skipper struct {
	masks           []uint64 // by block of depth, then row
	packed, partial []float32
}

// runSparse computes as many whole strips of columns as it gains by, and returns the number of columns.
func (m *MatMul[T]) runSparse(rows, down, along int) (columns int) {
	const fewestRows = 32 // to pay for the copy of B
	nonzeros := nonzerosAVX2
	sparse := sparseAVX2
	strip := stripVectors * singleLanes / 2
	if active == avx512 {
		nonzeros = nonzerosAVX512
		sparse = sparseAVX512
		strip = stripVectors * singleLanes
	}
	s := m.Skipper
	if active < avx2 || m.Columns < strip || rows < fewestRows {
		return 0
	}
	if count := m.markNonzeros(nonzeros, rows); count > rows*m.Depth*3/4 {
		return 0
	}
	if len(s.partial) < rows*strip {
		s.packed = Aligned[float32](blockDepth * strip)
		s.partial = Aligned[float32](rows * strip)
	}
	columns = m.Columns - m.Columns%strip
	for j := 0; j < columns; j += strip {
		gate := m.Gate[min(j, len(m.Gate)):]
		for k := 0; k < m.Depth; k += blockDepth {
			last := k+blockDepth >= m.Depth
			next := (k+blockDepth)*m.B.Stride + j
			if last {
				next = (j + strip) % columns
			}
			sparse(single(m.C.Data[j:]), single(m.A.Data[k*along:]), single(m.B.From(k, j).Data), single(gate),
				&s.packed[0], &s.partial[0], single(m.B.Data[next:]), &s.masks[k/blockDepth*RoundUp(rows, blockDepth)],
				rows, min(blockDepth, m.Depth-k), m.C.Stride, down, along, m.B.Stride, k == 0, last, m.Add)
		}
	}
	return columns
}

// markNonzeros fills the masks, and returns the number of bits set. Those of a ragged end are all set.
func (m *MatMul[T]) markNonzeros(nonzeros func(masks *uint64, a *float32, rows, n, stride int), rows int) (count int) {
	s := m.Skipper
	height := RoundUp(rows, blockDepth)
	s.masks = append(s.masks[:0], make([]uint64, height*RoundUp(m.Depth, blockDepth)/blockDepth)...)
	for k := 0; k < m.Depth; k += blockDepth {
		for i := 0; i < rows; i += blockDepth {
			square := (*[blockDepth]uint64)(s.masks[k/blockDepth*height+i:])
			// The square's corner in A as it is stored, its lines, and their length.
			top, left := i, k
			lines := min(blockDepth, rows-i)
			length := min(blockDepth, m.Depth-k)
			if m.Transposed {
				top, left = left, top
				lines, length = length, lines
			}
			whole := length &^ (singleLanes - 1)
			if whole > 0 {
				nonzeros(&square[0], single(m.A.From(top, left).Data), lines, whole, m.A.Stride)
			}
			for line := range square[:lines] {
				square[line] |= 1<<length - 1<<whole
				count += bits.OnesCount64(square[line])
			}
			if m.Transposed {
				transposeBits(square)
			}
		}
	}
	return count
}

// transposeBits swaps the off-diagonal quarters of the square, then those of each quarter, and so on.
func transposeBits(square *[64]uint64) {
	low := uint64(1<<32 - 1) // the lower half of each run of 2·half bits
	for half := 32; half > 0; half /= 2 {
		for i := 0; i < 64; i = (i + half + 1) &^ half {
			a, b := &square[i&63], &square[(i+half)&63]
			change := (*a>>(half&63) ^ *b) & low
			*a ^= change << (half & 63)
			*b ^= change
		}
		low ^= low << (half / 2)
	}
}
