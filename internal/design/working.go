package design

// SetResponse puts a working response, framed, in place of that of rows that were encoded for fitting.
func (r *Rows) SetResponse(d *Design, response []float64) {
	copy(r.Response(d), response)
	if r.Lo.Data != nil {
		clear(r.Lo.Column(d.targetColumn(), r.N))
	}
}
