package groups

import (
	"bufio"
	"fmt"
	"slices"

	"github.com/regress/regress/internal/base/atomicfile"
)

// bins sorts records into numbered bins, and keeps their order within each.
//
// Records stay in the chunks that they came in, and a bin only lists where its own
// are. Whenever the memory is full, they are written to a temporary file, bin by bin.
type bins struct {
	all        []bin
	chunks     [][]byte
	room, used int64 // bytes of memory
	file       atomicfile.Scratch
	end        int64 // of the file
}

type bin struct {
	written []extent // these come first
	held    []span
}

// span is some whole records of a chunk, and extent some of the file.
type (
	span   struct{ chunk, from, to uint32 }
	extent struct{ offset, size int64 }
)

const (
	// spanBytes is the memory that a span takes, with the spare room of its list.
	spanBytes = 18
	// readBytes is about how much of a bin is read at once.
	readBytes = 64 << 10
)

// chunk is records that are yet to be sorted: for each, its bin and where it ends.
type chunk struct {
	records []byte
	bins    []int32
	ends    []uint32
}

// close ends a record.
func (c *chunk) close(bin int32) {
	c.bins = append(c.bins, bin)
	c.ends = append(c.ends, uint32(len(c.records)))
}

// add takes over a chunk's records, but not its lists.
func (b *bins) add(c chunk) error {
	from := uint32(0)
	for r, k := range c.bins {
		if r+1 < len(c.bins) && c.bins[r+1] == k {
			continue // neighbours share a span
		}
		if missing := int(k) + 1 - len(b.all); missing > 0 {
			b.all = append(b.all, make([]bin, missing)...)
		}
		b.all[k].held = append(b.all[k].held, span{uint32(len(b.chunks)), from, c.ends[r]})
		b.used += spanBytes
		from = c.ends[r]
	}
	b.chunks = append(b.chunks, c.records)
	b.used += int64(cap(c.records))
	if b.used <= b.room {
		return nil
	}
	return b.spill()
}

// seal ends the adding. Bins that outgrew their memory give all of it up.
func (b *bins) seal() error {
	if b.end == 0 {
		return nil
	}
	return b.spill()
}

func (b *bins) spill() error {
	if err := b.write(); err != nil {
		return fmt.Errorf("cannot keep the groups' rows in a temporary file: %w; set TMPDIR to a folder with room, or raise --memory", err)
	}
	b.chunks, b.used = nil, 0
	return nil
}

func (b *bins) write() (err error) {
	if b.file.File == nil {
		if b.file, err = atomicfile.NewScratch(); err != nil {
			return err
		}
	}
	w := bufio.NewWriterSize(b.file, 1<<20)
	for k := range b.all {
		own := &b.all[k]
		for i, s := range own.held {
			if i == 0 || own.written[len(own.written)-1].size >= 16*readBytes {
				own.written = append(own.written, extent{offset: b.end})
			}
			size, _ := w.Write(b.chunks[s.chunk][s.from:s.to]) // Flush has the error
			own.written[len(own.written)-1].size += int64(size)
			b.end += int64(size)
		}
		own.held = nil
	}
	return w.Flush()
}

// read visits the records of a bin in order, some whole ones at a time, in a buffer that it reuses.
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
	for held := b.all[k].held; len(held) > 0; {
		// A loop that only copies lets the processor wait for several records at once.
		records := (*buffer)[:0]
		for ; len(held) > 0 && len(records) < readBytes; held = held[1:] {
			records = append(records, b.chunks[held[0].chunk][held[0].from:held[0].to]...)
		}
		*buffer = records
		if err := visit(records); err != nil {
			return err
		}
	}
	return nil
}
