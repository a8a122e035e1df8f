package main

import (
	"sync/atomic"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/kafka/kafkatest"
)

func TestCreateTopicsWaitsForTheBroker(t *testing.T) {
	cluster := kafkatest.New(t)
	var denied, listed atomic.Bool
	cluster.ControlKey(int16(kmsg.Metadata), func(request kmsg.Request) (kmsg.Response, error, bool) {
		req := request.(*kmsg.MetadataRequest)
		if len(req.Topics) == 0 {
			return nil, nil, false
		}
		denied.Store(true)
		resp := req.ResponseKind().(*kmsg.MetadataResponse)
		resp.Topics = []kmsg.MetadataResponseTopic{{Topic: req.Topics[0].Topic, ErrorCode: kerr.UnknownTopicOrPartition.Code}}
		return resp, nil, true
	})
	cluster.ControlKey(int16(kmsg.ListOffsets), func(kmsg.Request) (kmsg.Response, error, bool) {
		listed.Store(true)
		return nil, nil, false
	})
	if err := createTopics(cluster.ListenAddrs()[0], []string{"raw"}); err != nil || !denied.Load() || !listed.Load() {
		t.Errorf("got %v; denied %v, listed %v", err, denied.Load(), listed.Load())
	}
}
