package xlsx

import (
	"archive/zip"
	"cmp"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/regress/regress/internal/base/inflate"
	"github.com/regress/regress/internal/read"
)

// workbook is what a sheet needs from the other parts of its archive.
type workbook struct {
	parts   map[string]*zip.File // by path, in lower case
	targets map[string]string    // paths, by the id of their relationship
	sheets  []sheetEntry
	strings []string
	styles  []display
	since04 bool // days are counted from 1904
	// stale says that the writer left the formulas for Excel to calculate, and may have stored 0 for each.
	stale bool
}

type sheetEntry struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
}

func openWorkbook(bytes *io.SectionReader) (*workbook, error) {
	archive, err := zip.NewReader(bytes, bytes.Size())
	if err != nil {
		return nil, errDamaged
	}
	archive.RegisterDecompressor(zip.Deflate, inflate.NewReader)
	w := &workbook{parts: map[string]*zip.File{}}
	var size uint64
	for _, f := range archive.File {
		// Package zip holds each part to the size that it declares.
		size += min(f.UncompressedSize64, MaxUnpackedBytes+1)
		if size > MaxUnpackedBytes {
			return nil, read.Errorf(read.ErrLimit, "unpacked, it is larger than the limit of %d GiB; save the sheet as CSV", MaxUnpackedBytes>>30)
		}
		w.parts[strings.ToLower(strings.ReplaceAll(f.Name, `\`, "/"))] = f
	}
	_, roots, err := w.relationships("")
	if err != nil {
		return nil, err
	}
	main := cmp.Or(roots["officeDocument"], "xl/workbook.xml")
	if w.parts[main] == nil || path.Ext(main) == ".bin" || strings.HasPrefix(main, "word/") || strings.HasPrefix(main, "ppt/") {
		return nil, errors.New("it is a zip archive, but no .xlsx workbook; save it as .xlsx or CSV")
	}
	if err := w.each(main, "workbook", w.readSheets); err != nil {
		return nil, err
	}
	var byType map[string]string
	w.targets, byType, err = w.relationships(main)
	if err == nil {
		err = w.each(byType["sharedStrings"], "si", w.addString)
	}
	if err == nil {
		err = w.each(byType["styles"], "styleSheet", w.readStyles)
	}
	return w, err
}

func (w *workbook) readSheets(s *scanner) error {
	var book struct {
		Properties struct {
			Since04 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Calculation struct {
			OnLoad bool `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
		Sheets []sheetEntry `xml:"sheets>sheet"`
	}
	err := s.decoder().Decode(&book)
	w.sheets = book.Sheets
	w.since04 = book.Properties.Since04
	w.stale = book.Calculation.OnLoad
	return err
}

// relationships returns the paths of the parts that one refers to, by id and by type. The part "" is the archive itself.
func (w *workbook) relationships(part string) (byID, byType map[string]string, err error) {
	byID, byType = map[string]string{}, map[string]string{}
	folder, name := path.Split(part)
	err = w.each(folder+"_rels/"+name+".rels", "Relationship", func(s *scanner) error {
		target, absolute := strings.CutPrefix(strings.ToLower(s.attribute("Target")), "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		byID[s.attribute("Id")] = target
		byType[path.Base(s.attribute("Type"))] = target
		return nil
	})
	return byID, byType, err
}

func (w *workbook) addString(s *scanner) error {
	var text richText
	err := text.decode(s)
	w.strings = append(w.strings, strings.Clone(text.String())) // or it would keep the scanner's window
	return err
}
