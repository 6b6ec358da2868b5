package export

import (
	"encoding/binary"

	"google.golang.org/protobuf/encoding/protowire"
)

// message is an encoded protocol buffer. The numbers of its fields are those of onnx.proto.
type message []byte

func (m message) whole(field protowire.Number, value int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

func (m message) text(field protowire.Number, values ...string) message {
	for _, value := range values {
		m = m.nested(field, message(value))
	}
	return m
}

func (m message) nested(field protowire.Number, values ...message) message {
	for _, value := range values {
		m = protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
	}
	return m
}

// The types of a tensor's elements.
const (
	floatType  = 1
	int64Type  = 7
	stringType = 8
	doubleType = 11
)

// tensorProto is a constant of some shape, which is none for a scalar.
func tensorProto[T float64 | int64](name string, elementType int, values []T, shape ...int) (m message) {
	for _, size := range shape {
		m = m.whole(1, size)
	}
	raw, _ := binary.Append(nil, binary.LittleEndian, values)
	return m.whole(2, elementType).text(8, name).nested(9, raw)
}

// valueInfoProto declares a tensor with one element for each row.
func valueInfoProto(name string, elementType int) message {
	dimension := message{}.text(2, "rows")
	shape := message{}.nested(1, dimension)
	tensor := message{}.whole(1, elementType).nested(2, shape)
	return message{}.text(1, name).nested(2, message{}.nested(1, tensor))
}

func nodeProto(domain, op string, inputs []string, output string, attributes ...message) message {
	return message{}.text(1, inputs...).text(2, output).text(4, op).nested(5, attributes...).text(7, domain)
}

// The kinds of attribute.
const (
	intKind     = 2
	intsKind    = 7
	stringsKind = 8
)

func attributeProto(name string, kind int) message { return message{}.text(1, name).whole(20, kind) }

func intAttribute(name string, value int) message {
	return attributeProto(name, intKind).whole(3, value)
}

func stringsAttribute(name string, values []string) message {
	return attributeProto(name, stringsKind).text(9, values...)
}

func intsAttribute(name string, values []int) message {
	m := attributeProto(name, intsKind)
	for _, value := range values {
		m = m.whole(8, value)
	}
	return m
}

const mlDomain = "ai.onnx.ml"

func modelProto(doc string, nodes, constants, inputs, outputs []message) message {
	const irVersion, opset, mlOpset = 8, 17, 2
	graph := message{}.nested(1, nodes...).text(2, "regress").nested(5, constants...).nested(11, inputs...).nested(12, outputs...)
	standard := message{}.text(1, "").whole(2, opset)
	ml := message{}.text(1, mlDomain).whole(2, mlOpset)
	return message{}.whole(1, irVersion).text(2, "regress").text(6, doc).nested(7, graph).nested(8, standard, ml)
}
