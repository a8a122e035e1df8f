package rtbhttp

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"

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

// askScorer returns either a score in range or an error.
func askScorer(ctx context.Context, s Scorer, req *openrtb.BidRequest) (_ *float64, err error) {
	defer recoverInto(&err)
	score, err := s.Score(ctx, req)
	if err == nil {
		err = checkScore(score)
	}
	if err != nil {
		return nil, err
	}
	return &score, nil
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

// withScore returns ext with the score, if any, in place of whatever the client
// put under ownKey. It drops that key in every spelling and as often as it
// occurs, since the upstream's decoder may fold case or merge duplicates.
func withScore(ext json.RawMessage, score *float64) json.RawMessage {
	ext = rawjson.Without(ext, ownKey)
	if score == nil {
		return ext
	}
	if rawjson.KindOf(ext) != rawjson.Object { // as good as absent
		ext = []byte("{}")
	}
	value := strconv.AppendFloat([]byte(`{"fraud_score":`), *score, 'f', -1, 64)
	return rawjson.Add(ext, ownKey, append(value, '}'))
}
