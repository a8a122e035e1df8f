package gen

import (
	"fmt"
	"go/types"
	"hash/crc32"
	"math"
)

// missingMark numbers a field for jsonrt.MissingFrom. The number is a hash of the
// field's name, so that code that was generated separately agrees on it. It is
// never 0, which stands for any field.
func missingMark(owner *node, selector string) string {
	name := types.TypeString(owner.goType, (*types.Package).Name) + "." + selector
	return fmt.Sprintf("%#04x", crc32.ChecksumIEEE([]byte(name))%math.MaxUint16+1)
}
