package kernel

// Shallow is the forward and backward pass of a small net with one hidden
// layer, with a row in each lane: such a net has too few units to fill a vector.
// Its twin is the general pass, which its callers use if there is no assembly.
type Shallow struct {
	curve         Curve
	inputs, units int
	size, lanes   int // of the parameters, and of a vector

	vectors               int // of the rows that are loaded
	columns, hidden, sums []float32
}

// NewShallow returns nil if there is no assembly for the curve. It serves one goroutine.
func NewShallow(curve Curve, inputs, units int) *Shallow {
	if active == plainGo || curve > SiLU {
		return nil
	}
	s := &Shallow{curve: curve, inputs: inputs, units: units, size: (inputs+2)*units + 1, lanes: 2 * simdLanes}
	if active == avx512 {
		s.lanes = singleLanes
	}
	s.hidden = Aligned[float32](2 * units * s.lanes)
	s.sums = Aligned[float32](s.Size() * s.lanes)
	return s
}

// Size returns the length of a gradient: the parameters, padded to whole vectors.
func (s *Shallow) Size() int { return RoundUp(s.size, singleLanes) }

// Load copies the rows that Sum is to run on.
func (s *Shallow) Load(rows Records[float32]) {
	rows.check()
	if rows.Columns != s.inputs {
		panic("kernel: the rows do not fit the net")
	}
	s.vectors = (rows.Len() + s.lanes - 1) / s.lanes
	if need := s.vectors * s.lanes * rows.Width(); need > len(s.columns) {
		s.columns = Aligned[float32](need)
	}
	if s.lanes == singleLanes {
		spreadAVX512(&s.columns[0], &rows.Data[0], &rows.Order[0], rows.Len(), rows.Width())
	} else {
		spreadSIMD(&s.columns[0], &rows.Data[0], &rows.Order[0], rows.Len(), rows.Width())
	}
}

// Sum returns Σ weight·(y − ŷ)², and stores or adds the gradient of half that.
// The parameters go layer by layer, biases and then weights.
func (s *Shallow) Sum(gradient, w []float32, add bool) (sse float64) {
	gradient, w = gradient[:s.Size()], w[:s.size]
	if s.lanes == singleLanes {
		sse = float64(shallowAVX512(&s.sums[0], &s.columns[0], &s.hidden[0], &w[0], s.vectors, s.inputs, s.units, int(s.curve)))
		totalsAVX512(&gradient[0], &s.sums[0], len(gradient), add)
	} else {
		sse = float64(shallowSIMD(&s.sums[0], &s.columns[0], &s.hidden[0], &w[0], s.vectors, s.inputs, s.units, int(s.curve)))
		totalsSIMD(&gradient[0], &s.sums[0], len(gradient), add)
	}
	return sse
}
