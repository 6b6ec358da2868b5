package absorb

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
)

// Each category's own block of the reduced system is a graph's Laplacian: two firms
// are linked by the workers that they share. Eliminating a level links all its neighbours, so an
// exact factor may fill up. Linking them by a random tree of the same expected weights
// keeps it sparse, and is still a good preconditioner (Gao, Kyng and Spielman, 2023).

const (
	// fewLevels need no factor, since conjugate gradients take about one step for each at the worst.
	fewLevels = 32
	// exactDegree is the most neighbours that are all linked, and not by a tree.
	exactDegree = 8
)

// mostLinks is the size of the largest graph that is factored, so that memory does not grow with the rows.
func mostLinks(levels int) int { return 1<<20 + 16*levels }

// link is the far end of an edge.
type link struct {
	to     int32
	weight float64
}

// factor is L·D·Lᵀ for the levels of the larger remaining categories.
type factor struct {
	order    []int32   // their places, as they were eliminated
	links    [][]link  // by place: the later levels, with their shares of its weight
	inverses []float64 // by place: 1/pivot, or 0 for the last of a connected set
}

// solve sets the factor's own places in dst.
func (f *factor) solve(dst, right []quad) {
	for _, place := range f.order {
		dst[place] = right[place]
	}
	for _, place := range f.order {
		for _, l := range f.links[place] {
			dst[l.to] = dst[l.to].Plus(dst[place].Scaled(l.weight))
		}
	}
	for _, place := range slices.Backward(f.order) {
		sum := dst[place].Scaled(f.inverses[place])
		for _, l := range f.links[place] {
			sum = sum.Plus(dst[l.to].Scaled(l.weight))
		}
		dst[place] = sum
	}
}

// newFactor returns nil if there are more than so many links.
func (w *Weights) newFactor(ctx context.Context, most int) (*factor, error) {
	f := &factor{links: make([][]link, w.rest), inverses: make([]float64, w.rest)}
	g := &graph{links: f.links, random: rand.New(rand.NewPCG(1, 1)), most: most}
	for k, c := range w.others {
		if w.sizes[c] <= fewLevels {
			continue
		}
		for level := range w.sizes[c] {
			f.order = append(f.order, int32(w.starts[c]+level))
		}
		for bucket := range w.buckets() {
			if err := cmp.Or(g.addBucket(w, bucket, 1+k), ctx.Err()); err != nil || !g.fits() {
				return nil, err
			}
		}
	}
	g.arrange(f.order)
	for _, place := range f.order {
		neighbours := merged(f.links[place])
		total := g.eliminate(neighbours)
		for i := range neighbours {
			neighbours[i].weight /= total
		}
		f.links[place] = slices.Clone(neighbours)
		if total > 0 {
			f.inverses[place] = 1 / total
		}
	}
	return f, nil
}

// graph keeps each edge at the end that is eliminated first.
type graph struct {
	links       [][]link
	ranks       []int32 // by place, in the order of elimination; nil until that is settled
	count, most int     // of the links
	random      *rand.Rand
	running     []float64
}

func (g *graph) add(a, b int32, weight float64) {
	if g.ranks == nil && a > b || g.ranks != nil && g.ranks[a] > g.ranks[b] {
		a, b = b, a
	}
	if weight > 0 {
		g.count += push(&g.links[a], link{b, weight})
	}
}

// push appends a link, and returns by how many the list grew. Before it needs more memory, it merges those that are alike.
func push(list *[]link, l link) int {
	before := len(*list)
	if before == cap(*list) && before > 0 {
		*list = merged(*list)
		*list = slices.Grow(*list, len(*list))
	}
	*list = append(*list, l)
	return len(*list) - before
}

func (g *graph) fits() bool { return g.count <= g.most }

// merged adds up the links that have one end, in place.
func merged(links []link) []link {
	slices.SortFunc(links, func(a, b link) int { return int(a.to - b.to) })
	distinct := links[:0]
	for _, l := range links {
		if n := len(distinct); n > 0 && distinct[n-1].to == l.to {
			distinct[n-1].weight += l.weight
		} else {
			distinct = append(distinct, l)
		}
	}
	return distinct
}

// addBucket eliminates a bucket's levels of the largest category, for the category at one position in the rows.
func (g *graph) addBucket(w *Weights, bucket, position int) error {
	stars := make([][]link, 1<<w.shift)
	err := new(reader).each(w, bucket, func(rows []int32, weights []float64) {
		for r, weight := range weights {
			row := rows[r*len(w.sizes):]
			if weight > 0 {
				push(&stars[row[0]], link{row[position], weight})
			}
		}
	})
	for _, star := range stars {
		g.eliminate(merged(star))
	}
	return err
}

// arrange puts the levels with the fewest links first, and moves each edge to its earlier end.
func (g *graph) arrange(order []int32) {
	unranked := slices.Clone(g.links)
	clear(g.links)
	degrees := make([]int, len(unranked))
	for place := range unranked {
		unranked[place] = merged(unranked[place])
		degrees[place] += len(unranked[place])
		for _, l := range unranked[place] {
			degrees[l.to]++
		}
	}
	g.random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	slices.SortStableFunc(order, func(a, b int32) int { return degrees[a] - degrees[b] })
	g.ranks = make([]int32, len(unranked))
	for rank, place := range order {
		g.ranks[place] = int32(rank)
	}
	for place, links := range unranked {
		for _, l := range links {
			g.add(int32(place), l.to, l.weight)
		}
	}
}

// eliminate links the neighbours of a level in its place: i and j by wᵢ·wⱼ/total, or by that on average. It returns the total.
func (g *graph) eliminate(neighbours []link) (total float64) {
	slices.SortFunc(neighbours, func(a, b link) int { return cmp.Or(cmp.Compare(b.weight, a.weight), int(a.to-b.to)) })
	g.running = g.running[:0] // the weight of the neighbours up to each
	for _, l := range neighbours {
		total += l.weight
		g.running = append(g.running, total)
	}
	for i := 1; i < len(neighbours); i++ {
		own := neighbours[i]
		if len(neighbours) > exactDegree {
			heavier, _ := slices.BinarySearch(g.running[:i], g.random.Float64()*g.running[i-1])
			g.add(own.to, neighbours[heavier].to, own.weight*(g.running[i-1]/total))
			continue
		}
		for _, other := range neighbours[:i] {
			g.add(own.to, other.to, own.weight*(other.weight/total))
		}
	}
	return total
}
