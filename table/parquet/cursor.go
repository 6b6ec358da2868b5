package parquet

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/regress/regress/internal/read"
)

// cursor reads one column, a page at a time.
type cursor struct {
	*column
	pages

	dictionary     values
	dictionaryPage []byte
	lookup         []float64 // the dictionary's numbers, once they are needed

	page        []byte
	left        int // rows in the page
	definitions hybrid
	indexed     bool     // the page holds positions in the dictionary
	positions   hybrid   // if it does
	values      values   // if not
	taken       int      // of the values
	unread      verbatim // the values that follow those
	window      []byte

	text []byte
}

func (c *cursor) Whole() bool { return c.kind == read.Number && c.number.Whole() && !c.interval }

func (c *cursor) Start(run int) {
	c.start(&c.meta.RowGroups[run].Columns[c.leaf].MetaData)
	c.left = 0
	c.dictionary = values{}
	c.lookup = c.lookup[:0]
}

func (c *cursor) nextPage() error {
	h, err := c.nextHeader()
	if err != nil {
		return err
	}
	if h.Type == format.DictionaryPage {
		if c.dictionaryPage, err = c.body(&h, c.dictionaryPage); err != nil {
			return err
		}
		return c.dictionary.decode(c.column, format.Plain, slices.Clip(c.dictionaryPage))
	}
	if err := c.load(&h); err != nil {
		return err
	}
	var levels []byte
	var encoding format.Encoding
	data := slices.Clip(c.page)
	v1, v2 := h.DataPageHeader.V, h.DataPageHeaderV2.V
	switch h.Type {
	case format.DataPage:
		c.left = int(v1.NumValues)
		encoding = v1.Encoding
		if c.defined == 0 {
			break
		}
		if v1.DefinitionLevelEncoding != format.RLE {
			return errors.New("its nulls are stored in an obsolete way; write the file again with a newer library")
		}
		levels, data = cutCounted(data)
	case format.DataPageV2:
		c.left = int(v2.NumValues)
		encoding = v2.Encoding
		data = data[v2.RepetitionLevelsByteLength:]
		levels, data = data[:v2.DefinitionLevelsByteLength], data[v2.DefinitionLevelsByteLength:]
	default:
		return nil
	}
	c.definitions = hybrid{data: levels, width: bits.Len32(c.defined)}
	return c.startValues(encoding, data)
}

// load reads a page: all of it or, if its values can be read as they are needed, its levels and a few.
func (c *cursor) load(h *format.PageHeader) (err error) {
	c.unread = nil
	if c.number.Size > 1 && h.DataPageHeader.V.Encoding == format.Plain && h.DataPageHeaderV2.V.Encoding == format.Plain {
		c.unread = c.findVerbatim(h)
	}
	if c.unread == nil {
		c.page, err = c.body(h, c.page)
		return err
	}
	c.page, err = c.unread.take(c.file, c.page[:0], levelBytes(h)+4)
	if err == nil && h.Type == format.DataPage && c.defined > 0 {
		c.page, err = c.unread.take(c.file, c.page, int(binary.LittleEndian.Uint32(c.page))+1)
	}
	return err
}

// refill makes sure that the next n values are at hand.
func (c *cursor) refill(n int) (err error) {
	if len(c.unread) == 0 || (c.taken+n)*c.number.Size <= len(c.values.plain) {
		return nil
	}
	c.window = append(c.window[:0], c.values.plain[c.taken*c.number.Size:]...)
	c.window, err = c.unread.take(c.file, c.window, max(windowBytes, n*c.number.Size)-len(c.window))
	c.values.plain = slices.Clip(c.window)
	c.taken = 0
	return err
}

// cutCounted cuts data after the bytes whose number starts it.
func cutCounted(data []byte) (counted, rest []byte) {
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:]
}

func (c *cursor) startValues(encoding format.Encoding, data []byte) error {
	c.indexed = true
	c.taken = 0
	c.positions = hybrid{}
	switch {
	case len(data) == 0: // every row is null
	case encoding == format.RLEDictionary || encoding == format.PlainDictionary: //nolint:staticcheck // older files have it
		c.positions = hybrid{data: data[1:], width: min(int(data[0]), 32)}
	case c.physical == format.Boolean: // a bit is a position among false and true
		c.dictionary.plain = []byte{0, 1}
		c.positions = (hybrid{width: 1, left: 8 * len(data), packed: data})
		if encoding == format.RLE {
			runs, _ := cutCounted(data)
			c.positions = hybrid{width: 1, data: runs}
		}
	case encoding >= format.DeltaBinaryPacked && encoding <= format.DeltaByteArray && deltaCount(data) > uint64(c.left):
		return errDamaged
	default:
		c.indexed = false
		return c.values.decode(c.column, encoding, data)
	}
	return nil
}

// fill reads into dst, page by page. It has decode put the values that are there at
// the start of each stretch, then moves them apart to make room for the nulls.
func fill[T any](c *cursor, dst []T, null T, decode func(present []T)) (err error) {
	defer guard(&err)
	for len(dst) > 0 {
		for c.left == 0 {
			if err := c.nextPage(); err != nil {
				return err
			}
		}
		rows := dst[:min(len(dst), c.left)]
		dst = dst[len(rows):]
		c.left -= len(rows)
		present := len(rows)
		if c.defined > 0 && !c.definitions.skip(len(rows), c.defined) {
			c.levels = resized(c.levels, len(rows))
			present = 0
			c.definitions.read(c.levels)
			for _, level := range c.levels {
				if level == c.defined {
					present++
				}
			}
		}
		if c.indexed {
			c.indices = resized(c.indices, present)
			c.positions.read(c.indices)
		} else if err := c.refill(present); err != nil {
			return err
		}
		decode(rows[:present])
		c.taken += present
		for r := len(rows) - 1; r >= present; r-- {
			rows[r] = null
			if c.levels[r] == c.defined {
				present--
				rows[r] = rows[present]
			}
		}
	}
	return nil
}

func (c *cursor) Numbers(dst []float64) error {
	return fill(c, dst, math.NaN(), func(present []float64) {
		if !c.indexed {
			c.values.numbers(c.column, present, c.taken)
			return
		}
		if len(c.lookup) == 0 {
			c.lookup = resized(c.lookup, c.dictionary.count(c.column))
			c.dictionary.numbers(c.column, c.lookup, 0)
		}
		for i, index := range c.indices {
			present[i] = c.lookup[index]
		}
	})
}

func (c *cursor) Cells(dst [][]byte) error {
	c.text = c.text[:0]
	return fill(c, dst, nil, func(present [][]byte) {
		for i := range present {
			from, index := &c.values, c.taken+i
			if c.indexed {
				from = &c.dictionary
				index = int(c.indices[i])
			}
			start := len(c.text)
			c.text = c.appendText(c.text, from.at(c.column, index)) // a copy, since the next page overwrites this one
			present[i] = c.text[start:]
		}
	})
}
