package openrtb

func (c *checker) site(at *place, s *Site) {
	c.object(at, secSite, s.Ext, s.Unknown)
	c.recommend(at, "id", s.ID != nil)
	c.form(&hostForm, at, "domain", s.Domain)
	categoryTaxonomyList.check(c, at, "cattax", s.CatTax)
	c.categories(at, "cat", s.Cat, s.GetCatTax())
	c.categories(at, "sectioncat", s.SectionCat, s.GetCatTax())
	c.categories(at, "pagecat", s.PageCat, s.GetCatTax())
	c.form(&urlForm, at, "page", s.Page)
	c.form(&urlForm, at, "ref", s.Ref)
	c.flag(at, "mobile", s.Mobile)
	c.flag(at, "privacypolicy", s.PrivacyPolicy)
	c.publisherAndContent(at, s.Publisher, s.Content)
	c.keywords(at, s.Keywords, s.KwArray)
	c.form(&hostForm, at, "inventorypartnerdomain", s.InventoryPartnerDomain)
}

func (c *checker) app(at *place, a *App) {
	c.object(at, secApp, a.Ext, a.Unknown)
	c.recommend(at, "id", a.ID != nil)
	c.form(&hostForm, at, "domain", a.Domain)
	c.form(&urlForm, at, "storeurl", a.StoreURL)
	categoryTaxonomyList.check(c, at, "cattax", a.CatTax)
	c.categories(at, "cat", a.Cat, a.GetCatTax())
	c.categories(at, "sectioncat", a.SectionCat, a.GetCatTax())
	c.categories(at, "pagecat", a.PageCat, a.GetCatTax())
	c.flag(at, "privacypolicy", a.PrivacyPolicy)
	c.flag(at, "paid", a.Paid)
	c.publisherAndContent(at, a.Publisher, a.Content)
	c.keywords(at, a.Keywords, a.KwArray)
	c.form(&hostForm, at, "inventorypartnerdomain", a.InventoryPartnerDomain)
}

func (c *checker) dooh(at *place, d *DOOH) {
	c.object(at, secDOOH, d.Ext, d.Unknown)
	c.recommend(at, "id", d.ID != nil)
	venueTaxonomyList.check(c, at, "venuetypetax", d.VenueTypeTax)
	c.publisherAndContent(at, d.Publisher, d.Content)
	c.form(&hostForm, at, "domain", d.Domain)
}

func (c *checker) publisherAndContent(at *place, p *Publisher, content *Content) {
	if p != nil {
		c.publisher(at.member("publisher"), p)
	}
	if content != nil {
		c.content(at.member("content"), content)
	}
}

func (c *checker) publisher(at *place, p *Publisher) {
	c.object(at, secPublisher, p.Ext, p.Unknown)
	categoryTaxonomyList.check(c, at, "cattax", p.CatTax)
	c.categories(at, "cat", p.Cat, p.GetCatTax())
	c.form(&hostForm, at, "domain", p.Domain)
}

func (c *checker) content(at *place, v *Content) {
	c.object(at, secContent, v.Ext, v.Unknown)
	categoryTaxonomyList.check(c, at, "gtax", v.GTax)
	if v.Producer != nil {
		c.producer(at.member("producer"), v.Producer)
	}
	c.form(&urlForm, at, "url", v.URL)
	categoryTaxonomyList.check(c, at, "cattax", v.CatTax)
	c.categories(at, "cat", v.Cat, v.GetCatTax())
	productionQualityList.check(c, at, "prodq", v.ProdQ)
	contentContextList.check(c, at, "context", v.Context)
	mediaRatingList.check(c, at, "qagmediarating", v.QAGMediaRating)
	c.keywords(at, v.Keywords, v.KwArray)
	c.choice(at, "livestream", v.LiveStream)
	c.choice(at, "sourcerelationship", v.SourceRelationship)
	c.fact(at, "len", v.Len)
	c.language(at, v.Language, v.LangB)
	c.flag(at, "embeddable", v.Embeddable)
	c.data(at, v.Data)
	if v.Network != nil {
		c.object(at.member("network"), secNetwork, v.Network.Ext, v.Network.Unknown)
		c.form(&hostForm, at.member("network").citing(secNetwork), "domain", v.Network.Domain)
	}
	if v.Channel != nil {
		c.object(at.member("channel"), secChannel, v.Channel.Ext, v.Channel.Unknown)
		c.form(&hostForm, at.member("channel").citing(secChannel), "domain", v.Channel.Domain)
	}
	c.choice(at, "realtime", v.RealTime)
	c.choice(at, "firstbroadcast", v.FirstBroadcast)
}

func (c *checker) producer(at *place, p *Producer) {
	c.object(at, secProducer, p.Ext, p.Unknown)
	categoryTaxonomyList.check(c, at, "cattax", p.CatTax)
	c.categories(at, "cat", p.Cat, p.GetCatTax())
	c.form(&hostForm, at, "domain", p.Domain)
}
