package kernel

import "unsafe"

// Float is either precision. Kernels generic in it have assembly for float32,
// and run their twins for float64.
type Float interface{ float32 | float64 }

// singleLanes is the number of float32 values in the widest vector.
const singleLanes = 2 * Lanes

func isSingle[T Float]() bool { return unsafe.Sizeof(T(0)) == 4 }

// single returns the address of x, whose T is float32, for assembly.
func single[T Float](x []T) *float32 { return (*float32)(unsafe.Pointer(unsafe.SliceData(x))) }

// GridUnit returns the number that a Grid's columns must be a multiple of for
// assembly to work along them.
func GridUnit[T Float]() int {
	if isSingle[T]() {
		return singleLanes
	}
	return 1
}

// inVectors reports whether assembly can take rows of n values.
func inVectors[T Float](n int) bool {
	return isSingle[T]() && active != plainGo && n%singleLanes == 0 && n > 0
}

// Bytes returns the memory of x.
func Bytes[T Float | int32](x []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(x))), len(x)*int(unsafe.Sizeof(T(0))))
}

// Numbers is the inverse of Bytes, for memory that is aligned for them.
func Numbers[T Float | int32](memory []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), len(memory)/int(unsafe.Sizeof(T(0))))
}

const cacheLine = 64 // bytes

// Aligned returns n zeros that start on a cache line.
func Aligned[T Float](n int) []T {
	data := make([]T, n+singleLanes)
	padding := -uintptr(unsafe.Pointer(&data[0])) % cacheLine // in bytes
	skip := int(padding / unsafe.Sizeof(T(0)))
	return data[skip : skip+n : skip+n]
}

// Apart is Aligned for values that threads divide. A processor fetches past the end
// of what it reads, and would take the start of the next array from another thread.
func Apart[T Float](n int) []T { return Aligned[T](n + min(n, 2048))[:n:n] }

// Grid is a matrix stored by rows. Its shape is given with each call, so that
// it is small enough to pass in registers.
type Grid[T Float] struct {
	Data   []T
	Stride int // the distance from one row to the next
}

// NewGrid returns a zeroed grid.
func NewGrid[T Float](rows, columns int) Grid[T] { return Grid[T]{Aligned[T](rows * columns), columns} }

// From returns the grid that starts at row i and column j.
func (g Grid[T]) From(i, j int) Grid[T] { return Grid[T]{g.Data[i*g.Stride+j:], g.Stride} }

// Row returns the first columns of row i.
func (g Grid[T]) Row(i, columns int) []T { return g.Data[i*g.Stride:][:columns] }

// check panics unless g has the rows and columns, both at least 1.
func (g Grid[T]) check(rows, columns int) {
	if rows < 1 || columns < 1 || g.Stride < 0 || (rows-1)*g.Stride+columns > len(g.Data) {
		panic("kernel: the shape exceeds the grid")
	}
}
