module github.com/rtbench/rtbench

go 1.26.0

require (
	github.com/klauspost/compress v1.21.0
	golang.org/x/sys v0.51.0
	golang.org/x/tools v0.54.0
	pgregory.net/rapid v1.3.0
)

require (
	github.com/google/go-cmp v0.7.0 // indirect
	golang.org/x/mod v0.44.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
)

tool github.com/rtbench/rtbench/cmd/rtbgen
