package chart

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
)

// em is the size at which glyphs are loaded, in 64ths of a pixel.
const em = 1 << 14

// builtIn covers Latin, Greek and Cyrillic. It has the widths of Helvetica and Arial, which SVG asks for.
var builtIn = sync.OnceValue(func() *sfnt.Font {
	f, _ := sfnt.Parse(liberationsansregular.TTF)
	return f
})

// fontSet finds glyphs: in the built-in font, or else in the system's, which it opens only as far as it must.
type fontSet struct {
	format   string // of the file, for warnings
	fonts    []*sfnt.Font
	files    []*os.File
	unopened []string
	listed   bool
	buffer   sfnt.Buffer
	warned   []string // scripts
	warnings []string
}

// glyph returns the outline and the advance, in ems, of a letter of a text. The outline is valid until the next call.
func (s *fontSet) glyph(r rune, text string) (sfnt.Segments, float64) {
	if s.fonts == nil {
		s.fonts = []*sfnt.Font{builtIn()}
	}
	for i := 0; i < len(s.fonts) || s.openNext(); i++ {
		if index, _ := s.fonts[i].GlyphIndex(&s.buffer, r); index != 0 {
			if outline, advance, err := s.load(s.fonts[i], index); err == nil {
				if unicode.In(r, shaped...) {
					s.warn(r, s.format+" sets the %s letters of %q one by one, without their joining and order; write SVG for that", text)
				}
				return outline, advance
			}
		}
	}
	s.warn(r, "no font here has the %s characters of %q, so "+s.format+" shows boxes; install "+fontFor(r)+", or write SVG", text)
	outline, advance, _ := s.load(builtIn(), 0)
	return outline, advance
}

func (s *fontSet) load(f *sfnt.Font, index sfnt.GlyphIndex) (sfnt.Segments, float64, error) {
	advance, _ := f.GlyphAdvance(&s.buffer, index, em, font.HintingNone)
	outline, err := f.LoadGlyph(&s.buffer, index, em, nil)
	return outline, float64(advance) / em, err
}

// shaped are common scripts whose letters change with their neighbours, or run from the right.
var shaped = []*unicode.RangeTable{
	unicode.Arabic, unicode.Hebrew, unicode.Devanagari, unicode.Bengali, unicode.Gujarati, unicode.Gurmukhi, unicode.Kannada,
	unicode.Malayalam, unicode.Sinhala, unicode.Tamil, unicode.Telugu, unicode.Khmer, unicode.Myanmar, unicode.Tibetan,
}

func (s *fontSet) warn(r rune, format, text string) {
	if name := script(r); !slices.Contains(s.warned, name) {
		s.warned = append(s.warned, name)
		s.warnings = append(s.warnings, fmt.Sprintf(format, name, text))
	}
}

func script(r rune) string {
	for name, letters := range unicode.Scripts {
		if name != "Common" && name != "Inherited" && unicode.Is(letters, r) {
			return strings.ReplaceAll(name, "_", " ")
		}
	}
	return "symbol"
}

func fontFor(r rune) string {
	switch name := script(r); name {
	case "Hangul", "Han", "Hiragana", "Katakana", "Bopomofo":
		return "Noto Sans CJK (Debian's fonts-noto-cjk)"
	case "symbol":
		return "Noto Sans Symbols"
	default:
		return "Noto Sans " + name
	}
}

// openNext adds the first font of the next file that has one, and reports whether there was any.
func (s *fontSet) openNext() bool {
	if !s.listed {
		s.unopened = systemFonts()
		s.listed = true
	}
	for len(s.unopened) > 0 {
		file, err := os.Open(s.unopened[0])
		s.unopened = s.unopened[1:]
		if err != nil {
			continue
		}
		if collection, err := sfnt.ParseCollectionReaderAt(file); err == nil {
			if f, err := collection.Font(0); err == nil {
				s.fonts = append(s.fonts, f)
				s.files = append(s.files, file)
				return true
			}
		}
		file.Close()
	}
	return false
}

func (s *fontSet) close() {
	for _, file := range s.files {
		file.Close()
	}
}

// systemFonts lists the font files, with the plain sans-serif ones first.
func systemFonts() (paths []string) {
	for _, folder := range fontFolders() {
		_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error { // a missing folder has no fonts
			if slices.Contains([]string{".ttf", ".otf", ".ttc", ".otc"}, strings.ToLower(filepath.Ext(path))) {
				paths = append(paths, path)
			}
			return nil
		})
	}
	slices.SortStableFunc(paths, func(a, b string) int { return fontRank(a) - fontRank(b) })
	return paths
}

// fontRank guesses from a file's name how unlike a plain sans-serif font it is.
func fontRank(path string) (rank int) {
	name := strings.ToLower(filepath.Base(path))
	mentions := func(hints ...string) bool {
		return slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(name, hint) })
	}
	if mentions("sans", "gothic", "malgun", "msyh", "pingfang", "arial") {
		rank--
	}
	if mentions("bold", "italic", "oblique", "light", "thin", "black", "medium", "mono", "condensed", "lastresort") {
		rank += 2
	}
	return rank
}

func fontFolders() []string {
	home, _ := os.UserHomeDir()
	switch runtime.GOOS {
	case "windows":
		return []string{filepath.Join(os.Getenv("WINDIR"), "Fonts"), filepath.Join(os.Getenv("LOCALAPPDATA"), "Microsoft", "Windows", "Fonts")}
	case "darwin":
		return []string{filepath.Join(home, "Library", "Fonts"), "/Library/Fonts", "/System/Library/Fonts"}
	}
	dataHome := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
	folders := []string{filepath.Join(home, ".fonts"), filepath.Join(dataHome, "fonts")}
	for _, data := range filepath.SplitList(cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share")) {
		folders = append(folders, filepath.Join(data, "fonts"))
	}
	return folders
}
