package openrtb

import (
	"encoding/json"
	"errors"
)

var (
	errExtType  = errors.New("wrong type")
	errExtRange = errors.New("out of range")
)

func checkRawJSON(text []byte) error {
	if json.Valid(text) {
		return nil
	}
	return json.Unmarshal(text, new(json.RawMessage))
}

func decodeCarrier(text []byte) (*BidRequest, error) {
	req := new(BidRequest)
	return req, json.Unmarshal(text, req)
}
