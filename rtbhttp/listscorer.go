package rtbhttp

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/rtbench/rtbench/openrtb"
)

// A ScoreList gives one score to the devices that match any of its entries.
type ScoreList struct {
	Score float64 // from 0 to 1

	// IPRanges are matched against device.ip and device.ipv6.
	IPRanges []netip.Prefix

	// UserAgents are regular expressions, looked for in any letter case
	// anywhere in the first 1,024 bytes of device.ua.
	UserAgents []string
}

// maxUserAgent bounds the time that one request can spend in the patterns.
const maxUserAgent = 1024

// NewListScorer returns a [Scorer] that gives the highest score among the lists
// that a request matches, or 0. The cost of a request does not grow with the
// number of IP ranges, but does with the number of patterns.
func NewListScorer(lists ...ScoreList) (Scorer, error) {
	s := &listScorer{ranges: make(map[netip.Prefix]float64)}
	for i, list := range lists {
		if err := s.add(list); err != nil {
			return nil, fmt.Errorf("rtbhttp: score list %d: %w", i, err)
		}
	}
	slices.SortStableFunc(s.agents, func(a, b agentPattern) int { return cmp.Compare(b.score, a.score) })
	return s, nil
}

type listScorer struct {
	ranges         map[netip.Prefix]float64
	v4Bits, v6Bits []int          // the prefix lengths in ranges
	agents         []agentPattern // highest score first
}

// An agentPattern that is plain text is matched without the regexp package,
// which is slow on patterns that ignore case.
type agentPattern struct {
	score   float64
	literal string // in lower case; used if regexp is nil
	regexp  *regexp.Regexp
}

func (s *listScorer) add(list ScoreList) error {
	if err := checkScore(list.Score); err != nil {
		return err
	}
	for i, prefix := range list.IPRanges {
		if !prefix.IsValid() {
			return fmt.Errorf("IP range %d is invalid", i)
		}
		s.addRange(prefix, list.Score)
	}
	for _, pattern := range list.UserAgents {
		re, err := regexp.Compile(pattern)
		if err != nil {
			return err
		}
		agent := agentPattern{score: list.Score}
		if literal, _ := re.LiteralPrefix(); regexp.QuoteMeta(literal) == pattern {
			agent.literal = strings.ToLower(literal)
		} else if agent.regexp, err = regexp.Compile("(?i)" + pattern); err != nil {
			return err
		}
		s.agents = append(s.agents, agent)
	}
	return nil
}

func (s *listScorer) addRange(prefix netip.Prefix, score float64) {
	const mappedBits = 128 - 32
	if prefix.Addr().Is4In6() && prefix.Bits() >= mappedBits {
		prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-mappedBits)
	}
	prefix = prefix.Masked()
	s.ranges[prefix] = max(s.ranges[prefix], score)
	if lengths := s.lengthsFor(prefix.Addr()); !slices.Contains(*lengths, prefix.Bits()) {
		*lengths = append(*lengths, prefix.Bits())
	}
}

func (s *listScorer) lengthsFor(addr netip.Addr) *[]int {
	if addr.Is4() {
		return &s.v4Bits
	}
	return &s.v6Bits
}

func (s *listScorer) Score(_ context.Context, req *openrtb.BidRequest) (float64, error) {
	device := req.GetDevice()
	score := max(s.scoreAddress(device.GetIP()), s.scoreAddress(device.GetIPv6()))
	if len(s.agents) == 0 {
		return score, nil
	}

	ua := device.GetUA()
	ua = ua[:min(len(ua), maxUserAgent)]
	lower := strings.ToLower(ua)
	for _, agent := range s.agents {
		if agent.score <= score {
			break
		}
		if agent.regexp == nil && strings.Contains(lower, agent.literal) ||
			agent.regexp != nil && agent.regexp.MatchString(ua) {
			return agent.score, nil
		}
	}
	return score, nil
}

func (s *listScorer) scoreAddress(text string) (score float64) {
	if text == "" {
		return 0
	}
	addr, err := netip.ParseAddr(strings.TrimSpace(text))
	if err != nil {
		return 0
	}
	addr = addr.Unmap()
	for _, bits := range *s.lengthsFor(addr) {
		prefix, _ := addr.Prefix(bits) // bits suits the address's family
		score = max(score, s.ranges[prefix])
	}
	return score
}
