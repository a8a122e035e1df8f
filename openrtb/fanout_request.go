package openrtb

import (
	"encoding/json"

	"github.com/rtbench/rtbench/jsonrt"
)

// This file and its siblings cut each object into runs, in the encoder's order
// of members. A test with every field set fails if the model gains one that they miss.

var requestSteps = [...]func(*fanOut, []byte) ([]byte, error){
	(*fanOut).id, (*fanOut).imps, (*fanOut).context, (*fanOut).device, (*fanOut).user, (*fanOut).auction,
	(*fanOut).lists, (*fanOut).source, (*fanOut).regs, (*fanOut).ext, (*fanOut).unknown,
}

// appendVariant appends the body for v.
func (f *fanOut) appendVariant(dst []byte, v *Variant) (_ []byte, err error) {
	if err := v.check(len(f.req.Imp)); err != nil {
		return dst, err
	}
	f.begin(v)
	start := len(dst)
	for _, step := range &requestSteps {
		if dst, err = step(f, dst); err != nil {
			return dst, err
		}
	}
	return jsonrt.CloseObject(dst, start), nil
}

// requestRun redacts and appends the members of part, all but its ID.
func (f *fanOut) requestRun(dst []byte, part *BidRequest) ([]byte, error) {
	f.redactRequest(part)
	return appendRequestRun(dst, part)
}

func appendRequestRun(dst []byte, part *BidRequest) ([]byte, error) {
	part.ID = jsonrt.Missing()
	out, err := bidRequestEncoder{}.appendBidRequest(dst, part)
	return asRun(out, len(dst), err)
}

func (f *fanOut) id(dst []byte) ([]byte, error) {
	if f.req.ID == "" { // the encoder knows whether it is absent
		out, err := bidRequestEncoder{}.appendBidRequest(dst, &BidRequest{ID: f.req.ID})
		return asRun(out, len(dst), err)
	}
	return jsonrt.AppendString(append(dst, `,"id":`...), f.req.ID), nil
}

func (f *fanOut) context(dst []byte) ([]byte, error) {
	return f.share(dst, runContext, 0, func(dst []byte) ([]byte, error) {
		return f.requestRun(dst, &BidRequest{Site: f.req.Site, App: f.req.App, DOOH: f.req.DOOH})
	})
}

func (f *fanOut) device(dst []byte) ([]byte, error) {
	if f.req.Device == nil {
		return dst, nil
	}
	return f.share(dst, runDevice, 0, func(dst []byte) ([]byte, error) {
		return f.requestRun(dst, &BidRequest{Device: f.req.Device})
	})
}

func (f *fanOut) auction(dst []byte) ([]byte, error) {
	req := f.req
	if req.Test != nil {
		dst = jsonrt.AppendInt(append(dst, `,"test":`...), int64(*req.Test))
	}
	if req.AT != nil {
		dst = jsonrt.AppendInt(append(dst, `,"at":`...), int64(*req.AT))
	}
	if tmax := f.variant.TMax; tmax != 0 {
		dst = jsonrt.AppendInt(append(dst, `,"tmax":`...), int64(tmax))
	} else if req.TMax != nil {
		dst = jsonrt.AppendInt(append(dst, `,"tmax":`...), int64(*req.TMax))
	}
	return dst, nil
}

func (f *fanOut) lists(dst []byte) ([]byte, error) {
	return f.share(dst, runLists, 0, func(dst []byte) ([]byte, error) {
		req := f.req
		return f.requestRun(dst, &BidRequest{
			WSeat: req.WSeat, BSeat: req.BSeat, AllImps: req.AllImps, Cur: req.Cur, WLang: req.WLang, WLangB: req.WLangB,
			ACat: req.ACat, BCat: req.BCat, CatTax: req.CatTax, BAdv: req.BAdv, BApp: req.BApp,
		})
	})
}

func (f *fanOut) regs(dst []byte) ([]byte, error) {
	if f.req.Regs == nil {
		return dst, nil
	}
	return f.share(dst, runRegs, 0, func(dst []byte) ([]byte, error) {
		f.edited.regs = *f.req.Regs
		part := BidRequest{Regs: &f.edited.regs}
		if f.converts(raise) {
			if err := f.converter.regs(part.Regs); err != nil {
				return dst, err
			}
		}
		if f.converts(rescue) {
			_ = f.converter.regs(part.Regs) // as in Redact
		}
		if f.redactRequest(&part); f.converts(lower) {
			if err := f.converter.regs(part.Regs); err != nil {
				return dst, err
			}
		}
		return appendRequestRun(dst, &part)
	})
}

func (f *fanOut) ext(dst []byte) ([]byte, error) {
	ext, hasChain := f.requestExt()
	switch {
	case hasChain && f.variant.SChainNode == nil:
		return f.sourceOrExt(dst, ext, runExt)
	case hasChain:
		return f.appendExt(dst, f.converter.without(ext, &movedSChain.places[1]), aboutOther)
	case len(ext) == 0:
		return dst, nil
	case f.variant.Ext != nil:
		return f.appendExt(dst, ext, aboutOther)
	}
	return f.share(dst, runExt, 0, func(dst []byte) ([]byte, error) { return f.appendExt(dst, ext, aboutOther) })
}

// appendExt redacts and appends the ext of a request or impression.
func (f *fanOut) appendExt(dst []byte, ext json.RawMessage, about subject) ([]byte, error) {
	const key = `,"ext":`
	if len(ext) > 0 && f.redactor.chose(chooseDropExt) {
		if about == aboutPlacement {
			return dst, nil
		}
		ext = f.redactor.signalsOf(ext, keepRequestSignal)
	}
	if len(ext) == 0 {
		return dst, nil
	}
	// Encoding checks the text, which spares redaction its own check if there is nothing to take out.
	out, err := jsonrt.AppendRaw(append(dst, key...), ext)
	if f.redactor.chose(chooseScrubbing) && (err != nil || !isContainer(ext) || !f.redactor.isPlainlyClean(ext, about)) {
		if redactJSON(&f.redactor, &ext, about); len(ext) == 0 {
			return dst, nil
		}
		out, err = jsonrt.AppendRaw(append(dst, key...), ext)
	}
	if err != nil {
		return dst, jsonrt.InMember(err, "ext")
	}
	return out, nil
}

func (f *fanOut) unknown(dst []byte) ([]byte, error) {
	if len(f.req.Unknown) == 0 {
		return dst, nil
	}
	return f.share(dst, runUnknown, 0, func(dst []byte) ([]byte, error) {
		return f.requestRun(dst, &BidRequest{Unknown: f.req.Unknown})
	})
}
