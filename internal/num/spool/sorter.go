package spool

import (
	"cmp"
	"container/heap"
	"context"
	"slices"
)

// Sorter sorts records of one width by their first two numbers, in bounded memory. Equal records keep their order.
type Sorter struct {
	width   int
	most    int // the records in a run
	pending []float64
	keys    []key // of those, when they are sorted
	runs    []*run
	file    *Spool
}

// pageValues is roughly how much of each run a merge holds.
const pageValues = 1 << 13

// NewSorter returns a sorter that holds about so many bytes in memory. The width is at least 2.
func NewSorter(width int, memory int64) *Sorter {
	const keyBytes = 24
	return &Sorter{width: width, most: int(max(memory/int64(8*width+keyBytes), 1)), file: New(0)}
}

// Close removes any file.
func (s *Sorter) Close() error { return s.file.Close() }

// Add takes in some whole records.
func (s *Sorter) Add(records []float64) error {
	for record := range slices.Chunk(records, s.width) {
		if len(s.pending) == s.most*s.width {
			if err := s.spill(); err != nil {
				return err
			}
		}
		if len(s.pending) == cap(s.pending) { // append's small steps would leave much garbage
			s.pending = append(make([]float64, 0, min(8*len(s.pending)+s.width, s.most*s.width)), s.pending...)
		}
		s.pending = append(s.pending, record...)
	}
	return nil
}

// key is the first two numbers of a record, and its place among others.
type key struct {
	first, second float64
	place         int
}

func (a key) compare(b key) int {
	switch {
	case a.first != b.first:
		return cmp.Compare(a.first, b.first)
	case a.second != b.second:
		return cmp.Compare(a.second, b.second)
	}
	return a.place - b.place
}

// eachPending visits the records that are in memory, in order.
func (s *Sorter) eachPending(visit func([]float64) error) error {
	keys := slices.Grow(s.keys[:0], len(s.pending)/s.width)
	for at := 0; at < len(s.pending); at += s.width {
		keys = append(keys, key{s.pending[at], s.pending[at+1], at})
	}
	slices.SortFunc(keys, key.compare)
	s.keys = keys
	for _, k := range keys {
		if err := visit(s.pending[k.place:][:s.width]); err != nil {
			return err
		}
	}
	return nil
}

// spill moves the pending records to the file, as a sorted run.
func (s *Sorter) spill() error {
	r := &run{place: len(s.runs)}
	s.runs = append(s.runs, r)
	var records []float64
	left := len(s.pending)
	err := s.eachPending(func(record []float64) error {
		records = append(records, record...)
		left -= s.width
		if len(records) < pageValues && left > 0 {
			return nil
		}
		page, err := Put(s.file, records)
		r.pages = append(r.pages, page)
		records = records[:0]
		return err
	})
	s.pending = s.pending[:0]
	return err
}

// Each visits the records in order, once all are added. Each is valid until the next.
func (s *Sorter) Each(ctx context.Context, visit func(record []float64)) error {
	if s.runs == nil {
		return s.eachPending(func(record []float64) error {
			visit(record)
			return ctx.Err()
		})
	}
	if err := s.spill(); err != nil {
		return err
	}
	var open merge
	for _, whole := range s.runs {
		r := *whole
		if err := r.advance(0); err != nil {
			return err
		}
		if len(r.records) > 0 {
			heap.Push(&open, &r)
		}
	}
	for len(open) > 0 {
		r := open[0]
		visit(r.records[:s.width])
		if err := cmp.Or(r.advance(s.width), ctx.Err()); err != nil {
			return err
		}
		if len(r.records) == 0 {
			heap.Pop(&open)
		} else {
			heap.Fix(&open, 0)
		}
	}
	return nil
}

// run is what is left of some sorted records.
type run struct {
	place           int
	pages           []Page[float64]
	records, buffer []float64
}

// advance passes over so many numbers. No records are left only if the run is over.
func (r *run) advance(numbers int) (err error) {
	r.records = r.records[numbers:]
	if len(r.records) == 0 && len(r.pages) > 0 {
		r.records, err = r.pages[0].Read(&r.buffer)
		r.pages = r.pages[1:]
	}
	return err
}

func (r *run) key() key { return key{r.records[0], r.records[1], r.place} }

// merge is a heap of runs, by their next records.
type merge []*run

func (m *merge) Len() int           { return len(*m) }
func (m *merge) Less(i, j int) bool { return (*m)[i].key().compare((*m)[j].key()) < 0 }
func (m *merge) Swap(i, j int)      { (*m)[i], (*m)[j] = (*m)[j], (*m)[i] }
func (m *merge) Push(r any)         { *m = append(*m, r.(*run)) }

func (m *merge) Pop() any {
	last := (*m)[len(*m)-1]
	*m = (*m)[:len(*m)-1]
	return last
}
