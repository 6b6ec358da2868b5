//go:build !linux

package groups

func askForHugePages([]byte) {}
