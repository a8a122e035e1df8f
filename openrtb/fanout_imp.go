package openrtb

import (
	"cmp"

	"github.com/rtbench/rtbench/jsonrt"
)

func (f *fanOut) imps(dst []byte) (_ []byte, err error) {
	if f.req.Imp == nil {
		return dst, nil
	}
	dst = append(dst, `,"imp":`...)
	start := len(dst)
	for i := range f.variant.Imps {
		if dst, err = f.imp(append(dst, ','), &f.variant.Imps[i]); err != nil {
			return dst, jsonrt.InMember(jsonrt.InElement(err, i), "imp")
		}
	}
	return jsonrt.CloseArray(dst, start), nil
}

func (f *fanOut) imp(dst []byte, v *ImpVariant) (_ []byte, err error) {
	imp, runs := &f.req.Imp[v.Index], requestRuns+impRuns*run(v.Index)
	ext := imp.Ext
	if v.Ext != nil {
		ext = v.Ext
	}
	if v.PMP != nil || f.movesRewarded(imp, ext) {
		return f.wholeImp(dst, *imp, v, ext)
	}

	start := len(dst)
	dst, err = f.share(dst, runs+runImpHead, 0, func(dst []byte) ([]byte, error) {
		return f.impRun(dst, &Imp{
			ID: imp.ID, Metric: imp.Metric, Banner: imp.Banner, Video: imp.Video, Audio: imp.Audio, Native: imp.Native, PMP: imp.PMP,
			DisplayManager: imp.DisplayManager, DisplayManagerVer: imp.DisplayManagerVer, Instl: imp.Instl, TagID: imp.TagID,
		})
	})
	if err == nil {
		dst, err = appendFloor(dst, imp, v)
	}
	if err == nil {
		dst, err = f.share(dst, runs+runImpTerms, 0, func(dst []byte) ([]byte, error) {
			return f.impRun(dst, &Imp{
				ID: jsonrt.Missing(), ClickBrowser: imp.ClickBrowser, Secure: imp.Secure, IframeBuster: imp.IframeBuster,
				Rwdd: imp.Rwdd, SSAI: imp.SSAI, Exp: imp.Exp, Qty: imp.Qty, DT: imp.DT, Refresh: imp.Refresh,
			})
		})
	}
	switch {
	case err != nil || len(ext) == 0:
	case v.Ext != nil:
		dst, err = f.appendExt(dst, ext, aboutPlacement)
	default:
		dst, err = f.share(dst, runs+runImpExt, 0, func(dst []byte) ([]byte, error) { return f.appendExt(dst, ext, aboutPlacement) })
	}
	if err == nil && len(imp.Unknown) > 0 {
		dst, err = f.impRun(dst, &Imp{ID: jsonrt.Missing(), Unknown: imp.Unknown})
	}
	return jsonrt.CloseObject(dst, start), err
}

func (f *fanOut) impRun(dst []byte, part *Imp) ([]byte, error) {
	f.redactImp(part)
	out, err := bidRequestEncoder{}.appendImp(dst, part)
	return asRun(out, len(dst), err)
}

func appendFloor(dst []byte, imp *Imp, v *ImpVariant) (_ []byte, err error) {
	if v.BidFloor != 0 || imp.BidFloor != nil {
		floor := v.BidFloor
		if floor == 0 {
			floor = *imp.BidFloor
		}
		if dst, err = jsonrt.AppendFloat(append(dst, `,"bidfloor":`...), floor, 64); err != nil {
			return dst, jsonrt.InMember(err, "bidfloor")
		}
	}
	if v.BidFloorCur != "" || imp.BidFloorCur != nil {
		dst = jsonrt.AppendString(append(dst, `,"bidfloorcur":`...), cmp.Or(v.BidFloorCur, valueOrZero(imp.BidFloorCur)))
	}
	return dst, nil
}

// movesRewarded is false if conversion leaves an impression with this ext as it is.
func (f *fanOut) movesRewarded(imp *Imp, ext []byte) bool {
	if imp.Rwdd != nil && f.converts(lower) {
		return true
	}
	places := movedRwdd.places
	return f.converts(raise) && (places[0].isIn(ext) || places[1].isIn(ext) || places[2].isIn(imp.Video.GetExt()))
}

// wholeImp appends an impression whose changes cut across its runs, so that it shares none.
func (f *fanOut) wholeImp(dst []byte, imp Imp, v *ImpVariant, ext []byte) ([]byte, error) {
	if v.BidFloor != 0 {
		imp.BidFloor = &v.BidFloor
	}
	if v.BidFloorCur != "" {
		imp.BidFloorCur = &v.BidFloorCur
	}
	imp.PMP, imp.Ext = cmp.Or(v.PMP, imp.PMP), ext
	if imp.Video != nil {
		f.edited.video = *imp.Video
		imp.Video = &f.edited.video
	}
	if f.converts(raise) {
		_ = f.converter.rewarded(&imp)
	}
	if f.redactImp(&imp); f.converts(lower) {
		_ = f.converter.rewarded(&imp)
	}
	return bidRequestEncoder{}.appendImp(dst, &imp)
}
