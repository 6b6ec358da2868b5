package parquet

import (
	"math"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// footer is the part of [format.FileMetaData] that is used here. That type
// refuses a key with no value, which the format allows.
type footer struct {
	Schema    thrift.Slice[format.SchemaElement] `thrift:"2,required"`
	NumRows   int64                              `thrift:"3,required"`
	RowGroups []rowGroup                         `thrift:"4,required"`
	KeyValues []keyValue                         `thrift:"5,optional"`
}

type rowGroup struct {
	Columns []columnChunk `thrift:"1,required"`
	NumRows int64         `thrift:"3,required"`
}

type columnChunk struct {
	MetaData chunkMetaData `thrift:"3,optional"`
}

type chunkMetaData struct {
	Codec                format.CompressionCodec `thrift:"4,required"`
	TotalCompressedSize  int64                   `thrift:"7,required"`
	DataPageOffset       int64                   `thrift:"9,required"`
	DictionaryPageOffset int64                   `thrift:"11,optional"`
	Statistics           statistics              `thrift:"12,optional"`
}

type statistics struct {
	MaxValue []byte `thrift:"5,optional"`
	MinValue []byte `thrift:"6,optional"`
}

type keyValue struct {
	Key   string `thrift:"1,required"`
	Value string `thrift:"2,optional"`
}

// value returns what a writer has stored under a key, or "".
func (f *footer) value(key string) string {
	for _, pair := range f.KeyValues {
		if pair.Key == key {
			return pair.Value
		}
	}
	return ""
}

// bounds returns those that the writer has given for the first row group of a column of integers.
func (f *file) bounds(column int) (low, high float64) {
	c := &f.columns[column]
	if len(f.meta.RowGroups) > 0 {
		given := f.meta.RowGroups[0].Columns[c.leaf].MetaData.Statistics
		if size := c.number.Size; size > 0 && len(given.MinValue) == size && len(given.MaxValue) == size {
			return c.number.Value(given.MinValue), c.number.Value(given.MaxValue)
		}
	}
	return math.Inf(-1), math.Inf(1)
}
