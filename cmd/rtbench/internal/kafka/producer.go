package kafka

import (
	"context"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/twmb/franz-go/pkg/kgo"
)

const (
	// maxUnacknowledged bounds a Producer's memory. Beyond it, Send waits.
	maxUnacknowledged = 64 << 20
	// defaultBatchBytes is Kafka's default for a topic's max.message.bytes.
	defaultBatchBytes = 1048588
)

// A Producer writes to one topic. It is idempotent and waits for all replicas
// that are in sync, so its retries neither repeat nor reorder messages.
type Producer struct {
	*link
	client       *kgo.Client
	produced     prometheus.Counter
	acknowledged atomic.Int64
}

// NewProducer connects to a topic, which must exist.
func NewProducer(ctx context.Context, topic Topic, options Options) (*Producer, error) {
	l, err := connect(ctx, topic, options)
	if err != nil {
		return nil, fmt.Errorf("%v: %w", topic, err)
	}
	client, err := topic.newClient(
		kgo.RecordPartitioner(kgo.ManualPartitioner()),
		kgo.MaxBufferedBytes(maxUnacknowledged),
		kgo.ProducerBatchMaxBytes(l.maxBatchBytes(ctx)),
		kgo.UnknownTopicRetries(-1), // a broker that has just started may not know its topics yet
		kgo.MetadataMinAge(time.Second),
	)
	if err != nil {
		l.close()
		return nil, fmt.Errorf("%v: %w", topic, err)
	}
	p := &Producer{link: l, client: client, produced: options.Metrics.produced.WithLabelValues(topic.Name)}
	l.watch(p.watchProgress())
	return p, nil
}

// watchProgress returns a check that fails the work if brokers answer, but take
// no messages. The client's own delivery timeout won't do: it counts from a
// message's timestamp, which may be days old.
func (p *Producer) watchProgress() func() {
	var acknowledged int64
	lastProgress := time.Now()
	return func() {
		if n := p.acknowledged.Load(); n > acknowledged || p.client.BufferedProduceRecords() == 0 {
			acknowledged, lastProgress = n, time.Now()
		} else if time.Since(lastProgress) > p.Timeout {
			p.fail(fmt.Errorf("gave up after %v: a broker answers, but no message is acknowledged", p.Timeout))
		}
	}
}

// maxBatchBytes asks for the topic's limit, which not every user may read.
func (l *link) maxBatchBytes(ctx context.Context) int32 {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	resources, _ := l.admin.DescribeTopicConfigs(ctx, l.topic.Name)
	for _, resource := range resources {
		for _, config := range resource.Configs {
			if n, err := strconv.Atoi(config.MaybeValue()); err == nil && config.Key == "max.message.bytes" {
				return int32(min(max(n, 512), maxUnacknowledged))
			}
		}
	}
	return defaultBatchBytes
}

// Send queues a message, which then belongs to the Producer. It goes to
// partition m.Partition, modulo the number that the topic has, so messages from
// one partition stay together and in order. An error may be that of an earlier message.
func (p *Producer) Send(m *Message) error {
	m.Topic = p.topic.Name
	m.Partition %= p.partitions
	if p.alive.Err() == nil {
		p.client.Produce(p.alive, m, p.delivered)
	}
	return p.err()
}

func (p *Producer) delivered(m *Message, err error) {
	if err != nil {
		p.fail(fmt.Errorf("a message of %d bytes for partition %d was not taken: %w", len(m.Value), m.Partition, err))
		return
	}
	p.produced.Inc()
	p.acknowledged.Add(1)
}

// Flush returns nil only if the brokers have acknowledged every message ever sent.
func (p *Producer) Flush() error {
	_ = p.client.Flush(p.alive) // it fails only if alive ends
	return p.err()
}

func (p *Producer) err() error {
	if p.alive.Err() == nil {
		return nil
	}
	return fmt.Errorf("%v: %w", p.topic, context.Cause(p.alive))
}

// Close drops whatever has not been flushed.
func (p *Producer) Close() {
	p.close()
	p.client.Close()
}
