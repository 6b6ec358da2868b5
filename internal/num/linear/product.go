package linear

// Product returns Σ weight·a·b for two columns. The one after the last is the response.
func (s *System) Product(a, b int) float64 { return s.Gram.at(a, b).Hi }
