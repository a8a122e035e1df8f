package jsonrt

// An unknownStack gathers the unknown members of the objects that are open.
type unknownStack struct {
	text    []byte // each member after a comma
	objects []unknownObject
}

type unknownObject struct {
	start      int // in text
	outerLevel int // the Reader's unknownLevel before this object
}

func (s *unknownStack) reset() {
	s.text, s.objects = s.text[:0], s.objects[:0]
}

// keepUnknown adds the member between two offsets to the innermost object's.
func (r *Reader) keepUnknown(start, end int) {
	s := &r.unknown
	if cap(s.text) < r.size {
		s.text = make([]byte, 0, len(r.buffer)/2) // enough for any input that fits the buffer
	}
	if r.unknownLevel != r.levels {
		s.objects = append(s.objects, unknownObject{len(s.text), r.unknownLevel})
		r.unknownLevel = r.levels
	}
	s.text = append(append(s.text, ','), r.buffer[start:end]...)
}

// HasUnknown reports whether the innermost object has unknown members to collect.
func (r *Reader) HasUnknown() bool { return r.unknownLevel == r.levels }

// Unknown collects them as one JSON object. The object ends at i.
func (r *Reader) Unknown(i int) []byte {
	s := &r.unknown
	object := s.objects[len(s.objects)-1]
	members := s.text[object.start+1:]
	s.text, s.objects = s.text[:object.start], s.objects[:len(s.objects)-1]
	r.unknownLevel = object.outerLevel

	out := r.reserveText(i, len(members)+len("{}"))
	return r.keepText(append(append(append(out, '{'), members...), '}'))
}
