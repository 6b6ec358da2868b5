//go:build !purego

package kernel

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"
)

// The generator lists, above each kernel, the extensions that its instructions belong to.
func TestDetectionCoversEveryExtensionInTheAssembly(t *testing.T) {
	x := &cpu.X86
	features := map[string]*bool{
		"AVX": &x.HasAVX, "AVX2": &x.HasAVX2, "FMA3": &x.HasFMA,
		"BMI": &x.HasBMI1, "BMI2": &x.HasBMI2, "LZCNT": &x.HasLZCNT, "POPCNT": &x.HasPOPCNT,
		"AVX512F": &x.HasAVX512F, "AVX512DQ": &x.HasAVX512DQ, "AVX512BW": &x.HasAVX512BW, "AVX512VL": &x.HasAVX512VL,
	}
	universal := map[string]bool{"CMOV": true, "MMX+": true, "SSE": true, "SSE2": true}
	actual := *x
	defer func() { *x = actual }()

	for extension := range extensionsInAssembly(t) {
		if universal[extension] {
			continue
		}
		if features[extension] == nil {
			t.Fatalf("the assembly uses %s, which detect does not know", extension)
		}
		for name, present := range features {
			*present = name != extension
		}
		want := plainGo
		if strings.HasPrefix(extension, "AVX512") {
			want = avx2
		}
		if got := detect(); got != want {
			t.Errorf("without %s, detect chose %v; want %v", extension, got, want)
		}
	}
}

func extensionsInAssembly(t *testing.T) map[string]bool {
	paths, _ := filepath.Glob("*_amd64.s")
	requires := regexp.MustCompile(`// Requires: (.*)`)
	extensions := map[string]bool{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range requires.FindAllStringSubmatch(string(text), -1) {
			for extension := range strings.SplitSeq(match[1], ", ") {
				extensions[extension] = true
			}
		}
	}
	if len(extensions) == 0 {
		t.Fatal("the assembly lists no extensions")
	}
	return extensions
}
