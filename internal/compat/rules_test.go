package compat

import (
	"slices"
	"strings"
	"testing"

	"github.com/rtbench/rtbench/openrtb"
)

// Rules files and dashboards name these.
const releasedRuleIDs = `
required imp-no-media imp-duplicate-id exclusive exclusive-floors min-above-max negative not-finite flag
schain-incomplete native-request response-id unknown-imp unknown-deal deal-required currency-not-allowed
seat-not-allowed below-floor blocked-advertiser blocked-app blocked-category blocked-attribute
mtype-not-offered language-not-allowed duration-not-allowed either-or no-size duplicate-id out-of-range
schain-partial schain-advice no-markup nbr-with-bids deprecated unlisted-value unknown-key ext-not-object
legacy-location legacy-value ip-form currency-form country-form language-form category-form domain-form
mccmnc-form consent-form us-privacy-form gpp-form recommended`

func TestReleasedRuleIDsExist(t *testing.T) {
	rules := openrtb.Rules()
	for id := range strings.FieldsSeq(releasedRuleIDs) {
		if !slices.ContainsFunc(rules, func(rule openrtb.Rule) bool { return rule.ID == id }) {
			t.Errorf("the rule %q is gone", id)
		}
	}
}
