// Package kernel holds the hot loops: assembly, its plain Go twins, and the
// choice between them.
//
// Each exported function checks its bounds, then runs the widest version that
// the processor has. The twins are always compiled, and define what the
// assembly must compute. The build tag purego leaves the assembly out.
//
// A function whose name ends in SIMD is AVX2 on amd64 and NEON on arm64, so it
// can run unless active is plainGo. One that ends in AVX2 or AVX512 needs that set.
package kernel

//go:generate go run -C gen . -dir ..

// instructionSet names a family of kernels.
type instructionSet int

const (
	plainGo instructionSet = iota
	neon
	avx2   // with FMA, BMI1 and BMI2
	avx512 // F, DQ, BW and VL, and all of avx2
)

// active is the family in use. Only tests change it.
var active = detect()

// Name returns the name of the kernels in use.
func Name() string { return setNames[active] }

var setNames = [...]string{plainGo: "Go", neon: "NEON", avx2: "AVX2", avx512: "AVX-512"}

// Lanes is the number of float64 values in the widest vector.
const Lanes = 8

// vectorised returns how many of n elements assembly handles: whole vectors.
// The twin takes the rest.
func vectorised(n int) int {
	if active == plainGo {
		return 0
	}
	return n &^ (Lanes - 1)
}

// RoundUp returns the least multiple of unit that is at least n.
func RoundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
