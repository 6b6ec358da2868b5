package neural

import (
	"golang.org/x/sys/cpu"

	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/kernel"
)

// passRows go forward and back together, while they are in cache.
const passRows = 64

// pass is the forward and backward pass of one shape, with all its memory.
//
// Each row of values has a 1 just before its first unit, so that a bias is one
// more weight.
type pass[T kernel.Float] struct {
	curve  kernel.Curve
	lead   int // the columns before the first unit
	inputs kernel.Grid[T]
	layers []stage[T]

	plain    int // how many of the inputs are a row's own columns
	ramps    []rampTable[T]
	embedder embedder[T]

	outputAt                  int // where the output layer starts in w
	lastUnits                 int
	responses, outputs, delta []T // y, ŷ, and the slope of half the loss: weight·(ŷ − y)
	outputGradient            kernel.MatMul[T]
	scorer                    *scorer[T] // nil for the squared error

	w       []T
	flipped bool // the backward pass has been readied for w
	_       cpu.CacheLinePad
}

// stage is a hidden layer.
type stage[T kernel.Float] struct {
	at       int              // where its parameters start in w
	forward  kernel.MatMul[T] // values = [1, inputs]·W
	back     kernel.MatMul[T] // δ = (the next δ · the next Wᵀ) ∘ slopes, in place of the slopes
	gradient kernel.MatMul[T] // ∇W = [1, inputs]ᵀ·δ
	_        cpu.CacheLinePad
}

// newPass returns a pass for up to passRows at once.
func newPass[T kernel.Float](s shape) *pass[T] {
	p := &pass[T]{
		curve: curves[s.activation], lead: kernel.GridUnit[T](), plain: s.inputs, embedder: newEmbedder[T](s),
		responses: make([]T, passRows), outputs: make([]T, passRows), delta: make([]T, passRows),
	}
	newValues := func(units int) kernel.Grid[T] {
		g := kernel.NewGrid[T](passRows, p.lead+padded[T](units))
		for i := range passRows {
			g.Data[i*g.Stride+p.lead-1] = 1
		}
		return g
	}
	p.inputs = newValues(s.width())
	at := s.inputs
	for _, r := range s.ramps {
		p.ramps = append(p.ramps, newRampTable[T](r, at))
		at += r.Len()
	}
	below, inputs := p.inputs, s.width()
	var skipper *kernel.Skipper // for the products of values or δ that have passed through ReLU
	for l, units := range s.hidden {
		values := newValues(units)
		width := padded[T](units)
		delta := kernel.NewGrid[T](passRows, values.Stride)
		a := below.From(0, p.lead-1)
		// Each layer starts as the last, fed by the output's δ. The next layer, if any, rewires it.
		back := kernel.MatMul[T]{C: delta, A: kernel.Grid[T]{Data: p.delta, Stride: 1}, Columns: width, Depth: 1, Gate: delta.Data}
		if l > 0 {
			if skipper == nil && s.activation == ReLU {
				skipper = new(kernel.Skipper)
			}
			lower := &p.layers[l-1].back
			lower.A = delta
			lower.B = kernel.NewGrid[T](width, lower.C.Stride)
			lower.Depth = units
			lower.Skipper = skipper
		}
		weights := kernel.Grid[T]{Stride: width} // its data is set for each call
		p.layers = append(p.layers, stage[T]{
			at:       p.outputAt,
			forward:  kernel.MatMul[T]{C: values.From(0, p.lead), A: a, B: weights, Columns: width, Depth: inputs + 1, Skipper: skipper},
			back:     back,
			gradient: kernel.MatMul[T]{C: weights, A: a, B: delta, Columns: width, Transposed: true, Skipper: skipper},
		})
		p.outputAt += (inputs + 1) * width
		below, inputs = values, units
	}
	p.lastUnits = inputs
	if s.deviance != nil {
		p.scorer = &scorer[T]{Deviance: s.deviance}
	}
	p.outputGradient = kernel.MatMul[T]{A: kernel.Grid[T]{Data: p.delta}, B: below, Columns: below.Stride}
	return p
}

