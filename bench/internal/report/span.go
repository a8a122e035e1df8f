package report

// A Span is how one comparison came out on several inputs.
type Span struct {
	Contender, Basis    string
	Ratios, Allocations Range
}

// SpanOf gathers a contender's comparisons with a basis from the tables that have one.
func SpanOf(tables []Table, contender, basis string) Span {
	s := Span{Contender: contender, Basis: basis}
	for _, t := range tables {
		for _, c := range t.Comparisons {
			if c.Contender != contender || c.Basis != basis {
				continue
			}
			s.Ratios.add(c.Ratio)
			if row := t.Row(contender); row != nil && row.Timing != nil {
				s.Allocations.add(row.AllocsPerOp)
			}
		}
	}
	return s
}

// A Range holds the extremes of some figures.
type Range struct {
	Lowest, Highest float64
	Count           int
}

func (r *Range) add(x float64) {
	if r.Count++; r.Count == 1 {
		r.Lowest, r.Highest = x, x
	}
	r.Lowest, r.Highest = min(r.Lowest, x), max(r.Highest, x)
}

// Format writes "a to b", or "a" if they read the same, or nothing for no figures.
func (r Range) Format(figure func(float64) string) string {
	switch lowest, highest := figure(r.Lowest), figure(r.Highest); {
	case r.Count == 0:
		return ""
	case lowest == highest:
		return lowest
	default:
		return lowest + " to " + highest
	}
}
