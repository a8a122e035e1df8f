//go:build !goexperiment.jsonv2

package rtbjson_test

// originalEngine says whether encoding/json runs on the engine that rtbjson follows. The
// later one words its errors otherwise, and leaves other values behind after them.
const originalEngine = true
