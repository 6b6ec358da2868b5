package main

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress"
)

func (f *fitting) registerCurve(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var((*params)(&f.spec.Params), "params", "fit the formula as a curve with the parameters `NAMES`, as in A,k,c; A=100 gives a start")
	flags.StringArrayVar(&f.spec.Derive, "derive", nil, "also report a `FIGURE` of a curve's parameters, as in 'half_life = log(2)/k'")
}

// params is the flag --params: names, each perhaps with a start, by commas or by repeating the flag.
type params []regress.Param

func (*params) String() string { return "" }
func (*params) Type() string   { return "params" }

func (p *params) Set(text string) error {
	for item := range strings.SplitSeq(text, ",") {
		name, start, hasStart := strings.Cut(item, "=")
		param := regress.Param{Name: strings.Trim(strings.TrimSpace(name), "`")}
		value, err := strconv.ParseFloat(strings.TrimSpace(start), 64)
		if param.Name == "" || hasStart && err != nil {
			return wrongCall("it must be names with commas between, each perhaps with a start, as in A=100,k,c")
		}
		if hasStart {
			param.Start = &value
		}
		*p = append(*p, param)
	}
	return nil
}
