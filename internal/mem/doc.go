// Package mem is the memory that decoders fill: slabs, the budget that limits
// them, pooling, and detaching a result from them. It knows no wire format.
package mem
