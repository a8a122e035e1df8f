//go:build (!amd64 && !arm64) || go1.27

package protobuf

// hyperpb does not compile for other processors. It also links a package that reads the
// internals of the runtime, so it runs only on the Go release that it was checked with.
func hyperPB() []Codec { return nil }
