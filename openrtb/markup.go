package openrtb

import (
	"errors"

	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/openrtb/native"
)

// ErrNoMarkup says that native markup is in neither of its two places.
var ErrNoMarkup = errors.New("openrtb: no native markup")

// Markup decodes the native request from Request or, if that is empty, from
// RequestNative. With a nil decoder the result is the caller's. Otherwise it is
// valid until the decoder's next call, and costs no allocation.
func (n *Native) Markup(decoder *native.Decoder) (*native.Request, error) {
	switch _, text := n.markupText(); {
	case text == "":
		return nil, ErrNoMarkup
	case decoder == nil:
		return native.ParseRequest(text)
	default:
		return decoder.Request(text)
	}
}

// NativeMarkup is [Native.Markup] for the native ad in AdM or, if that is empty,
// in AdMNative.
func (b *Bid) NativeMarkup(decoder *native.Decoder) (*native.Response, error) {
	switch _, text := b.markupText(); {
	case text == "":
		return nil, ErrNoMarkup
	case decoder == nil:
		return native.ParseResponse(text)
	default:
		return decoder.Response(text)
	}
}

const (
	requestNativeKey = "request_native"
	admNativeKey     = "adm_native"
)

// markupText returns the markup and the key that holds it. The text may be a
// view of RequestNative, so it must not be kept.
func (n *Native) markupText() (key, text string) {
	if n.GetRequest() == "" && hasValue(n.GetRequestNative()) {
		return requestNativeKey, mem.AsString(n.RequestNative)
	}
	return "request", n.GetRequest()
}

// markupText is Native.markupText for a bid's markup of any kind.
func (b *Bid) markupText() (key, text string) {
	if b.GetAdM() == "" && hasValue(b.GetAdMNative()) {
		return admNativeKey, mem.AsString(b.AdMNative)
	}
	return "adm", b.GetAdM()
}

func hasValue(raw []byte) bool { return len(raw) > 0 && rawjson.KindOf(raw) != rawjson.Null }
