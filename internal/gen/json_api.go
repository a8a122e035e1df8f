package gen

// api writes the exported decoder of a root, and its calls for an owned result.
func (d *decoder) api(r root) {
	name := d.declare(r.name + r.parts[partDecoder])
	d.line(`
// %[1]s decodes JSON into %[2]s values, reusing its memory.
// The zero value is ready. It serves one goroutine at a time.
type %[1]s struct {
	Options jsonrt.Options

	arena *%[3]s
}

// Decode returns the value in data. The result, with its strings, is valid until
// the next call; data is free at once. An error is a *jsonrt.Error.
func (dec *%[1]s) Decode(data []byte) (*%[2]s, error) {
	if dec.arena == nil || dec.arena.Retired(len(data)) {
		dec.arena = new(%[3]s)
	}
	return dec.arena.read%[4]s(data, &dec.Options)
}

// Repairs lists what the last call repaired.
func (dec *%[1]s) Repairs() []jsonrt.Repair {
	if dec.arena == nil {
		return nil
	}
	return dec.arena.Repairs()
}`, name, d.spell(r.goType), d.arena, r.node.name)

	if r.has(partParse) {
		d.line("\n// %s is Decode with a result that the caller owns: no later call changes it.", r.parts[partParse])
		d.line("func (dec *%s) %s(data []byte) (*%s, error) {", name, r.parts[partParse], d.spell(r.goType))
		d.line("if _, err := dec.Decode(data); err != nil {\nreturn nil, err\n}")
		if r.flat() {
			d.line("copied := dec.arena.root%s\nreturn &copied, nil\n}", r.node.name)
		} else {
			// A value without text needs no copy of the input, so it may as well share it.
			d.line("return dec.arena.detach%s(data, %t), nil\n}", r.node.name, !r.holdsText())
		}
	}
	if r.has(partParseFunction) {
		d.line(`
var %[3]s jsonrt.Pool[%[1]s]

// %[4]s returns the value in data, read with the default options. The caller
// owns the result. It is safe for concurrent use. An error is a *jsonrt.Error.
func %[4]s(data []byte) (*%[2]s, error) {
	dec := %[3]s.Take()
	v, err := dec.%[5]s(data)
	%[3]s.Put(dec)
	return v, err
}`, name, d.spell(r.goType), d.declare(d.prefix+"DecoderPool"), d.declare(r.function(partParse)), r.parts[partParse])
	}
}
