// Package pb holds the code that protobuf-go and vtprotobuf generate for
// docs/openrtb.proto, which is written from rtbench's model.
package pb

//go:generate go run ../compile ../../../../docs/openrtb.proto
