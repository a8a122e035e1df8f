package openrtb

// This file is proto_ext_google.go for a response.

import "github.com/rtbench/rtbench/internal/protort"

var googleBidResponseExt = protort.Message{Name: "GoogleBidResponseExt", Fields: []protort.Field{
	{Number: 1, Name: "processing_time_ms", Kind: protort.Int32},
}}

var googleBidExt = protort.Message{Name: "GoogleBidExt", Fields: []protort.Field{
	{Number: 1, Name: "impression_tracking_url", Kind: protort.String, Traits: protort.Repeated},
	{Number: 2, Name: "ad_choices_destination_url", Kind: protort.String},
	{Number: 4, Name: "exchange_deal_type", Kind: protort.Int32},
	{Number: 5, Name: "attribute", Kind: protort.Int32, Traits: packedList},
	{Number: 6, Name: "amp_ad_url", Kind: protort.String},
	{Number: 7, Name: "sdk_rendered_ad", Kind: protort.Nested, Message: &googleSDKRenderedAd},
	{Number: 8, Name: "event_notification_token", Kind: protort.Nested, Message: &googleBidToken},
	{Number: 9, Name: "restricted_category", Kind: protort.Int32, Traits: protort.Repeated},
	{Number: 10, Name: "billing_id", Kind: protort.Int64},
	{Number: 14, Name: "third_party_buyer_token", Kind: protort.String},
	{Number: 17, Name: "buyer_reporting_id", Kind: protort.String},
	{Number: 18, Name: "fcap", Kind: protort.Nested, Traits: protort.Repeated, Message: &googleFrequencyCap},
	{Number: 19, Name: "skadn", Kind: protort.Nested, Message: &googleSKAdNetworkResponse},
	{Number: 22, Name: "click_tracking_urls", Kind: protort.String, Traits: protort.Repeated},
	{Number: 26, Name: "bid_group_id", Kind: protort.String},
	{Number: 28, Name: "app_promotion_type", Kind: protort.Int32},
	{Number: 30, Name: "dsa", Kind: protort.Nested, Message: &googleBidDSA},
	{Number: 31, Name: "clpad", Kind: protort.Nested, Message: &googleCollapsibleAd},
	{Number: 32, Name: "clickurl", Kind: protort.String, Traits: protort.Repeated},
	{Number: 35, Name: "engagementclickfailureurl", Kind: protort.String},
}}

var googleSDKRenderedAd = protort.Message{Name: "GoogleSDKRenderedAd", Fields: []protort.Field{
	{Number: 1, Name: "id", Kind: protort.String},
	{Number: 2, Name: "rendering_data", Kind: protort.String},
	{Number: 6, Name: "declared_ad", Kind: protort.Nested, Message: &googleDeclaredAd},
}}

var googleDeclaredAd = protort.Message{Name: "GoogleDeclaredAd", Fields: []protort.Field{
	{Number: 1, Name: "html_snippet", Kind: protort.String, Traits: protort.Oneof},
	{Number: 2, Name: "video_url", Kind: protort.String, Traits: protort.Oneof},
	{Number: 3, Name: "click_through_url", Kind: protort.String, Traits: protort.Repeated},
	{Number: 4, Name: "video_vast_xml", Kind: protort.String, Traits: protort.Oneof},
	{Number: 5, Name: "native_response", Kind: protort.Nested, Traits: protort.Oneof, Message: &protoNativeResponse},
}}

var googleBidToken = protort.Message{Name: "GoogleBidToken", Fields: []protort.Field{
	{Number: 1, Name: "payload", Kind: protort.String},
}}

var googleFrequencyCap = protort.Message{Name: "GoogleFrequencyCap", Fields: []protort.Field{
	{Number: 1, Name: "fcap_id", Kind: protort.String},
	{Number: 2, Name: "time_unit", Kind: protort.Int32},
	{Number: 3, Name: "time_range", Kind: protort.Int32},
	{Number: 4, Name: "max_imp", Kind: protort.Int32},
}}

var googleSKAdNetworkResponse = protort.Message{Name: "GoogleSKAdNetworkResponse", Fields: []protort.Field{
	{Number: 1, Name: "version", Kind: protort.String},
	{Number: 2, Name: "network", Kind: protort.String},
	{Number: 3, Name: "campaign", Kind: protort.String},
	{Number: 4, Name: "itunesitem", Kind: protort.String},
	{Number: 5, Name: "nonce", Kind: protort.String},
	{Number: 6, Name: "sourceapp", Kind: protort.String},
	{Number: 7, Name: "timestamp", Kind: protort.String},
	{Number: 8, Name: "signature", Kind: protort.String},
	{Number: 9, Name: "fidelities", Kind: protort.Nested, Traits: protort.Repeated, Message: &googleFidelity},
	{Number: 11, Name: "sourceidentifier", Kind: protort.String},
	{Number: 12, Name: "productpageid", Kind: protort.String},
	{Number: 13, Name: "skoverlay", Kind: protort.Nested, Message: &googleSKOverlay},
}}

var googleFidelity = protort.Message{Name: "GoogleFidelity", Fields: []protort.Field{
	{Number: 1, Name: "fidelity", Kind: protort.Int32},
	{Number: 2, Name: "nonce", Kind: protort.String},
	{Number: 3, Name: "timestamp", Kind: protort.String},
	{Number: 4, Name: "signature", Kind: protort.String},
}}

var googleSKOverlay = protort.Message{Name: "GoogleSKOverlay", Fields: []protort.Field{
	{Number: 1, Name: "delay", Kind: protort.Int32},
	{Number: 2, Name: "endcarddelay", Kind: protort.Int32},
	{Number: 3, Name: "dismissible", Kind: protort.Bool},
}}

var googleBidDSA = protort.Message{Name: "GoogleBidDSA", Fields: []protort.Field{
	{Number: 1, Name: "behalf", Kind: protort.String},
	{Number: 2, Name: "paid", Kind: protort.String},
	{Number: 3, Name: "adrender", Kind: protort.Bool},
}}

var googleCollapsibleAd = protort.Message{Name: "GoogleCollapsibleAd", Fields: []protort.Field{
	{Number: 1, Name: "wexp", Kind: protort.Int32},
	{Number: 2, Name: "hexp", Kind: protort.Int32},
}}

var googleNativeEventTrackerResponseExt = protort.Message{Name: "GoogleNativeEventTrackerResponseExt", Fields: []protort.Field{
	{Number: 2, Name: "verification_parameters", Kind: protort.String},
	{Number: 3, Name: "vendorKey", Kind: protort.String},
}}
