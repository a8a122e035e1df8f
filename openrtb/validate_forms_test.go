package openrtb

import (
	"strings"
	"testing"
)

func TestTextForms(t *testing.T) {
	for _, c := range []struct {
		form      *textForm
		good, bad string // separated by spaces
	}{
		{&ipv4Form, "0.0.0.0 192.0.2.255", "192.0.2 192.0.2.256 192.0.2.01 192.0.2.1:80 ::ffff:192.0.2.1 192.0.2.x"},
		{&ipv6Form, ":: 2001:DB8::1 ::ffff:192.0.2.1", "2001:db8 fe80::1%eth0 [::1] 192.0.2.1"},
		{&currencyForm, "USD XTS", "usd US USDT U$D"},
		{&languageForm, "en xx", "EN eng e1 en-US"},
		{&languageTagForm, "en fil es-419 zh-Hant-TW de-CH-1996 x-mine i-klingon", "e x english en_US en- -en en--US 12 en-abcdefghi"},
		{&category1Form, "IAB1 IAB26 IAB7-45 IAB19-1", "IAB IAB0 IAB27 IAB01 IAB1- IAB1-0 IAB1-100 IAB1_2 IAB100 iab1 IAB1-2-3 IAB-1 7"},
		{&domainForm, "a.example WWW.a-b.example münchen.example", "a .a.example a.example. a..example a.example/ http://a.example a,b.example"},
		{&mccmncForm, "262-01 310-005", "26201 262-1 262-0001 abc-de"},
		{&tcfForm, goodConsent, "1 CPabc B" + goodConsent[1:] + " " + goodConsent + "+ C/" + goodConsent},
		{&usPrivacyForm, "1YNN 1--- 1NY-", "1ynn 2YNN 1YN 1YNNN 1YXN"},
		{&hostForm, "a.example münchen.example", "a .example a.example/ https://a.example a.example,b.example"},
		{&urlForm, "https://a.example android-app://a.b", "a.example https:// //a.example a.example/?u=http://b"},
		{&noticeURLForm, "https://a.example HTTP://a.example/${AUCTION_ID}", "ftp://a.example /win"},
		{&mimeForm, "video/mp4 application/dash+xml", "mp4 video/ /mp4 http://a"},
		{&usStateForm, "NY ny US-NY", "NYC 36 US-"},
		{&cookieForm, `a=1&b="2"`, "a;b é"},
		{&gppForm, "DBAA DBABTA~1YNN DBABLA~BVQq.QA", "DB 1YNN DBABLA~a+b"},
	} {
		for want, texts := range map[bool]string{true: c.good, false: c.bad} {
			for text := range strings.FieldsSeq(texts) {
				if c.form.matches(text) != want {
					t.Errorf("%q %s: got %v", text, c.form.complaint, want)
				}
			}
		}
	}
}
