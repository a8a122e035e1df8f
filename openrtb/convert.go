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
// Nothing is lost. A field that is already set wins, and a copy in ext that says
// something else stays there. So does a value that can't be read: the error names
// each of those, and everything else is converted all the same.
func ConvertTo26(req *BidRequest) error { return req.convert(raise) }

// ConvertTo25 is the reverse of [ConvertTo26]. A field replaces the copy in ext
// that it overrules. Fields that 2.5 has no place for stay as they are, since a
// 2.5 reader skips what it doesn't know.
//
// A value stays in its field if the ext is malformed or not an object: the error
// names each of those, and everything else is converted all the same.
func ConvertTo25(req *BidRequest) error { return req.convert(lower) }

type direction bool

const (
	raise direction = true  // to 2.6
	lower direction = false // to 2.5
)

func (r *BidRequest) convert(dir direction) error {
	if r == nil {
		return nil
	}
	errs := []error{r.convertPrivacy(dir), r.convertSupplyChain(dir)}
	if u := r.User; u != nil {
		errs = append(errs, movedEIDs.convert(dir, &u.EIDs, &u.Ext))
	}
	for i := range r.Imp {
		imp, videoExt := &r.Imp[i], new(json.RawMessage)
		if imp.Video != nil {
			videoExt = &imp.Video.Ext
		}
		if err := movedRwdd.convert(dir, &imp.Rwdd, &imp.Ext, &imp.Ext, videoExt); err != nil {
			errs = append(errs, fmt.Errorf("imp[%d]: %w", i, err))
		}
	}
	return errors.Join(errs...)
}

func (r *BidRequest) convertPrivacy(dir direction) error {
	var err error
	if regs := r.Regs; regs != nil {
		err = errors.Join(
			movedGDPR.convert(dir, &regs.GDPR, &regs.Ext),
			movedUSPrivacy.convert(dir, &regs.USPrivacy, &regs.Ext),
			movedGPP.convert(dir, &regs.GPP, &regs.Ext),
			movedGPPSID.convert(dir, &regs.GPPSID, &regs.Ext))
	}
	if u := r.User; u != nil {
		err = errors.Join(err, movedConsent.convert(dir, &u.Consent, &u.Ext))
	}
	return err
}

func (r *BidRequest) convertSupplyChain(dir direction) error {
	if r.Source != nil {
		return movedSChain.convert(dir, &r.Source.SChain, &r.Source.Ext, &r.Ext)
	}
	var chain *SupplyChain
	err := movedSChain.convert(dir, &chain, new(json.RawMessage), &r.Ext)
	if chain != nil {
		r.Source = &Source{SChain: chain}
	}
	return err
}

// convert moves a value between field and exts, which are those of f.places.
func (f *movedField[T]) convert(dir direction, field *T, exts ...*json.RawMessage) error {
	if dir == lower {
		return f.lower(field, exts[0])
	}
	for i, ext := range exts {
		place := f.places[i]
		v, err := f.readPlace(place, *ext)
		switch {
		case err != nil && isAbsent(*field):
			return err
		case err != nil:
			continue
		case isAbsent(*field):
			*field = v
		case !isAbsent(v) && !f.same(v, *field):
			continue
		}
		*ext = withoutValueAt(*ext, place.steps, true)
	}
	return nil
}

func (f *movedField[T]) same(a, b T) bool {
	aText, aErr := f.encode(a)
	bText, bErr := f.encode(b)
	return aErr == nil && bErr == nil && bytes.Equal(aText, bText)
}

func (f *movedField[T]) lower(field *T, ext *json.RawMessage) error {
	if isAbsent(*field) {
		return nil
	}
	place := f.places[0]
	if err := place.check(*ext); err != nil {
		return err
	}
	value, err := f.encode(*field)
	if err != nil {
		return err
	}
	// Removing first takes the key's other spellings too.
	text, err := withValueAt(withoutValueAt(*ext, place.steps, false), place.steps, 0, value)
	if err != nil {
		return fmt.Errorf("openrtb: write %s: %w", place.steps.AppendTo([]byte(place.ext)), err)
	}
	var absent T
	*field, *ext = absent, text
	return nil
}
