// Package report writes one HTML page about a model: its verdict, its
// equation and tables, and the pictures that suit it. The page needs no network.
//
//	rows, err := m.Sample(ctx, table.File("homes.csv"), regress.SampleOptions{})
//	err = report.Save(ctx, "homes.html", plot.Subject{Model: m, Rows: rows})
package report

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"io"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/base/atomicfile"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/choose"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/plot"
	"github.com/regress/regress/summary"
)

var (
	//go:embed report.css
	style string
	//go:embed slider.js
	script string
)

// Write writes the page. Without the subject's rows, it has the pictures that the model alone allows.
// The verdict heeds the subject's test rows, in place of any that the fit had.
func Write(ctx context.Context, w io.Writer, subject plot.Subject) error {
	if subject.Model.Summary().Formula == "" {
		return read.Errorf(regress.ErrZeroValue, "the subject has no model; set its Model to one that was fitted or loaded")
	}
	var p page
	// The policy has the browser refuse every request, and every script but the page's own.
	digest := sha256.Sum256([]byte(script))
	fmt.Fprintf(&p, `<!doctype html>
<html lang="en-GB">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-%s'">
<link rel="icon" href="data:,">
<style>%s@media screen and (prefers-color-scheme: dark){%s}</style>
`, base64.StdEncoding.EncodeToString(digest[:]), style, chart.DarkCSS())
	body := p.single
	if subject.Model.By() != nil {
		body = p.groups
	}
	if err := body(ctx, subject); err != nil {
		return err
	}
	fmt.Fprintf(&p, "</main>\n<script>%s</script>\n</html>\n", script)
	_, err := p.WriteTo(w)
	return err
}

// single adds the body of the page about one fit.
func (p *page) single(ctx context.Context, subject plot.Subject) error {
	s, history := subject.Model.Summary(), subject.Model.History()
	heedTest(&s, subject.Test)
	p.header(s.Formula, s.Method(), s.RowNotes())
	p.verdict(s)
	p.model(s, history)
	if err := p.slider(ctx, subject, history); err != nil {
		return err
	}
	return p.pictures(ctx, subject)
}

func heedTest(s *summary.Fit, test *summary.Sample) {
	if test != nil && test.Score != nil {
		s.Test = test.Score
		s.Verdict = choose.HeedTest(s)
	}
}

func (p *page) header(title, method string, notes []string) {
	p.add("<title>%s</title>\n<main>\n<header><h1>%[1]s</h1><p>%s</p>", title, method)
	for _, line := range notes {
		p.add("<p>%s</p>", line)
	}
	p.add("</header>\n")
}

// Save writes the page to a file, atomically.
func Save(ctx context.Context, path string, subject plot.Subject) error {
	return atomicfile.Write(path, func(w io.Writer) error { return Write(ctx, w, subject) })
}
