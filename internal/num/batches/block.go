package batches

import "github.com/regress/regress/internal/num/kernel"

// Block is a view of some rows. Nothing may write through it.
type Block[T kernel.Float] = kernel.Records[T]

// blockOf returns all the records in data, in order.
func blockOf[T kernel.Float](columns int, data []T) Block[T] {
	b := Block[T]{Table: &kernel.Table[T]{Data: data, Columns: columns}}
	b.Order = make([]int32, len(data)/b.Width())
	for i := range b.Order {
		b.Order[i] = int32(i)
	}
	return b
}

// AppendAs appends x to dst, converting each value.
func AppendAs[To, From kernel.Float](dst []To, x []From) []To {
	for _, v := range x {
		dst = append(dst, To(v))
	}
	return dst
}
