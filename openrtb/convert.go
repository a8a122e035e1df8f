package openrtb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// ConvertTo26 moves the GDPR flag, consent, US privacy, GPP, EIDs, supply chain
// and rewarded flags of req from their 2.5 locations in ext to their 2.6 fields.
// An ext that this leaves empty is removed; its other members keep their text.
//
// A field that is set and not empty wins, and a copy in ext that says something else
// stays there. So does a value that can't be read: the error names each of those, and
// everything else is converted all the same. Only unknown protobuf fields can be lost:
// those inside a value that moves, or an ext that is removed.
func ConvertTo26(req *BidRequest) error { return (&converter{direction: raise}).request(req) }

// ConvertTo25 is the reverse of [ConvertTo26]. A field replaces the copy in ext
// that it overrules, but an empty one never does. GPP stays in regs, where 2.5
// receivers read it too. Fields that 2.5 has no place for stay as they are, since a
// 2.5 reader skips what it doesn't know.
//
// A value stays in its field if the ext is malformed or not an object: the error
// names each of those, and everything else is converted all the same.
func ConvertTo25(req *BidRequest) error { return (&converter{direction: lower}).request(req) }

type direction uint8

const (
	raise  direction = iota // to 2.6
	lower                   // to 2.5
	rescue                  // to 2.6, before ext is dropped: the copies that a field overrules go too
)

// A converter moves values between ext and their fields. It writes only to the
// objects that it is given, so a shallow copy of each protects the original.
type converter struct {
	direction direction
	// New values live in these two or, where they are nil, on the heap.
	memory *scratch
	reader *LegacyReader

	value, edited []byte // reused for text on its way
}

func (c *converter) request(req *BidRequest) error {
	if req == nil {
		return nil
	}
	errs := []error{c.regs(req.Regs), c.consent(req.User)}
	if req.Source != nil {
		errs = append(errs, c.supplyChain(req.Source, &req.Ext))
	} else {
		var source Source
		if errs = append(errs, c.supplyChain(&source, &req.Ext)); source.SChain != nil {
			req.Source = &Source{SChain: source.SChain}
		}
	}
	errs = append(errs, c.eids(req.User))
	for i := range req.Imp {
		if err := c.rewarded(&req.Imp[i]); err != nil {
			errs = append(errs, fmt.Errorf("imp[%d]: %w", i, err))
		}
	}
	return errors.Join(errs...)
}

func (c *converter) regs(regs *Regs) error {
	if regs == nil {
		return nil
	}
	err := errors.Join(movedGDPR.convert(c, &regs.GDPR, &regs.Ext), movedUSPrivacy.convert(c, &regs.USPrivacy, &regs.Ext))
	if c.direction == lower {
		movedGPP.fill(c, &regs.GPP, regs.Ext)
		movedGPPSID.fill(c, &regs.GPPSID, regs.Ext)
		return err
	}
	return errors.Join(err, movedGPP.convert(c, &regs.GPP, &regs.Ext), movedGPPSID.convert(c, &regs.GPPSID, &regs.Ext))
}

func (c *converter) consent(user *User) error {
	if user == nil {
		return nil
	}
	return movedConsent.convert(c, &user.Consent, &user.Ext)
}

func (c *converter) eids(user *User) error {
	if user == nil {
		return nil
	}
	return movedEIDs.convert(c, &user.EIDs, &user.Ext)
}

func (c *converter) supplyChain(source *Source, requestExt *json.RawMessage) error {
	return movedSChain.convert(c, &source.SChain, &source.Ext, requestExt)
}

func (c *converter) rewarded(imp *Imp) error {
	if imp.Video == nil {
		return movedRwdd.convert(c, &imp.Rwdd, &imp.Ext, &imp.Ext)
	}
	return movedRwdd.convert(c, &imp.Rwdd, &imp.Ext, &imp.Ext, &imp.Video.Ext)
}

// convert moves a value between field and exts, which are those of f.places.
func (f *movedField[T]) convert(c *converter, field *T, exts ...*json.RawMessage) error {
	if c.direction == lower {
		return f.lower(c, field, exts)
	}
	for i, ext := range exts {
		v, found, err := f.findAndRead(c.reader, i, *ext)
		switch have := f.presence(*field); {
		case err != nil && have != filled:
			return err
		case !found:
			continue
		case f.presence(v) > have:
			*field = v
		case c.direction == rescue:
		case err != nil, f.presence(v) == have && have != absent && !f.same(c, v, *field):
			continue
		}
		*ext = c.without(*ext, &f.places[i])
	}
	return nil
}

// fill gives a field that is there but empty the real value that it would hide.
func (f *movedField[T]) fill(c *converter, field *T, ext []byte) {
	if f.presence(*field) == absent {
		return
	}
	if v, err := f.read(c.reader, *field, ext); err == nil {
		*field = v
	}
}

func (f *movedField[T]) same(c *converter, a, b T) bool {
	var aErr, bErr error
	c.value, aErr = f.encode(c.value[:0], a)
	c.edited, bErr = f.encode(c.edited[:0], b)
	return aErr == nil && bErr == nil && bytes.Equal(c.value, c.edited)
}

// lower moves field to the first of f.places.
func (f *movedField[T]) lower(c *converter, field *T, exts []*json.RawMessage) (err error) {
	if f.presence(*field) == absent {
		return nil
	}
	place := &f.places[0]
	if err := place.check(*exts[0]); err != nil {
		return err
	}
	if f.presence(*field) == filled || !f.anyCopy(c, exts) {
		if c.value, err = f.encode(c.value[:0], *field); err != nil {
			return fmt.Errorf("openrtb: write %s: %w", place, err)
		}
		if *exts[0], err = c.with(*exts[0], place, c.value); err != nil {
			return err
		}
	}
	var none T
	*field = none
	return nil
}

// anyCopy reports whether exts hold a value that is not empty, readable or not.
func (f *movedField[T]) anyCopy(c *converter, exts []*json.RawMessage) bool {
	for i, ext := range exts {
		if v, err := f.readPlace(c.reader, i, *ext); err != nil || f.presence(v) == filled {
			return true
		}
	}
	return false
}
