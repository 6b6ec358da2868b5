// Package absorb fits columns by the levels of some categories, however many
// those are: it solves DᵀWD·effects = DᵀW·column, where D has a 0/1 column for each level.
//
// A [Pattern] is which levels the rows have. [Weights] adds all that depends on
// their weights, so a reweighted fit makes one pattern and many weights. Each
// [Weights.Solve] then turns a [Table] of sums by level into one of effects.
//
// The largest category is eliminated exactly, since its block of DᵀWD is diagonal.
// What remains is solved by conjugate gradients, with a sweep over the rows for
// each step. Where few rows link the levels, plain steps would crawl, and a
// sparse factor of the links takes over as the preconditioner.
//
// Rows are added in order, by one goroutine at a time. No result depends on the number of threads.
package absorb

import (
	"math/bits"
	"slices"

	"github.com/regress/regress/internal/num/spool"
)

const (
	// mostBuckets is enough for a bucket's levels to stay in the cache, and few enough to fill at once.
	mostBuckets = 128
	pageRows    = 4096
)

// Pattern is the levels of some rows.
//
// The rows are dealt into buckets, each for a range of the largest category's levels. A row is
// kept as its level within that range, and then its places among the levels of the other categories.
type Pattern struct {
	sizes   []int // the levels of each category
	largest int
	others  []int // the remaining categories
	starts  []int // by category: where its levels start among all, with the largest's last
	rest    int   // the number of levels outside the largest category
	shift   int   // takes a level of the largest category to its bucket

	rows   int64
	counts []int64 // the rows of each level
	pages  dealer[int32]
}

// NewPattern returns the pattern of no rows, for categories of so many levels. It keeps at most so many bytes of rows in memory.
func NewPattern(sizes []int, memory int64) *Pattern {
	p := &Pattern{sizes: sizes, largest: slices.Index(sizes, slices.Max(sizes)), starts: make([]int, len(sizes))}
	for c, size := range sizes {
		if c != p.largest {
			p.others = append(p.others, c)
			p.starts[c] = p.rest
			p.rest += size
		}
	}
	p.starts[p.largest] = p.rest
	p.shift = bits.Len(uint(sizes[p.largest] / mostBuckets))
	p.counts = make([]int64, p.levels())
	p.pages = newDealer[int32](p.buckets(), len(sizes), memory)
	return p
}

// Close removes any temporary file.
func (p *Pattern) Close() error { return p.pages.spool.Close() }

func (p *Pattern) levels() int  { return p.rest + p.sizes[p.largest] }
func (p *Pattern) buckets() int { return (p.sizes[p.largest]-1)>>p.shift + 1 }

// span returns where a bucket's levels of the largest category lie among all the levels.
func (p *Pattern) span(bucket int) (from, to int) {
	return p.rest + bucket<<p.shift, min(p.rest+(bucket+1)<<p.shift, p.levels())
}

// Add takes in some rows, given the level of each in every category.
func (p *Pattern) Add(levels [][]int32) error {
	p.rows += int64(len(levels[0]))
	for c, own := range levels {
		counts := p.counts[p.starts[c]:]
		for _, level := range own {
			counts[level]++
		}
	}
	if p.others == nil { // a sole category is solved from its sums
		return nil
	}
	for r, level := range levels[p.largest] {
		row, err := p.pages.next(int(level) >> p.shift)
		if err != nil {
			return err
		}
		row[0] = level & (1<<p.shift - 1)
		for k, c := range p.others {
			row[1+k] = int32(p.starts[c]) + levels[c][r]
		}
	}
	return nil
}

// eachRow visits the rows bucket by bucket, for as long as visit returns true. A row is its places among all the levels, by category.
func (p *Pattern) eachRow(visit func(places []int32) bool) error {
	places := make([]int32, len(p.sizes))
	var buffer []int32
	for bucket := range p.buckets() {
		first, _ := p.span(bucket)
		for page := range p.pages.count(bucket) {
			rows, err := p.pages.read(bucket, page, &buffer)
			if err != nil {
				return err
			}
			for row := range slices.Chunk(rows, len(places)) {
				places[p.largest] = int32(first) + row[0]
				for k, c := range p.others {
					places[c] = row[1+k]
				}
				if !visit(places) {
					return nil
				}
			}
		}
	}
	return nil
}

// dealer keeps rows of one width by bucket, in pages. Two that are dealt rows alike have pages that correspond.
type dealer[T float64 | int32] struct {
	width int
	spool *spool.Spool
	full  [][]spool.Page[T] // by bucket
	last  [][]T
}

func newDealer[T float64 | int32](buckets, width int, memory int64) dealer[T] {
	return dealer[T]{width, spool.New(memory), make([][]spool.Page[T], buckets), make([][]T, buckets)}
}

// next returns room for another row in a bucket.
func (d *dealer[T]) next(bucket int) ([]T, error) {
	last := d.last[bucket]
	if len(last) == pageRows*d.width {
		page, err := spool.Put(d.spool, last)
		if err != nil {
			return nil, err
		}
		d.full[bucket] = append(d.full[bucket], page)
		last = last[:0]
	}
	n := len(last)
	d.last[bucket] = slices.Grow(last, d.width)[:n+d.width]
	return d.last[bucket][n:], nil
}

// count returns the number of a bucket's pages.
func (d *dealer[T]) count(bucket int) int { return len(d.full[bucket]) + 1 }

func (d *dealer[T]) read(bucket, page int, buffer *[]T) ([]T, error) {
	if page == len(d.full[bucket]) {
		return d.last[bucket], nil
	}
	return d.full[bucket][page].Read(buffer)
}
