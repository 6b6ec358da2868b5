package main

import (
	"fmt"
	"go/format"
	"log"
	"slices"

	"github.com/mmcloughlin/avo/ir"
)

// declare returns a Go file that declares all the functions. Those that are
// not present get stand-ins, so that the same callers compile everywhere.
func declare(constraint string, all, present []*ir.Function) []byte {
	text := fmt.Appendf(nil, "%s//go:build %s\n\npackage kernel\n\n", header, constraint)
	for _, f := range all {
		if slices.ContainsFunc(present, func(g *ir.Function) bool { return g.Name == f.Name }) {
			text = fmt.Appendf(text, "//go:noescape\n%s\n\n", f.Stub())
		} else {
			text = fmt.Appendf(text, "%s { panic(\"unreachable\") }\n\n", f.Stub())
		}
	}
	text, err := format.Source(text)
	if err != nil {
		log.Fatal(err)
	}
	return text
}
