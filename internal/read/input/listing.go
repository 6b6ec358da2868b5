package input

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read"
)

// Listing is the parts that a folder, a pattern or an archive stands for.
type Listing struct {
	Parts []Opener
	Notes []string // on the files that were taken, and those that were not
}

func (l *Listing) nameGroup(name string) {
	for i := 0; i < len(l.Parts) && len(l.Parts) > 1; i++ {
		l.Parts[i].Group = name
	}
}

// listedFile is a file of a folder or an archive.
type listedFile struct {
	name  string // below its root, with slashes
	empty bool
	// odd is what is no plain file, such as a link to a folder.
	odd   bool
	index int
}

// isBookkeeping reports whether a file or a folder is one that programs keep beside the data, as _SUCCESS and .DS_Store are.
func isBookkeeping(name string) bool {
	hidden := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") && !strings.Contains(name, "=") || strings.HasPrefix(name, "~$")
	return hidden || strings.EqualFold(name, "Thumbs.db") || strings.EqualFold(name, "desktop.ini") || strings.HasSuffix(name, "_$folder$")
}

// isLog reports whether a folder is the log of a Delta or Hudi table, which says which of the files beside it are current.
func isLog(name string) bool { return name == "_delta_log" || name == ".hoodie" }

var errLogged = errors.New("it is a Delta or Hudi table, whose files may hold rows that were deleted; export its current rows as Parquet")

// isDocument reports whether a file's name shows that it is for people to read.
func isDocument(name string) bool {
	name = strings.ToLower(name)
	extension := path.Ext(name)
	if extension == "" || extension == ".txt" {
		return slices.Contains(strings.Fields("readme license licence copying changelog citation notes"), strings.TrimSuffix(name, extension))
	}
	const others = ".md .rst .pdf .htm .html .xml .doc .docx .rtf .png .jpg .jpeg .gif .svg .names .crc .md5 .sha256 .yaml .yml .py .r .ipynb"
	return slices.Contains(strings.Fields(others), extension)
}

// matches reports whether a pattern takes a file, or one of its folders. The empty pattern takes all.
func matches(pattern, name string) bool {
	if pattern == "" || pattern == name {
		return true
	}
	return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
}

// chooseFiles returns, in order, the files that a pattern takes and that look like tables. A name in full takes any file.
func chooseFiles(files []listedFile, pattern string) (chosen []listedFile, notes []string, err error) {
	slices.SortFunc(files, func(a, b listedFile) int { return cmp.Or(compareNames(a.name, b.name), cmp.Compare(a.name, b.name)) })
	var all, passed []string
	for _, file := range files {
		segments := strings.Split(path.Clean(file.name), "/")
		all = append(all, file.name)
		switch {
		case file.name == pattern:
			return []listedFile{file}, nil, nil
		case slices.ContainsFunc(segments, isLog):
			return nil, nil, errLogged
		case !matches(pattern, file.name) || slices.ContainsFunc(segments, isBookkeeping):
		case file.empty || file.odd || isDocument(path.Base(file.name)):
			passed = append(passed, read.Quote(file.name))
		default:
			chosen = append(chosen, file)
		}
	}
	if len(chosen) > 1 {
		notes = append(notes, fmt.Sprintf("took %s as one table", words.Count(len(chosen), "file")))
	}
	if passed != nil {
		notes = append(notes, "passed over "+words.List(passed))
	}
	switch {
	case chosen != nil:
		return chosen, notes, nil
	case all == nil && pattern == "":
		return nil, nil, read.Errorf(fs.ErrNotExist, "there is no file in it")
	case all == nil:
		return nil, nil, read.Errorf(fs.ErrNotExist, "no file matches %s", read.Quote(pattern))
	case pattern != "":
		return nil, nil, read.Errorf(fs.ErrNotExist, "no table matches %s; %s", read.Quote(pattern), read.Suggest(pattern, all, "files"))
	}
	return nil, nil, read.Errorf(fs.ErrNotExist, "no file in it looks like a table; %s", read.Suggest("", all, "files"))
}

// compareNames orders runs of digits by their value, so that part-2 comes before part-10.
func compareNames(a, b string) int {
	const digits = "0123456789"
	for a != "" && b != "" {
		restA, restB := strings.TrimLeft(a, digits), strings.TrimLeft(b, digits)
		order := cmp.Compare(a[0], b[0])
		if restA != a && restB != b {
			x := strings.TrimLeft(strings.TrimSuffix(a, restA), "0")
			y := strings.TrimLeft(strings.TrimSuffix(b, restB), "0")
			order = cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y))
		} else {
			restA, restB = a[1:], b[1:]
		}
		if order != 0 {
			return order
		}
		a, b = restA, restB
	}
	return cmp.Compare(a, b)
}
