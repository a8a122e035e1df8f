package rtbjson

import (
	"fmt"
	"strconv"

	"github.com/rtbench/rtbench/jsonrt"
)

const quoteColon = '"' | ':'<<8

// object reads the object at i into the struct at p.
func (d *decoder) object(plan *decodePlan, p address, i int) int {
	d.Enter(i)
	in, table := d.Input, &plan.members
	var seen keysSeen
	for {
		// Here i is at the '{' or the ','.
		quote := i + 1
		if in.At(quote) != '"' {
			quote = in.Space(quote)
		}
		end := in.RunEnd(quote + 1)
		var m *member
		if length := end - quote - 1; in.At(quote) == '"' && in.Pair(end) == quoteColon {
			mask := &headMasks[min(uint(length), headSize)]
			first, second := in.Word(quote+1)&mask[0], in.Word(quote+9)&mask[1]
			m = *table.slot(first, length)
			for m != nil && (m.head[0] != first || m.head[1] != second || m.length != length ||
				length > headSize && m.field.key != in.Text(quote+1, end)) {
				m = m.sibling
			}
			if m == nil && table.lacks(first, length) && !d.config.DisallowUnknownFields {
				i = d.Skip(end + 2)
				goto next
			}
		}
		if m == nil || m.roundabout || seen.any&m.bit != 0 {
			key := d.Key(i, in.At(i))
			if !key.More() {
				return d.Leave(key.Value)
			}
			i = d.unusualMember(plan, p, key, &seen)
			goto next
		}
		seen.any |= m.bit

		if i = end + 2; in.At(i) <= ' ' {
			i = in.Space(i)
		}
		switch m.op {
		case decodeString:
			if end := in.RunEnd(i + 1); in.At(i) == '"' && in.At(end) == '"' && end < d.window.end {
				*as[string](add(p, m.offset)) = stringAt(add(d.window.data, uintptr(i+1-d.window.start)), end-i-1)
				i = end + 1
				goto next
			}
		case decodeInt64, decodeInt8:
			if n, end := in.Digits(i); in.IsShortInteger(i, end) && n <= m.plan.max {
				storeInteger(m.op, add(p, m.offset), n)
				i = end
				goto next
			}
		}
		d.trail = append(d.trail, m)
		i = d.value(m.plan, add(p, m.offset), i)
		d.trail = d.trail[:len(d.trail)-1]

	next:
		if in.At(i) != ',' {
			if in.At(i) == '}' {
				return d.Leave(i)
			}
			if i = in.Space(i); in.At(i) != ',' {
				return d.Leave(d.Key(i, ',').Value) // which fails unless the object ends
			}
		}
	}
}

// unusualMember reads any member: one whose key is unknown, escaped, repeated or in
// another case, or whose field lies behind an embedded pointer.
func (d *decoder) unusualMember(plan *decodePlan, p address, key jsonrt.Member, seen *keysSeen) int {
	i := key.Value
	m, exact := plan.members.find(key.Key)
	if m == nil {
		if d.config.DisallowUnknownFields {
			d.unknownKey(key)
		}
		return d.Skip(i)
	}
	for _, hop := range m.field.hops {
		embedded := as[address](add(p, hop.offset))
		if *embedded == nil && !hop.exported {
			d.save(i, fmt.Errorf("json: cannot set embedded pointer to unexported struct: %v", hop.target), "a field that can be set")
			return d.Skip(i)
		} else if *embedded == nil {
			d.charge(int(hop.target.Size()), i)
			*embedded = newValue(hop.target)
		}
		p = *embedded
	}
	p = add(p, m.offset)

	ignore, replace, duplicate := d.judgeKey(m, exact, seen, i)
	if ignore {
		return d.Skip(i)
	}
	if replace {
		valueAt(m.plan.typ, p).SetZero()
	}
	d.trail = append(d.trail, m)
	i = d.value(m.plan, p, i)
	d.trail = d.trail[:len(d.trail)-1]
	if duplicate {
		d.note(i, jsonrt.RepairDuplicateKey, "")
	}
	return i
}

func (d *decoder) unknownKey(key jsonrt.Member) {
	if d.config.PathErrors {
		d.stop(d.Fault(key.Value, jsonrt.ErrType, "a known key", describeKey(key.Key)))
	}
	if d.saved == nil {
		d.saved = fmt.Errorf("json: unknown field %q", key.Key)
	}
}

func describeKey(key string) string {
	const longest = 48
	if len(key) > longest {
		key = key[:longest] + "..."
	}
	return "the key " + strconv.Quote(key)
}
