//go:build goexperiment.jsonv2

package rtbjson_test

const originalEngine = false
