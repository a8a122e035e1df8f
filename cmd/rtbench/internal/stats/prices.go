package stats

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

const (
	// Prices are counted to three significant digits, from 0.0001 to 10,000,000.
	minExponent = -4
	decades     = 11
	perDecade   = 900

	// maxCurrencies bounds memory: each has its own histogram.
	maxCurrencies = 64
)

// prices holds the distribution of a price in each currency.
type prices map[string]*histogram

func (p prices) add(currency []byte, price float64) {
	h := p[string(currency)]
	if h == nil {
		name := string(currency)
		if len(p) >= maxCurrencies {
			name = Other
		}
		if h = p[name]; h == nil {
			h = &histogram{min: price, max: price}
			p[name] = h
		}
	}
	h.add(price)
}

func (p prices) report() []Prices {
	all := make([]Prices, 0, len(p))
	for currency, h := range p {
		all = append(all, Prices{
			Currency: currency, Count: h.count, Min: h.min, Max: h.max, Mean: min(max(h.mean, h.min), h.max),
			Median: h.quantile(50), P90: h.quantile(90), P99: h.quantile(99),
		})
	}
	slices.SortFunc(all, func(a, b Prices) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), strings.Compare(a.Currency, b.Currency))
	})
	return all
}

// bands counts the prices in the commonest currency by their size.
func (p prices) bands() (currency string, bands []Count) {
	all := p.report()
	if len(all) == 0 {
		return "", nil
	}
	h, from, bucket := p[all[0].Currency], 0.0, 0
	for _, to := range []float64{0.1, 0.25, 0.5, 1, 2, 5, 10, 20, 50, 100, 1000, math.Inf(1)} {
		band := Count{Name: fmt.Sprintf("%g to under %g", from, to)}
		if math.IsInf(to, 1) {
			band.Name = fmt.Sprintf("%g and more", from)
		}
		for ; bucket < len(h.buckets) && priceOf(bucket) < to; bucket++ {
			band.Count += h.buckets[bucket]
		}
		if band.Percent = percent(band.Count, h.count); band.Count > 0 || len(bands) > 0 && from <= h.max {
			bands = append(bands, band)
		}
		from = to
	}
	return all[0].Currency, bands
}

type histogram struct {
	count          int64
	min, max, mean float64
	buckets        [1 + decades*perDecade + 1]int64 // the first is for prices below the range
}

func (h *histogram) add(price float64) {
	h.count++
	h.min, h.max = min(h.min, price), max(h.max, price)
	n := float64(h.count)
	h.mean += price/n - h.mean/n // a sum could overflow
	h.buckets[min(bucketOf(price), len(h.buckets)-1)]++
}

func bucketOf(price float64) int {
	if price < math.Pow10(minExponent) {
		return 0
	}
	exponent := int(math.Floor(math.Log10(price)))
	digits := int(math.Round(price / math.Pow10(exponent-2))) // 100 to 1000, which starts the next decade
	return 1 + (exponent-minExponent)*perDecade + digits - 100
}

func priceOf(bucket int) float64 {
	if bucket == 0 {
		return 0
	}
	digits, shift := float64((bucket-1)%perDecade+100), (bucket-1)/perDecade+minExponent-2
	if shift < 0 {
		return digits / math.Pow10(-shift) // dividing by a whole number rounds as the decimal does
	}
	return digits * math.Pow10(shift)
}

// quantile returns the least price that the given percentage don't exceed.
func (h *histogram) quantile(percentage int64) float64 {
	var seen int64
	for bucket, count := range h.buckets {
		if seen += count; seen*100 >= percentage*h.count {
			return min(max(priceOf(bucket), h.min), h.max)
		}
	}
	return h.max
}
