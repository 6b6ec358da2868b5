package groups

import (
	"bufio"
	"errors"
	"fmt"
	"slices"

	"github.com/regress/regress/internal/base/atomicfile"
)

// bins sorts records into numbered bins, and keeps their order within each. They can be read once they are sealed.
//
// A bin is a list of pages, which hold whole records. Whenever the memory
// is full, the pages go to a temporary file, bin by bin, and are used again.
type bins struct {
	open [][]byte // by bin, the page that is being filled
	full []page   // in the order of their filling

	// Once they are sorted, the pages of bin k are pages[starts[k]:starts[k+1]].
	pages  [][]byte
	starts []int

	written [][]extent // by bin; these come before its pages

	memory slabs
	room   int64 // bytes of memory
	file   atomicfile.Scratch
	end    int64 // of the file

	touched byte
}

type page struct {
	bin     int
	records []byte
}

// extent is some whole records in the file.
type extent struct{ offset, size int64 }

// A page is an eighth larger than the one before it, within these bounds, so that little of the last is wasted.
const smallestPage, largestPage = 512, 64 << 10

// longestExtent is about the most that is read from the file at once.
const longestExtent = 1 << 20

const cacheLine = 64

// grow makes sure that there are so many bins.
func (b *bins) grow(count int) {
	if missing := count - len(b.open); missing > 0 {
		b.open = append(b.open, make([][]byte, missing)...)
	}
}

// expect brings the places where some bins' next records will go into the cache. Waiting for many at once is several times quicker.
func (b *bins) expect(ks []int32) {
	var sum byte
	for _, k := range ks {
		if open := b.open[k]; cap(open) > 0 {
			sum += open[:cap(open)][min(len(open)+cacheLine, cap(open))-1]
		}
	}
	b.touched = sum // so that the compiler keeps the loop
}

// add copies a record to the end of a bin.
func (b *bins) add(k int32, record []byte) {
	open := b.open[k]
	if cap(open)-len(open) < len(record) {
		b.retire(int(k))
		open = b.memory.take(max(min(cap(open)+cap(open)/8, largestPage), smallestPage, len(record)))
		b.open[k] = open
	}
	copy(open[len(open):cap(open)], record)
	b.open[k] = b.open[k][:len(open)+len(record)]
}

// retire lists a bin's open page as full.
func (b *bins) retire(k int) {
	if len(b.open[k]) > 0 {
		b.full = append(b.full, page{k, b.open[k]})
	}
	b.open[k] = nil
}

// sort puts all the pages in the order of their bins, by counting.
func (b *bins) sort() {
	b.starts = make([]int, len(b.open)+2)
	for k := range b.open {
		b.retire(k)
	}
	for _, p := range b.full {
		b.starts[p.bin+2]++
	}
	for k := range b.open {
		b.starts[k+2] += b.starts[k+1]
	}
	b.pages = make([][]byte, len(b.full))
	for _, p := range b.full {
		b.pages[b.starts[p.bin+1]] = p.records
		b.starts[p.bin+1]++
	}
	b.full = nil
}

func (b *bins) pagesOf(k int) [][]byte {
	if b.pages == nil {
		return nil
	}
	return b.pages[b.starts[k]:b.starts[k+1]]
}

// makeRoom empties the memory into the file, if it is full.
func (b *bins) makeRoom() error {
	if b.memory.used <= b.room {
		return nil
	}
	return b.spill()
}

// seal ends the adding. Bins that outgrew their memory give all of it up.
func (b *bins) seal() error {
	if b.end == 0 {
		b.sort()
		return nil
	}
	return errors.Join(b.spill(), b.memory.free())
}

// close frees the memory and the file.
func (b *bins) close() error {
	b.open, b.pages = nil, nil // they point into the memory
	b.full = nil
	return errors.Join(b.memory.free(), b.file.Close())
}

func (b *bins) spill() error {
	b.sort()
	err := b.write()
	b.pages = nil
	b.memory.reset()
	if err != nil {
		return fmt.Errorf("cannot keep the groups' rows in a temporary file: %w; set TMPDIR to a folder with room", err)
	}
	return nil
}

func (b *bins) write() (err error) {
	if b.file.File == nil {
		if b.file, err = atomicfile.NewScratch(); err != nil {
			return err
		}
	}
	b.written = append(b.written, make([][]extent, len(b.open)-len(b.written))...)
	w := bufio.NewWriterSize(b.file, longestExtent)
	for k, written := range b.written {
		for i, records := range b.pagesOf(k) {
			if i == 0 || written[len(written)-1].size >= longestExtent {
				written = append(written, extent{offset: b.end})
			}
			_, _ = w.Write(records) // Flush has the error
			written[len(written)-1].size += int64(len(records))
			b.end += int64(len(records))
		}
		b.written[k] = written
	}
	return w.Flush()
}

// read visits the records of a bin in order, some whole ones at a time, in a buffer that it reuses.
func (b *bins) read(k int, buffer *[]byte, visit func(records []byte) error) error {
	if k >= len(b.open) {
		return nil
	}
	var written []extent
	if b.written != nil {
		written = b.written[k]
	}
	for _, e := range written {
		*buffer = slices.Grow((*buffer)[:0], int(e.size))[:e.size]
		if _, err := b.file.ReadAt(*buffer, e.offset); err != nil {
			return fmt.Errorf("cannot read the groups' rows back from a temporary file: %w", err)
		}
		if err := visit(*buffer); err != nil {
			return err
		}
	}
	for pages := b.pagesOf(k); len(pages) > 0; {
		// Copying first lets the processor wait for many cache lines at once.
		for *buffer = (*buffer)[:0]; len(pages) > 0 && len(*buffer) < largestPage; pages = pages[1:] {
			*buffer = append(*buffer, pages[0]...)
		}
		if err := visit(*buffer); err != nil {
			return err
		}
	}
	return nil
}
