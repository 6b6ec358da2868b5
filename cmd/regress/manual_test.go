package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	fenced    = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	inline    = regexp.MustCompile("``.*?``|`[^`\n]*`")
	link      = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlug = regexp.MustCompile(`[^\pL\p{Nd} _-]`)
	indent    = regexp.MustCompile(`(?m)^\t+`)
)

// markdownFiles lists the repository's pages, without those in hidden folders or in a built release.
func markdownFiles(t *testing.T) []string {
	var pages []string
	err := fs.WalkDir(os.DirFS(repository), ".", func(path string, entry fs.DirEntry, err error) error {
		if path == "dist" || path != "." && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if strings.HasSuffix(path, ".md") {
			pages = append(pages, filepath.Join(repository, path))
		}
		return err
	})
	if err != nil || len(pages) == 0 {
		t.Fatalf("found %d pages: %v", len(pages), err)
	}
	return pages
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(text string) []string {
	var names []string
	for _, title := range heading.FindAllStringSubmatch(fenced.ReplaceAllString(text, ""), -1) {
		name := notInSlug.ReplaceAllString(strings.ToLower(title[1]), "")
		names = append(names, strings.ReplaceAll(name, " ", "-"))
	}
	return names
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range markdownFiles(t) {
		prose := inline.ReplaceAllString(fenced.ReplaceAllString(readFile(t, page), ""), "")
		for _, found := range link.FindAllStringSubmatch(prose, -1) {
			if strings.Contains(found[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(found[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which is no file", page, found[1])
			} else if anchor != "" && !slices.Contains(anchors(readFile(t, target)), anchor) {
				t.Errorf("%s links to %s, which is no heading", page, found[1])
			}
		}
	}
}

func TestTheReadmeLinksEveryPage(t *testing.T) {
	readme := readFile(t, filepath.Join(repository, "README.md"))
	for _, page := range markdownFiles(t) {
		path := strings.TrimPrefix(filepath.ToSlash(page), repository+"/")
		if strings.HasPrefix(path, "docs/") && !strings.Contains(readme, "]("+path+")") {
			t.Errorf("README.md has no link to %s", path)
		}
	}
}

// The table of problems has a command in the second cell of each row.
func TestTheReadmesProblemsHaveCommandsThatRun(t *testing.T) {
	folder := t.TempDir()
	readme := readFile(t, filepath.Join(repository, "README.md"))
	rows := regexp.MustCompile("(?m)^\\|[^|]*\\| `(regress [^`]*)`").FindAllStringSubmatch(readme, -1)
	if len(rows) == 0 {
		t.Fatal("README.md has no table of commands")
	}
	for _, row := range rows {
		command := strings.ReplaceAll(row[1], `\|`, "|")
		if name := regexp.MustCompile(`\S+\.csv`).FindString(command); name != "" {
			shell(t, folder, "regress demo --save "+name)
		}
		if printed := shell(t, folder, command); strings.Contains(printed, "warning:") {
			t.Errorf("$ %s\nwarns:\n%s", command, printed)
		}
	}
}

// The examples beside the guide run the code, and check what it prints.
func TestTheServiceGuideQuotesItsExamples(t *testing.T) {
	guide := filepath.Join(repository, "docs", "guides", "service")
	code := indent.ReplaceAllString(readFile(t, guide+"_test.go"), "")
	quoted := 0
	for _, block := range fenced.FindAllStringSubmatch(readFile(t, guide+".md"), -1) {
		if block[1] != "go" {
			continue
		}
		quoted++
		if !strings.Contains(code, indent.ReplaceAllString(block[2], "")) {
			t.Errorf("service_test.go lacks this block of service.md:\n%s", block[2])
		}
	}
	if quoted == 0 {
		t.Error("service.md has no Go code")
	}
}
