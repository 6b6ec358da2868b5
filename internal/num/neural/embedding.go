package neural

import "github.com/regress/regress/internal/num/kernel"

// EmbeddingSize is how many numbers a net learns for each level of a large category. The first layer sees
// those in place of a 0/1 column for each level, so a row costs the same however many levels there are.
// They start at 0, and a level with few rows is held near there by the ridge.
const EmbeddingSize = 8

// embedder is the part of a pass that looks up the embeddings of its rows. Those end the first layer's inputs,
// and their tables end the parameters: category by category, and then level by level.
type embedder[T kernel.Float] struct {
	inputAt int
	tableAt []int // by category, in the packed parameters
	places  []int // of each row's embedding for each category
	slopes  []T   // of the loss, by one row's embeddings
}

func newEmbedder[T kernel.Float](s shape) embedder[T] {
	size := EmbeddingSize * len(s.levels)
	e := embedder[T]{inputAt: s.width() - size, places: make([]int, passRows*len(s.levels)), slopes: make([]T, size)}
	at := inVectors[T](s).tablesAt()
	for _, levels := range s.levels {
		e.tableAt = append(e.tableAt, at)
		at += EmbeddingSize * levels
	}
	return e
}

func (e *embedder[T]) setLevel(row, category, level int) {
	e.places[row*len(e.tableAt)+category] = e.tableAt[category] + EmbeddingSize*level
}

func (e *embedder[T]) placesOf(row int) []int { return e.places[row*len(e.tableAt):][:len(e.tableAt)] }

// embed completes the inputs of count rows.
func (p *pass[T]) embed(count int) {
	e := &p.embedder
	for i := 0; i < count && e.tableAt != nil; i++ {
		for c, place := range e.placesOf(i) {
			copy(p.input(i)[e.inputAt+c*EmbeddingSize:], p.w[place:][:EmbeddingSize])
		}
	}
}

// collectEmbeddings stores or adds the gradient of the tables, after a backward pass.
func (p *pass[T]) collectEmbeddings(gradient []T, count int, add bool) {
	e := &p.embedder
	if e.tableAt == nil {
		return
	}
	if !add {
		clear(gradient[e.tableAt[0]:])
	}
	first := &p.layers[0]
	weights := first.forward.B.From(1+e.inputAt, 0)
	for i := range count {
		kernel.MatVec(e.slopes, weights, first.back.C.Row(i, first.back.Columns))
		for c, place := range e.placesOf(i) {
			for k, slope := range e.slopes[c*EmbeddingSize:][:EmbeddingSize] {
				gradient[place+k] += slope
			}
		}
	}
}
