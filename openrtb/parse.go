package openrtb

type arena struct{}
