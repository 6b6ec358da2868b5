package xlsx

import (
	"archive/zip"
	"bufio"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strings"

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

func (w *workbook) readSheets(d *xml.Decoder, e *xml.StartElement) error {
	var book struct {
		Properties struct {
			Since04 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Calculation struct {
			OnLoad bool `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
		Sheets []sheetEntry `xml:"sheets>sheet"`
	}
	err := d.DecodeElement(&book, e)
	w.sheets = book.Sheets
	w.since04 = book.Properties.Since04
	w.stale = book.Calculation.OnLoad
	return err
}

// relationships returns the paths of the parts that one refers to, by id and by type. The part "" is the archive itself.
func (w *workbook) relationships(part string) (byID, byType map[string]string, err error) {
	byID, byType = map[string]string{}, map[string]string{}
	folder, name := path.Split(part)
	err = w.each(folder+"_rels/"+name+".rels", "Relationship", func(_ *xml.Decoder, e *xml.StartElement) error {
		target, absolute := strings.CutPrefix(strings.ToLower(attribute(e, "Target")), "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		byID[attribute(e, "Id")] = target
		byType[path.Base(attribute(e, "Type"))] = target
		return nil
	})
	return byID, byType, err
}

func attribute(e *xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// elements streams a part's elements of one name.
type elements struct {
	*xml.Decoder
	limit *io.LimitedReader
	name  string
	start int64 // the offset of the last token that next read
}

func (w *workbook) elements(part, name string) (*elements, error) {
	f := w.parts[part]
	if f == nil {
		return nil, errDamaged
	}
	r, err := f.Open()
	limit := &io.LimitedReader{R: r}
	return &elements{Decoder: xml.NewDecoder(bufio.NewReader(limit)), limit: limit, name: name}, damaged(err)
}

// next starts the next element, which may be as long as a line of text. It
// returns nil at the end, which is where the archive's checksum is verified.
func (e *elements) next() (*xml.StartElement, error) {
	for {
		e.start = e.InputOffset()
		e.limit.N = read.MaxRecordBytes + 1
		token, err := e.Token()
		if errors.Is(err, io.EOF) && e.limit.N > 0 {
			return nil, nil
		} else if err != nil {
			return nil, e.check(err)
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == e.name {
			return &start, nil
		}
	}
}

// check explains the outcome of reading an element.
func (e *elements) check(err error) error {
	if e.InputOffset()-e.start > read.MaxRecordBytes {
		const problem = "as XML, a row or a string is longer than the limit of %d MiB; save the sheet as CSV"
		return read.Errorf(read.ErrLimit, problem, read.MaxRecordBytes>>20)
	}
	return damaged(err)
}

// each visits the elements of one name in a part, if there is one.
func (w *workbook) each(part, name string, visit func(*xml.Decoder, *xml.StartElement) error) error {
	if w.parts[part] == nil {
		return nil
	}
	all, err := w.elements(part, name)
	for err == nil {
		var start *xml.StartElement
		if start, err = all.next(); start == nil {
			break
		}
		err = all.check(visit(all.Decoder, start))
	}
	return err
}

// richText is a string, whole or in runs. Its phonetic guides are no part of it.
type richText struct {
	Text string   `xml:"t"`
	Runs []string `xml:"r>t"`
}

func (t richText) String() string { return t.Text + strings.Join(t.Runs, "") }

func (w *workbook) addString(d *xml.Decoder, e *xml.StartElement) error {
	var text richText
	err := d.DecodeElement(&text, e)
	w.strings = append(w.strings, text.String())
	return err
}
