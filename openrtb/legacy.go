package openrtb

import (
	"errors"
	"fmt"
)

// The accessors here read a value that OpenRTB 2.5 kept in an ext and 2.6 made a
// field. The field wins. The ext is read as the decoder would read the field,
// with the same repairs. A nil receiver has no values.

// GDPR reports whether the GDPR applies, from regs.gdpr or else regs.ext.gdpr.
// If the request doesn't say, known is false. A flag that is neither 0 nor 1 is
// an error, and then applies is true, so that it can't pass for a 0.
func (r *BidRequest) GDPR() (applies, known bool, err error) {
	if r == nil || r.Regs == nil {
		return false, false, nil
	}
	flag, err := movedGDPR.read(r.Regs.GDPR, r.Regs.Ext)
	if err == nil {
		err = checkFlag("gdpr", flag)
	}
	if err != nil {
		return true, false, err
	}
	return valueOrZero(flag) == 1, flag != nil, nil
}

// Consent returns the TCF consent string from user.consent or else
// user.ext.consent, or "" if there is none.
func (r *BidRequest) Consent() (string, error) {
	if r == nil || r.User == nil {
		return "", nil
	}
	consent, err := movedConsent.read(r.User.Consent, r.User.Ext)
	return valueOrZero(consent), err
}

// USPrivacy returns the US Privacy string from regs.us_privacy or else
// regs.ext.us_privacy, or "" if there is none.
func (r *BidRequest) USPrivacy() (string, error) {
	if r == nil || r.Regs == nil {
		return "", nil
	}
	privacy, err := movedUSPrivacy.read(r.Regs.USPrivacy, r.Regs.Ext)
	return valueOrZero(privacy), err
}

// GPP returns the Global Privacy Platform string and the sections that apply,
// from regs.gpp and regs.gpp_sid, or else each from the same key in regs.ext.
func (r *BidRequest) GPP() (gpp string, sections []int, err error) {
	if r == nil || r.Regs == nil {
		return "", nil, nil
	}
	text, textErr := movedGPP.read(r.Regs.GPP, r.Regs.Ext)
	sections, sectionsErr := movedGPPSID.read(r.Regs.GPPSID, r.Regs.Ext)
	return valueOrZero(text), sections, errors.Join(textErr, sectionsErr)
}

// EIDs returns user.eids or else user.ext.eids. The latter are decoded by each
// call, so changing them does not change the request.
func (r *BidRequest) EIDs() ([]EID, error) {
	if r == nil || r.User == nil {
		return nil, nil
	}
	return movedEIDs.read(r.User.EIDs, r.User.Ext)
}

// SupplyChain returns source.schain, or else source.ext.schain, or else the
// ext.schain of OpenRTB 2.4. The last two are decoded by each call, so changing
// them does not change the request.
func (r *BidRequest) SupplyChain() (*SupplyChain, error) {
	source := r.GetSource()
	return movedSChain.read(source.GetSChain(), source.GetExt(), r.GetExt())
}

// Rewarded reports whether the user is rewarded for seeing the ad, from the
// first there is of rwdd, ext.prebid.is_rewarded_inventory,
// ext.is_rewarded_inventory and video.ext.rewarded. A flag that is neither 0 nor
// 1 is an error.
func (imp *Imp) Rewarded() (bool, error) {
	if imp == nil {
		return false, nil
	}
	flag, err := movedRwdd.read(imp.Rwdd, imp.Ext, imp.Ext, imp.Video.GetExt())
	if err != nil {
		return false, err
	}
	return valueOrZero(flag) == 1, checkFlag("rewarded", flag)
}

func checkFlag(name string, flag *int) error {
	if v := valueOrZero(flag); v != 0 && v != 1 {
		return fmt.Errorf("openrtb: %w: the %s flag is %d, not 0 or 1", ErrRange, name, v)
	}
	return nil
}

func valueOrZero[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}
