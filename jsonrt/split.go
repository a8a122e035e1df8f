package jsonrt

import (
	"iter"
	"strings"
)

// Splits reports whether the value at i is a string that lists the elements of an
// array, as "a, b" does. Only a field with the flag [CSV] takes one. [SplitStrings]
// or [SplitInts] then reads it.
func (r *Reader) Splits(i int, flags Flags) bool {
	return flags&CSV != 0 && r.in.at(i) != '[' && r.splits(r.in.space(i), flags)
}

func (r *Reader) splits(i int, flags Flags) bool {
	if r.in.at(i) != '"' {
		return false
	}
	text, _ := r.peekString(i)
	return strings.ContainsAny(text, separators(flags)) || strings.Trim(text, blanks) != text
}

// SplitStrings reads the list at i into slab. A list without items is nil.
func SplitStrings[T ~string](r *Reader, slab *Slab[T], i int, flags Flags) ([]T, int) {
	i = r.in.space(i)
	start := slab.Len()
	text, next := r.listText(i)
	// In these a comma may be inside an item, as in video/mp4; codecs="avc1, mp4a".
	if strings.ContainsAny(text, `";[]`) && strings.Contains(text, ",") || isBracketed(text) {
		panic(r.mismatch(i, ErrType, "an array"))
	}
	for item := range listItems(text, separators(flags)) {
		slab.Add(r, i, T(item))
	}
	return splitItems(slab, start), next
}

// SplitInts is [SplitStrings] for integers, which must be written as plain digits.
func SplitInts[T Integer](r *Reader, slab *Slab[T], i int, flags Flags) ([]T, int) {
	i = r.in.space(i)
	start := slab.Len()
	text, next := r.listText(i)
	for item := range listItems(text, separators(flags)) {
		if !isNumber(item) || strings.ContainsAny(item, ".eE") {
			panic(r.mismatch(i, ErrType, "an array of integers"))
		}
		abs, form := parseDecimal(strings.TrimPrefix(item, "-"))
		n, fits := signed[T](abs, item[0] == '-')
		if form == overflow || !fits {
			panic(r.mismatch(i, ErrRange, describeInteger[T]()))
		}
		slab.Add(r, i, n)
	}
	return splitItems(slab, start), next
}

// isBracketed reports whether text looks like a printed array, as "[]" and "[a]" do.
// Taken for an element, it would match nothing.
func isBracketed(text string) bool {
	text = strings.Trim(text, blanks)
	return strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]")
}

// listText reads the string at i, which stands for an array.
func (r *Reader) listText(i int) (text string, next int) {
	if r.levels <= 0 {
		panic(r.malformed(i, tooDeep))
	}
	r.repair(i, RepairStringForArray)
	return r.String(i, 0)
}

func separators(flags Flags) string {
	if flags&Underscore != 0 {
		return ",_"
	}
	return ","
}

// listItems yields the items of text without the blanks around them. It leaves out empty ones.
func listItems(text, separators string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := text; rest != ""; {
			end := strings.IndexAny(rest, separators)
			if end < 0 {
				end = len(rest)
			}
			if item := strings.Trim(rest[:end], blanks); item != "" && !yield(item) {
				return
			}
			rest = rest[min(end+1, len(rest)):]
		}
	}
}

// splitItems returns the items taken since start, or nil if there are none.
func splitItems[T any](slab *Slab[T], start int) []T {
	if slab.Len() == start {
		return nil
	}
	return slab.Since(start, listClosed)
}
