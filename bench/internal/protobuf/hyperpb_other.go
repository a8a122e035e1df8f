//go:build !amd64 && !arm64

package protobuf

// hyperpb does not compile for other processors.
func hyperPB() []Codec { return nil }
