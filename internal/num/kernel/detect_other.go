//go:build !(amd64 || arm64) || purego

package kernel

const simdLanes = 1

func detect() instructionSet { return plainGo }
