//go:build ruleguard

package main

// The linter loads the project's rules from within this module, so go.mod must keep their one import.
import _ "github.com/quasilyte/go-ruleguard/dsl"
