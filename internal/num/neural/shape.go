package neural

import (
	"math"
	"math/rand/v2"
	"slices"
)

// shape is a net's architecture and loss. A flat list of its parameters goes layer by
// layer, biases and then weights, in the order of a Layer, and ends with any embeddings.
type shape struct {
	inputs     int
	hidden     []int
	activation Activation
	deviance   *Deviance // nil for the squared error
	ramps      []Ramps
	levels     []int // of each category that is embedded
}

// columns returns how many of a row's the net reads: the inputs, and then the level of each embedded category.
func (s shape) columns() int { return s.inputs + len(s.levels) }

// width returns how many values the first layer sees: the inputs, their ramps, and the embeddings.
func (s shape) width() int {
	width := s.inputs + EmbeddingSize*len(s.levels)
	for _, r := range s.ramps {
		width += r.Len()
	}
	return width
}

// sizes returns the width, the number of units in each hidden layer, and 1.
func (s shape) sizes() []int { return slices.Concat([]int{s.width()}, s.hidden, []int{1}) }

// tableSize returns the number of parameters in the embeddings.
func (s shape) tableSize() (count int) {
	for _, levels := range s.levels {
		count += EmbeddingSize * levels
	}
	return count
}

// parameters is a float64 so that absurd sizes cannot overflow it.
func (s shape) parameters() float64 { return s.layerSize() + float64(s.tableSize()) }

// layerSize returns the number of parameters in the layers.
func (s shape) layerSize() (count float64) {
	sizes := s.sizes()
	for l, units := range sizes[1:] {
		count += (float64(sizes[l]) + 1) * float64(units)
	}
	return count
}

// small reports whether the net suits a second-order method, in float64.
func (s shape) small() bool { return s.parameters() <= 128 }

// layers returns views of a flat list.
func (s shape) layers(flat []float64) (layers []Layer) {
	sizes := s.sizes()
	for l, units := range sizes[1:] {
		end := (sizes[l] + 1) * units
		layers = append(layers, Layer{Bias: flat[:units:units], Weights: flat[units:end:end]})
		flat = flat[end:]
	}
	return layers
}

// random returns a start that keeps the variance of the units alike from layer to layer.
func (s shape) random(seed uint64) []float64 {
	rng := rand.New(rand.NewPCG(seed, 3))
	flat := make([]float64, int(s.parameters()))
	for l, layer := range s.layers(flat) {
		spread := math.Sqrt(float64(len(layer.Bias)) / float64(len(layer.Weights))) // 1/√inputs
		if l == 0 && s.ramps != nil {                                               // an input's ramps together vary about as much as it does
			spread = math.Sqrt(1 / float64(s.columns()))
		}
		if l == len(s.hidden) {
			spread /= 4
		}
		if l == len(s.hidden) && s.deviance != nil { // a mean may be the exponential of the output, even on a row far out
			spread /= 32
		}
		for i := range layer.Weights {
			layer.Weights[i] = spread * rng.NormFloat64()
		}
		if l == 0 {
			for i := range layer.Bias {
				layer.Bias[i] = rng.NormFloat64() / 2 // scatters the bends over the data
			}
		}
	}
	return flat
}

// ridge returns the diagonal of a penalty that spares the biases.
func (s shape) ridge(strength float64) []float64 {
	flat := slices.Repeat([]float64{strength}, int(s.parameters()))
	for _, layer := range s.layers(flat) {
		clear(layer.Bias)
	}
	return flat
}
