package input

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/regress/regress/internal/read"
)

// Key is a folder such as year=2023, which gives a column its value in all the files below.
type Key struct {
	Name, Value string
	// Listed says that it lies below the folder that was named, and not in that folder's own path.
	Listed bool
}

// keysOf returns those in the path of a file, which has slashes.
func keysOf(file string, listed bool) (keys []Key) {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		name, value, found := strings.Cut(folder, "=")
		if value == "__HIVE_DEFAULT_PARTITION__" || value == "NULL" {
			value = ""
		}
		if found && name != "" {
			keys = append(keys, Key{unescaped(name), unescaped(value), listed})
		}
	}
	return keys
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// List returns the parts that an opener's path stands for: a file, the files of a folder, those that match a pattern,
// or some of an archive's, as in data.zip/*.csv. A path that exists is never a pattern.
func List(ctx context.Context, o Opener) (Listing, error) {
	if o.Path == "" {
		return Listing{Parts: []Opener{o}}, nil
	}
	root, pattern, isFolder := splitPath(o.Path)
	isPattern := strings.ContainsAny(pattern, "*?[{") && doublestar.ValidatePattern(pattern)
	switch {
	case isFolder && (pattern == "" || isPattern):
		return listFolder(ctx, o.Path, root, pattern)
	case !isFolder && pattern != "":
		o = fromFile(root, pattern)
	}
	o.Keys = keysOf(filepath.ToSlash(root), false)
	return Listing{Parts: []Opener{o}}, nil
}

// IsMarker reports whether an opener names an empty file such as _SUCCESS, which a shell's * takes along with the data.
func (o Opener) IsMarker() bool {
	if o.Path == "" || !isBookkeeping(filepath.Base(o.Path)) {
		return false
	}
	info, err := os.Stat(o.Path)
	return err == nil && info.Mode().IsRegular() && info.Size() == 0
}

// splitPath returns the longest start of a path that exists, and the rest with slashes.
func splitPath(whole string) (root, rest string, isFolder bool) {
	for root = whole; ; root = filepath.Dir(root) {
		info, err := os.Stat(root)
		if err == nil || filepath.Dir(root) == root {
			return root, rest, err != nil || info.IsDir()
		}
		root = filepath.Clean(root)
		rest = path.Join(filepath.Base(root), rest)
	}
}

func listFolder(ctx context.Context, name, root, pattern string) (Listing, error) {
	files, err := walk(ctx, root, pattern)
	var l Listing
	if err == nil {
		files, l.Notes, err = chooseFiles(files, pattern)
	}
	if err != nil {
		return l, read.Fault(read.Place{Source: name}, "", err)
	}
	above := keysOf(filepath.ToSlash(root)+"/file", false)
	for _, file := range files {
		o := fromFile(filepath.Join(root, file.name), "")
		o.Keys = slices.Concat(above, keysOf(file.name, true))
		l.Parts = append(l.Parts, o)
	}
	l.nameGroup(name)
	return l, nil
}

// walk returns the files below a root, but for those in folders where a pattern can match none. It follows links to files only.
func walk(ctx context.Context, root, pattern string) (files []listedFile, err error) {
	folder := os.DirFS(root)
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && isLog(entry.Name()):
			return errLogged
		case entry.IsDir() && (isBookkeeping(entry.Name()) || !mayMatchBelow(pattern, name)):
			return fs.SkipDir
		case entry.IsDir():
			return ctx.Err()
		}
		info, err := fs.Stat(folder, name)
		if errors.Is(err, fs.ErrNotExist) { // a broken link, which is an error if it is opened
			files = append(files, listedFile{name: name})
			return nil
		}
		if err == nil {
			files = append(files, listedFile{name: name, empty: info.Size() == 0, odd: !info.Mode().IsRegular()})
		}
		return err
	})
	return files, err
}

// mayMatchBelow reports whether a pattern's first segments allow a folder.
func mayMatchBelow(pattern, folder string) bool {
	if pattern == "" || strings.Contains(pattern, "{") { // an alternative may hold a slash
		return true
	}
	names := strings.Split(folder, "/")
	for i, segment := range strings.Split(pattern, "/") {
		if i == len(names) || segment == "**" {
			break
		}
		if !doublestar.MatchUnvalidated(segment, names[i]) {
			return false
		}
	}
	return true
}
