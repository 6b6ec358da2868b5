package groups

import (
	"bufio"
	"fmt"
	"iter"
	"slices"

	"github.com/regress/regress/internal/base/atomicfile"
)

// bins sorts records into numbered bins, and keeps their order within each.
//
// A bin is a list of pages, which hold whole records. Whenever the memory
// is full, the pages go to a temporary file, bin by bin, and are used again.
type bins struct {
	all  []bin
	open [][]byte // each bin's last page; apart from the rest, so that thousands stay in the cache

	memory slabs
	room   int64 // bytes of memory
	file   atomicfile.Scratch
	end    int64 // of the file
}

type bin struct {
	written []extent // these come first
	full    [][]byte
	size    int // of the full pages
}

// extent is some whole records in the file.
type extent struct{ offset, size int64 }

// A page is a quarter as large as those before it, within these bounds, so that little of the last is wasted.
const smallestPage, largestPage = 512, 64 << 10

// longestExtent is about the most that is read from the file at once.
const longestExtent = 1 << 20

// add copies a record to the end of a bin.
func (b *bins) add(k int32, record []byte) {
	if int(k) >= len(b.open) || cap(b.open[k])-len(b.open[k]) < len(record) {
		b.turnPage(int(k), len(record))
	}
	b.open[k] = append(b.open[k], record...)
}

// turnPage gives a bin a new page, with room for at least so many bytes.
func (b *bins) turnPage(k, least int) {
	if missing := k + 1 - len(b.all); missing > 0 {
		b.all = append(b.all, make([]bin, missing)...)
		b.open = append(b.open, make([][]byte, missing)...)
	}
	own := &b.all[k]
	if last := b.open[k]; len(last) > 0 {
		own.full = append(own.full, last)
		own.size += len(last)
	}
	b.open[k] = b.memory.take(max(min(own.size/4, largestPage), smallestPage, least))
}

// pages yields those of a bin that are in memory.
func (b *bins) pages(k int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for _, page := range b.all[k].full {
			if !yield(page) {
				return
			}
		}
		if len(b.open[k]) > 0 {
			yield(b.open[k])
		}
	}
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
		return nil
	}
	err := b.spill()
	b.memory = slabs{}
	return err
}

func (b *bins) spill() error {
	if err := b.write(); err != nil {
		return fmt.Errorf("cannot keep the groups' rows in a temporary file: %w; set TMPDIR to a folder with room", err)
	}
	b.memory.reset()
	return nil
}

func (b *bins) write() (err error) {
	if b.file.File == nil {
		if b.file, err = atomicfile.NewScratch(); err != nil {
			return err
		}
	}
	w := bufio.NewWriterSize(b.file, longestExtent)
	for k := range b.all {
		written := b.all[k].written
		for page := range b.pages(k) {
			if last := len(written) - 1; last < 0 || written[last].offset+written[last].size < b.end || written[last].size >= longestExtent {
				written = append(written, extent{offset: b.end})
			}
			_, _ = w.Write(page) // Flush has the error
			written[len(written)-1].size += int64(len(page))
			b.end += int64(len(page))
		}
		b.all[k], b.open[k] = bin{written: written}, nil
	}
	return w.Flush()
}

// read visits the records of a bin in order, some whole ones at a time. The buffer is for those in the file.
func (b *bins) read(k int, buffer *[]byte, visit func(records []byte) error) error {
	if k >= len(b.all) {
		return nil
	}
	for _, e := range b.all[k].written {
		*buffer = slices.Grow((*buffer)[:0], int(e.size))[:e.size]
		if _, err := b.file.ReadAt(*buffer, e.offset); err != nil {
			return fmt.Errorf("cannot read the groups' rows back from a temporary file: %w", err)
		}
		if err := visit(*buffer); err != nil {
			return err
		}
	}
	for page := range b.pages(k) {
		if err := visit(page); err != nil {
			return err
		}
	}
	return nil
}
