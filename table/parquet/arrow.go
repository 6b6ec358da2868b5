package parquet

import (
	"bytes"
	"encoding/base64"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"
)

// Parquet has no type for durations. Arrow's writers store plain integers, and keep
// the unit in a schema of their own: a message in FlatBuffers, in base64, under this key.
const arrowKey = "ARROW:schema"

// The slots of the tables that lead to a unit, from Arrow's Message.fbs and Schema.fbs.
const (
	messageHeader = 2
	schemaFields  = 1
	fieldName     = 0
	fieldTypeID   = 2
	fieldType     = 3
	fieldChildren = 5
	durationUnit  = 0
)

// The types of a field.
const (
	structType   = 13
	durationType = 18
)

// longestName bounds the work on a schema whose fields contain themselves.
const longestName = 4 << 10

var arrowUnits = [...]time.Duration{time.Second, time.Millisecond, time.Microsecond, time.Nanosecond}

// arrowDurations returns, by column, the unit of each duration in Arrow's schema. It visits no more
// fields than Parquet's own schema has. Like the rest of the footer, a damaged one ends in a panic.
func arrowDurations(encoded string, fields int) map[string]time.Duration {
	message, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(message) == 0 {
		return nil
	}
	const continuation, lengthBytes = "\xff\xff\xff\xff", 4
	message = bytes.TrimPrefix(message, []byte(continuation))[lengthBytes:]
	root := arrowTable{&flatbuffers.Table{Bytes: message, Pos: flatbuffers.GetUOffsetT(message)}}
	units := map[string]time.Duration{}
	var walk func(prefix string, parent arrowTable, slot int)
	walk = func(prefix string, parent arrowTable, slot int) {
		for i := 0; i < parent.length(slot) && fields > 0; i++ {
			fields--
			field := parent.element(slot, i)
			name := prefix + field.text(fieldName)
			if len(name) > longestName {
				continue
			}
			switch field.GetByteSlot(entry(fieldTypeID), 0) {
			case durationType:
				const usualUnit = 1
				units[name] = arrowUnits[field.child(fieldType).GetInt16Slot(entry(durationUnit), usualUnit)]
			case structType:
				walk(name+".", field, fieldChildren)
			}
		}
	}
	walk("", root.child(messageHeader), schemaFields)
	return units
}

// arrowTable reads a table of FlatBuffers by the numbers of its slots.
type arrowTable struct{ *flatbuffers.Table }

// entry returns where a table's layout lists a slot: after two sizes, at two bytes each.
func entry(slot int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(2 * (2 + slot)) }

// offset returns the place of a slot within the table, or 0 if it is absent.
func (t arrowTable) offset(slot int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(entry(slot)))
}

func (t arrowTable) at(pointer flatbuffers.UOffsetT) arrowTable {
	return arrowTable{&flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(pointer)}}
}

func (t arrowTable) child(slot int) arrowTable { return t.at(t.Pos + t.offset(slot)) }

func (t arrowTable) element(slot, i int) arrowTable {
	return t.at(t.Vector(t.offset(slot)) + flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT))
}

func (t arrowTable) length(slot int) int {
	if t.offset(slot) == 0 {
		return 0
	}
	return t.VectorLen(t.offset(slot))
}

func (t arrowTable) text(slot int) string {
	if t.offset(slot) == 0 {
		return ""
	}
	return string(t.ByteVector(t.Pos + t.offset(slot)))
}