// use points the forward pass at packed parameters.
func (p *pass[T]) use(w []T) {
	p.w, p.flipped = w, false
	for l := range p.layers {
		p.layers[l].forward.B.Data = w[p.layers[l].at:]
	}
}

// flip readies the backward pass, which needs the weights transposed. It waits
// until the forward pass has brought them into cache.
func (p *pass[T]) flip() {
	p.flipped = true
	last := len(p.layers) - 1
	p.layers[last].back.B.Data = p.w[p.outputAt+p.lead:]
	for l := range last {
		above := &p.layers[l+1].forward
		kernel.Flip(p.layers[l].back.B, above.B.From(1, 0), above.Depth-1, above.Columns)
	}
}

// input returns the place for row i's inputs.
func (p *pass[T]) input(i int) []T { return p.inputs.Data[i*p.inputs.Stride+p.lead:] }

// expand sets what the first layer sees of row i, beside its inputs: their ramps, and the levels that follow them.
func expand[T, X kernel.Float](p *pass[T], i int, x []X) {
	row := p.input(i)
	for k := range p.ramps {
		r := &p.ramps[k]
		r.set(row, float64(x[r.Input]))
	}
	for c := range p.embedder.tableAt {
		p.embedder.setLevel(i, c, int(x[p.plain+c]))
	}
}

// forward turns count rows of inputs into outputs.
func (p *pass[T]) forward(count int) {
	p.embed(count)
	for l := range p.layers {
		s := &p.layers[l]
		s.forward.Run(count)
		kernel.Activate(p.curve, s.forward.C, s.back.Gate, count, s.forward.Columns)
	}
	kernel.MatVec(p.outputs[:count], p.outputGradient.B, p.w[p.outputAt:][:p.outputGradient.Columns])
}

// back carries p.delta down to every hidden layer.
func (p *pass[T]) back(count int) {
	if !p.flipped {
		p.flip()
	}
	for l := len(p.layers) - 1; l >= 0; l-- {
		p.layers[l].back.Run(count)
	}
}

// miss takes the rows forward, and sets delta. It returns their loss.
func (p *pass[T]) miss(rows batches.Block[T]) (sse float64) {
	expands := p.layers[0].forward.Depth-1 > p.plain
	for i := range rows.Len() {
		x, y, weight := rows.Row(i)
		copy(p.input(i), x[:p.plain])
		if expands {
			expand(p, i, x)
		}
		p.responses[i], p.delta[i] = y, weight
	}
	p.forward(rows.Len())
	if p.scorer != nil {
		sse = p.scorer.score(rows, func(i int) float64 { return float64(p.outputs[i]) })
		for i := range rows.Len() {
			p.delta[i] = T(p.scorer.slope(i))
		}
		return sse
	}
	for i, y := range p.responses[:rows.Len()] {
		residual := p.outputs[i] - y
		p.delta[i] *= residual
		sse += float64(p.delta[i]) * float64(residual)
	}
	return sse
}

// sum is descent.Terms.Sum, at the parameters in use.
func (p *pass[T]) sum(gradient []T, rows batches.Block[T], add bool) (sse float64) {
	rows.Prefetch()
	sse = p.miss(rows)
	if gradient == nil {
		return sse
	}
	p.back(rows.Len())
	collect := func(g *kernel.MatMul[T], at, inputs int) {
		g.C.Data = gradient[at:]
		g.Depth = rows.Len()
		g.Add = add
		g.Run(inputs)
	}
	for l := range p.layers {
		s := &p.layers[l]
		collect(&s.gradient, s.at, s.forward.Depth)
	}
	collect(&p.outputGradient, p.outputAt, 1)
	clear(gradient[p.outputAt+p.lead+p.lastUnits : p.outputAt+p.lead+padded[T](p.lastUnits)]) // padding units must stay out of the net
	p.collectEmbeddings(gradient, rows.Len(), add)
	return sse
}
