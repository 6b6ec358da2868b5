package summary

import (
	"io"
	"math"

	"github.com/regress/regress/internal/base/words"
)

func (c Comparison) writeCSV(w io.Writer) error {
	const bufferBytes = 64 << 10
	var text, start []byte
	if len(c) > 1 {
		text = append(text, "model,"...)
	}
	text = append(text, "term,estimate,std_error,t,p,low,high\n"...)
	for _, e := range c.entries() {
		start = start[:0]
		if len(c) > 1 {
			start = append(words.AppendCell(start, []byte(e.model), false), ',')
		}
		for j := range e.Coefficients {
			text = e.Coefficients[j].appendCSV(append(text, start...))
		}
		if len(text) >= bufferBytes {
			if _, err := w.Write(text); err != nil {
				return err
			}
			text = text[:0]
		}
	}
	_, err := w.Write(text)
	return err
}

// appendCSV leaves a cell empty where JSON has null.
func (c *Coefficient) appendCSV(text []byte) []byte {
	text = words.AppendCell(text, []byte(c.Term), false)
	for _, x := range [...]float64{c.Estimate, c.StdError, c.T, c.P, c.Low, c.High} {
		text = append(text, ',')
		if math.Abs(x) <= math.MaxFloat64 {
			text = words.AppendNumber(text, x)
		}
	}
	return append(text, '\n')
}
