package stats

// The names that stand in for a value which a document lacks, and for those that
// came after there were MostGroups.
const (
	None  = "(none)"
	Other = "(other)"
)

// MostGroups is how many values of a path are counted apart.
const MostGroups = 10_000

// Name returns a value as it is counted: a long one is cut.
func Name(value []byte) string {
	var buf [maxName + len("...")]byte
	return string(appendName(buf[:0], value))
}
