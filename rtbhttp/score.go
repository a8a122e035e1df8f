package rtbhttp

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/openrtb"
)

// A Scorer rates how likely a request is to be fraudulent, from 0 (no sign of
// it) to 1. A proxy forwards the score as ext.rtbench.fraud_score. After an
// error, a panic or a score out of range, it forwards the request without one.
//
// Score is called from many goroutines at once. It must heed its context, which
// ends with tmax, and must not change req, which lives as long as a [BidFunc]'s.
type Scorer interface {
	Score(ctx context.Context, req *openrtb.BidRequest) (float64, error)
}

// ScorerFunc makes a [Scorer] of a function.
type ScorerFunc func(ctx context.Context, req *openrtb.BidRequest) (float64, error)

// Score calls f.
func (f ScorerFunc) Score(ctx context.Context, req *openrtb.BidRequest) (float64, error) {
	return f(ctx, req)
}

// score sets the result's Score to a value in range, or else its ScoreErr.
func (c *Call) score(parent context.Context, deadline time.Time, s Scorer, req *openrtb.BidRequest) {
	res := &c.Result
	if lists, ok := s.(*listScorer); ok { // it needs no context, and can't fail
		res.Score = new(lists.score(req))
		return
	}
	c.endTurn()
	ctx := newCallContext(parent, c, deadline)
	defer func() { ctx.end(res.Score == nil) }()
	defer recoverInto(&res.ScoreErr)
	score, err := s.Score(ctx, req)
	if err == nil {
		err = checkScore(score)
	}
	if res.ScoreErr = err; err == nil {
		res.Score = &score
	}
}

func checkScore(score float64) error {
	if score >= 0 && score <= 1 {
		return nil
	}
	return fmt.Errorf("score %v is not between 0 and 1", score)
}

// ownKey names the member of ext that only the proxy may write.
const ownKey = "rtbench"

// canHoldScore reports whether ext is an object, or as good as absent.
func canHoldScore(ext json.RawMessage) bool {
	switch rawjson.KindOf(ext) {
	case rawjson.Invalid, rawjson.Null, rawjson.Object:
		return true
	case rawjson.Array: // PHP writes an empty object as []
		return rawjson.Empty(ext)
	}
	return false
}

// appendExt appends ext with the score, if any, in place of whatever the client
// put under ownKey. It drops that key in every spelling and as often as it
// occurs, since the upstream's decoder may fold case or merge duplicates.
func appendExt(dst []byte, ext json.RawMessage, score *float64) []byte {
	if score == nil && rawjson.KindOf(ext) != rawjson.Object {
		return append(dst, ext...)
	}
	dst = append(dst, '{')
	for it := rawjson.Members(ext); it.Next(); {
		if !rawjson.EqualFold(it.Key(), ownKey) {
			dst = append(appendComma(dst), ext[it.Start:it.End]...)
		}
	}
	if score != nil {
		dst = append(appendComma(dst), `"`+ownKey+`":{"fraud_score":`...)
		dst = append(strconv.AppendFloat(dst, *score, 'f', -1, 64), '}')
	}
	return append(dst, '}')
}
