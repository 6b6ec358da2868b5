//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// simdLanes is the number of float64 values in a vector of the SIMD kernels.
const simdLanes = 4

func detect() instructionSet {
	x := &cpu.X86
	switch {
	case !x.HasAVX || !x.HasAVX2 || !x.HasFMA:
		return plainGo
	case !x.HasBMI1 || !x.HasBMI2 || !x.HasLZCNT || !x.HasPOPCNT:
		return plainGo
	case !x.HasAVX512F || !x.HasAVX512DQ || !x.HasAVX512BW || !x.HasAVX512VL:
		return avx2
	}
	return avx512
}
