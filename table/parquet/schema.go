package parquet

import (
	"strings"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table/internal/fixed"
)

// column is a leaf of the schema that has at most one value a row.
type column struct {
	name    string
	leaf    int
	defined uint32 // the definition level of a value that is not null
	kind    read.Kind

	physical format.Type
	number   fixed.Type // of size 0 where each value has its own length
	uuid     bool
	tick     time.Duration // of a column of durations
	interval bool          // it has months, days and milliseconds
}

type schema struct {
	columns []column
	leaves  int
	leftOut []string
}

// readSchema walks the tree, which is stored in depth-first order. The durations are by name.
func readSchema(elements []format.SchemaElement, durations map[string]time.Duration) (s schema) {
	type group struct {
		prefix   string
		left     int32 // children
		defined  uint32
		repeated bool
	}
	const deepest = 100
	path := append(make([]group, 0, deepest), group{left: elements[0].NumChildren.V})
	for _, e := range elements[1:] {
		for path[len(path)-1].left == 0 {
			path = path[:len(path)-1]
		}
		parent := &path[len(path)-1]
		parent.left--
		own := group{
			prefix:   parent.prefix + e.Name + ".",
			left:     e.NumChildren.V,
			defined:  parent.defined,
			repeated: parent.repeated || e.RepetitionType.V == format.Repeated,
		}
		if e.RepetitionType.V != format.Required {
			own.defined++
		}
		switch {
		case own.left > 0:
			path = path[:len(path)+1] // past the deepest this panics, and the file counts as damaged
			path[len(path)-1] = own
			continue
		case own.repeated:
			s.leftOut = append(s.leftOut, read.Quote(strings.TrimSuffix(path[min(1, len(path)-1)].prefix, ".")))
		default:
			c := column{name: parent.prefix + e.Name, leaf: s.leaves, defined: own.defined}
			c.interpret(e)
			if c.kind == read.Number && c.physical == format.Int64 {
				c.tick = durations[c.name]
			}
			if strings.HasPrefix(c.name, "__index_level_") {
				c.name = "" // pandas's index, where it has no name
			}
			s.columns = append(s.columns, c)
		}
		s.leaves++
	}
	return s
}

const day = 24 * time.Hour

func (c *column) interpret(e format.SchemaElement) {
	c.physical, c.kind = e.Type.V, read.Number
	switch c.physical {
	case format.Boolean:
		c.number = fixed.Type{Class: fixed.Unsigned, Size: 1}
	case format.Int32:
		c.number.Size = 4
	case format.Int64:
		c.number.Size = 8
	case format.Int96:
		c.number.Size, c.kind = 12, read.Time
	case format.Float:
		c.number = fixed.Type{Class: fixed.Float, Size: 4}
	case format.Double:
		c.number = fixed.Type{Class: fixed.Float, Size: 8}
	default:
		c.number.BigEndian, c.kind = true, read.Text
		if c.physical == format.FixedLenByteArray {
			c.number.Size = int(e.TypeLength.V)
		}
	}
	if e.ConvertedType.Valid && e.ConvertedType.V == deprecated.Interval && c.number.Size == 12 {
		c.interval = true
		c.kind, c.tick = read.Number, time.Millisecond
	}
	switch t := logicalType(e).(type) {
	case *format.DecimalType:
		c.number.Scale = int(t.Scale)
		c.kind = read.Number
	case *format.DateType:
		c.number.Tick, c.kind = day, read.Time
	case *format.TimeType:
		c.number.Tick = t.Unit.Value.Duration()
		c.kind = read.Time
	case *format.TimestampType:
		c.number.Tick = t.Unit.Value.Duration()
		c.kind = read.Time
	case *format.IntType:
		if !t.IsSigned {
			c.number.Class = fixed.Unsigned
		}
	case *format.Float16Type:
		c.number = fixed.Type{Class: fixed.Float, Size: 2}
		c.kind = read.Number
	case *format.UUIDType:
		c.uuid = true
	}
}

// logicalType also reads the annotations of older writers.
func logicalType(e format.SchemaElement) format.LogicalTypeValue {
	if e.LogicalType.Value != nil || !e.ConvertedType.Valid {
		return e.LogicalType.Value
	}
	switch e.ConvertedType.V {
	case deprecated.Decimal:
		return &format.DecimalType{Scale: e.Scale.V}
	case deprecated.Date:
		return &format.DateType{}
	case deprecated.TimeMillis, deprecated.TimestampMillis:
		return &format.TimestampType{Unit: format.TimeUnit{Value: &format.MilliSeconds{}}}
	case deprecated.TimeMicros, deprecated.TimestampMicros:
		return &format.TimestampType{Unit: format.TimeUnit{Value: &format.MicroSeconds{}}}
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &format.IntType{}
	}
	return nil
}
