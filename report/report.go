// Package report writes one HTML page about a model: what it means in plain words,
// its statistics, the pictures that suit it, and its tables. The page needs no network.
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
	"github.com/regress/regress/internal/gist"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/plot"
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
	if err := body(ctx, subject, gist.Of(subject.Model, subject.Rows, subject.Test)); err != nil {
		return err
	}
	fmt.Fprintf(&p, "</main>\n<script>%s</script>\n</html>\n", script)
	_, err := p.WriteTo(w)
	return err
}

// single adds the body of the page about one fit.
func (p *page) single(ctx context.Context, subject plot.Subject, g gist.Gist) error {
	s := choose.WithTest(subject.Model.Summary(), subject.Test)
	p.opening(g, len(s.Warnings))
	if err := p.selection(ctx, subject, s); err != nil {
		return err
	}
	p.statistics(s, g.Miss.Source)
	if err := p.pictures(ctx, subject, g.Miss); err != nil {
		return err
	}
	p.model(subject, s)
	return nil
}

// Save writes the page to a file, atomically.
func Save(ctx context.Context, path string, subject plot.Subject) error {
	return atomicfile.Write(path, func(w io.Writer) error { return Write(ctx, w, subject) })
}
