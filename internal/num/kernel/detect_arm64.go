//go:build !purego

package kernel

const simdLanes = 2

// Every processor that Go supports as arm64 has NEON.
func detect() instructionSet { return neon }
