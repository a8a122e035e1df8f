// Package twin holds the copies of the shared types that easyjson works on.
// Its generated methods must not land on the types that other libraries see,
// since they would be called in place of those libraries' own code.
//
// Package copying has the tags of the originals. Package nocopy adds easyjson's
// nocopy option to every field, and holds ext without copying it.
package twin

//go:generate go run ./copytypes copying
//go:generate go tool easyjson -no_std_marshalers copying/types_gen.go
//go:generate go run ./copytypes nocopy
//go:generate go tool easyjson -no_std_marshalers -disable_members_unescape nocopy/types_gen.go
