package measure

import "slices"

// Median returns the median of values.
func Median(values []float64) float64 { return quantile(slices.Sorted(slices.Values(values)), 0.5) }

// Spread returns half the interquartile range of values, as a fraction of their median.
func Spread(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	median := quantile(sorted, 0.5)
	if median == 0 {
		return 0
	}
	return (quantile(sorted, 0.75) - quantile(sorted, 0.25)) / 2 / median
}

// pacedMedians returns the median of each task's times, after dividing each round
// by how much slower than usual the tasks were in it. On a shared machine that
// switches between two speeds, plain medians can fall on different sides.
func pacedMedians(times [][]float64) []float64 {
	usual := make([]float64, len(times))
	for task := range times {
		usual[task] = Median(times[task])
	}
	paced := make([][]float64, len(times))
	slowdowns := make([]float64, len(times))
	for round := range times[0] {
		for task := range times {
			slowdowns[task] = times[task][round] / usual[task]
		}
		pace := Median(slowdowns)
		for task := range times {
			paced[task] = append(paced[task], times[task][round]/pace)
		}
	}
	medians := make([]float64, len(times))
	for task := range times {
		medians[task] = Median(paced[task])
	}
	return medians
}

// quantile interpolates between the two nearest of the sorted values.
func quantile(sorted []float64, q float64) float64 {
	position := q * float64(len(sorted)-1)
	below := int(position)
	above := min(below+1, len(sorted)-1)
	return sorted[below] + (sorted[above]-sorted[below])*(position-float64(below))
}
