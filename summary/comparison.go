package summary

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/nulljson"
)

// Format is a way to write a [Comparison].
type Format string

// The formats. CSV is tidy: one row a coefficient, at full precision. The others are a table for people to read.
const (
	Text     Format = "text"
	Markdown Format = "md"
	LaTeX    Format = "tex"
	HTML     Format = "html"
	CSV      Format = "csv"
)

// Formats returns them all.
func Formats() []Format { return []Format{Text, Markdown, LaTeX, HTML, CSV} }

// Comparison is one or more models side by side, as in a paper.
type Comparison []Named

// Named is a model of a [Comparison]. One with no name is called by its position, as in (2).
type Named struct {
	Name string
	Fit  Fit
	// Groups, unless nil, are shown in place of the fit.
	Groups *Groups
}

var printers = map[Format]func(*sheet, *bytes.Buffer){
	Text: (*sheet).text, Markdown: (*sheet).markdown, LaTeX: (*sheet).latex, HTML: (*sheet).html,
}

// Write writes the models in a format. Their names, and those from their data, stay text in each.
func (c Comparison) Write(w io.Writer, format Format) error {
	if format == CSV {
		return c.writeCSV(w)
	}
	printer := printers[format]
	if printer == nil {
		return fmt.Errorf("the format must be text, md, tex, html or csv, but is %q", format)
	}
	s, err := c.sheet()
	if err != nil {
		return err
	}
	var text bytes.Buffer
	printer(s, &text)
	_, err = text.WriteTo(w)
	return err
}

// String returns the table as text.
func (c Comparison) String() string {
	var text strings.Builder
	if err := c.Write(&text, Text); err != nil {
		return err.Error()
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func (c Comparison) name(i int) string {
	if c[i].Name == "" {
		return fmt.Sprintf("(%d)", i+1)
	}
	return c[i].Name
}

// MarshalJSON writes {"models": [...]}, in which each has "model", its name, beside the keys of its fit.
func (c Comparison) MarshalJSON() ([]byte, error) {
	text := []byte(`{"models":[`)
	for i, m := range c {
		name, err := nulljson.Marshal(new(c.name(i)))
		if err != nil {
			return nil, err
		}
		marshal := m.Fit.MarshalJSON
		if m.Groups != nil {
			marshal = m.Groups.MarshalJSON
		}
		fit, err := marshal()
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, `{"model":%s,%s,`, name, bytes.TrimPrefix(fit, []byte("{")))
	}
	return append(bytes.TrimSuffix(text, []byte(",")), "]}"...), nil
}

// Warnings returns those of the models, each after its model's name if there are several.
func (c Comparison) Warnings() (warnings []string) {
	for i, m := range c {
		for _, warning := range m.Fit.Warnings {
			if len(c) > 1 {
				warning = c.name(i) + ": " + warning
			}
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

// entry is one fit of a comparison: a model, or one of its groups.
type entry struct {
	*Fit
	model      string
	by, levels []string
}

func (c Comparison) entries() (entries []entry) {
	for i := range c {
		name, groups := c.name(i), c[i].Groups
		if groups == nil {
			entries = append(entries, entry{Fit: &c[i].Fit, model: name})
			continue
		}
		entries = slices.Grow(entries, len(groups.Groups))
		for _, g := range groups.Groups {
			if g.Fit != nil {
				entries = append(entries, entry{g.Fit, name, groups.By, g.Levels})
			}
		}
	}
	return entries
}
