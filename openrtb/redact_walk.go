package openrtb

import "encoding/json"

// The methods here bring the Ext and Unknown of every object of a request to
// the policy. A test fails if the model gains an object that they miss.

// raw applies the policy to the raw JSON of one object.
func (r *redactor) raw(ext, unknown *json.RawMessage, about subject) {
	if *ext != nil {
		*ext = r.redactRaw(*ext, r.DropExt, about)
	}
	if *unknown != nil {
		*unknown = r.redactRaw(*unknown, r.DropUnknown, about)
	}
}

func (r *redactor) request(req *BidRequest) {
	r.raw(&req.Ext, &req.Unknown, aboutOther)
	for i := range req.Imp {
		r.imp(&req.Imp[i])
	}
	if v := req.Site; v != nil {
		r.inventory(&v.Ext, &v.Unknown, v.Publisher, v.Content)
	}
	if v := req.App; v != nil {
		r.inventory(&v.Ext, &v.Unknown, v.Publisher, v.Content)
	}
	if v := req.DOOH; v != nil {
		r.inventory(&v.Ext, &v.Unknown, v.Publisher, v.Content)
	}
	if v := req.Device; v != nil {
		r.device(v)
	}
	if v := req.User; v != nil {
		r.user(v)
	}
	if v := req.Source; v != nil {
		r.source(v)
	}
	if v := req.Regs; v != nil {
		r.raw(&v.Ext, &v.Unknown, aboutOther)
	}
}

func (r *redactor) imp(imp *Imp) {
	r.raw(&imp.Ext, &imp.Unknown, aboutOther)
	for i := range imp.Metric {
		r.raw(&imp.Metric[i].Ext, &imp.Metric[i].Unknown, aboutOther)
	}
	if v := imp.Banner; v != nil {
		r.banner(v)
	}
	if v := imp.Video; v != nil {
		r.player(&v.Ext, &v.Unknown, v.CompanionAd, v.DurFloors)
	}
	if v := imp.Audio; v != nil {
		r.player(&v.Ext, &v.Unknown, v.CompanionAd, v.DurFloors)
	}
	if v := imp.Native; v != nil {
		r.raw(&v.Ext, &v.Unknown, aboutOther)
		if v.RequestNative != nil {
			v.RequestNative = r.redactRaw(v.RequestNative, false, aboutOther)
		}
	}
	if v := imp.PMP; v != nil {
		r.raw(&v.Ext, &v.Unknown, aboutOther)
		for i := range v.Deals {
			r.raw(&v.Deals[i].Ext, &v.Deals[i].Unknown, aboutOther)
			r.durFloors(v.Deals[i].DurFloors)
		}
	}
	if v := imp.Qty; v != nil {
		r.raw(&v.Ext, &v.Unknown, aboutOther)
	}
	if v := imp.Refresh; v != nil {
		r.raw(&v.Ext, &v.Unknown, aboutOther)
		for i := range v.RefSettings {
			r.raw(&v.RefSettings[i].Ext, &v.RefSettings[i].Unknown, aboutOther)
		}
	}
}

func (r *redactor) banner(b *Banner) {
	r.raw(&b.Ext, &b.Unknown, aboutOther)
	for i := range b.Format {
		r.raw(&b.Format[i].Ext, &b.Format[i].Unknown, aboutOther)
	}
}

// player takes what Video and Audio have in common.
func (r *redactor) player(ext, unknown *json.RawMessage, companions []Banner, floors []DurFloors) {
	r.raw(ext, unknown, aboutOther)
	for i := range companions {
		r.banner(&companions[i])
	}
	r.durFloors(floors)
}

func (r *redactor) durFloors(floors []DurFloors) {
	for i := range floors {
		r.raw(&floors[i].Ext, &floors[i].Unknown, aboutOther)
	}
}

// inventory takes what Site, App and DOOH have in common.
func (r *redactor) inventory(ext, unknown *json.RawMessage, publisher *Publisher, content *Content) {
	r.raw(ext, unknown, aboutOther)
	if publisher != nil {
		r.raw(&publisher.Ext, &publisher.Unknown, aboutOther)
	}
	if content == nil {
		return
	}
	r.raw(&content.Ext, &content.Unknown, aboutOther)
	r.data(content.Data, aboutOther)
	if v := content.Producer; v != nil {
		r.raw(&v.Ext, &v.Unknown, aboutOther)
	}
	if v := content.Network; v != nil {
		r.raw(&v.Ext, &v.Unknown, aboutOther)
	}
	if v := content.Channel; v != nil {
		r.raw(&v.Ext, &v.Unknown, aboutOther)
	}
}

func (r *redactor) data(data []Data, about subject) {
	for i := range data {
		d := &data[i]
		r.raw(&d.Ext, &d.Unknown, about)
		for j := range d.Segment {
			r.raw(&d.Segment[j].Ext, &d.Segment[j].Unknown, about)
		}
	}
}

func (r *redactor) device(d *Device) {
	r.raw(&d.Ext, &d.Unknown, aboutDevice)
	if v := d.Geo; v != nil {
		r.raw(&v.Ext, &v.Unknown, aboutDevice|aboutPlace)
	}
	if d.SUA == nil {
		return
	}
	r.raw(&d.SUA.Ext, &d.SUA.Unknown, aboutDevice)
	for i := range d.SUA.Browsers {
		r.raw(&d.SUA.Browsers[i].Ext, &d.SUA.Browsers[i].Unknown, aboutDevice)
	}
	if v := d.SUA.Platform; v != nil {
		r.raw(&v.Ext, &v.Unknown, aboutDevice)
	}
}

func (r *redactor) user(u *User) {
	r.raw(&u.Ext, &u.Unknown, aboutUser)
	if v := u.Geo; v != nil {
		r.raw(&v.Ext, &v.Unknown, aboutUser|aboutPlace)
	}
	r.data(u.Data, aboutUser)
	for i := range u.EIDs {
		eid := &u.EIDs[i]
		r.raw(&eid.Ext, &eid.Unknown, aboutEIDs)
		for j := range eid.UIDs {
			r.raw(&eid.UIDs[j].Ext, &eid.UIDs[j].Unknown, aboutEIDs)
		}
	}
}

func (r *redactor) source(s *Source) {
	r.raw(&s.Ext, &s.Unknown, aboutOther)
	if s.SChain == nil {
		return
	}
	r.raw(&s.SChain.Ext, &s.SChain.Unknown, aboutOther)
	for i := range s.SChain.Nodes {
		r.raw(&s.SChain.Nodes[i].Ext, &s.SChain.Nodes[i].Unknown, aboutOther)
	}
}
