package kafka

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
)

const (
	// One poll is handled before a rebalance or a signal is, so it is kept short.
	pollRecords = 4096
	pollTimeout = 200 * time.Millisecond

	// These sizes are of compressed data, for each broker.
	fetchBytes          = 4 << 20
	fetchPartitionBytes = 1 << 20
)

// ConsumerOptions say which part of a topic is read, and by whom.
type ConsumerOptions struct {
	Options
	// Follow goes on past the end that the topic has at the start.
	Follow bool
	// Since, unless zero, passes over older messages. A group's offsets go before it.
	Since time.Time

	// Group names the consumer group. Without one, all partitions are read and nothing is committed.
	Group string
	// SessionTimeout is how long the group waits for a member that has died.
	SessionTimeout time.Duration
	// Sync makes safe all that was made of the messages handled so far. It is
	// called before each commit, and never while messages are being handled.
	Sync func() error
	// CommitEvery is the time between commits. Zero is for output that exists
	// only in the end, such as a summary: then only Commit commits.
	CommitEvery time.Duration
}

// A Consumer reads one topic. It sees only the committed part of transactions.
type Consumer struct {
	*link
	options ConsumerOptions
	client  *kgo.Client

	// working is held while messages are handled and while offsets are
	// committed, either of which may wait long for the output.
	working    sync.Mutex
	lastCommit time.Time

	mu       sync.Mutex // guards the rest, and is never held for long
	parts    map[int32]*partition
	assigned bool // the group has said which partitions are ours
}

// A partition is the state of one.
type partition struct {
	ours       bool
	first, end int64           // the range to read, as it was when the Consumer was made
	start      int64           // nothing before it is left to read
	handled    kgo.EpochOffset // just past the last message that this process handled
	committed  int64
	unpinned   bool // Since chose the start, and the group does not know it yet
}

func (p *partition) position() int64 { return max(p.start, p.handled.Offset) }

// NewConsumer connects to a topic, which must exist, and notes its present end.
func NewConsumer(ctx context.Context, topic Topic, options ConsumerOptions) (*Consumer, error) {
	l, err := connect(ctx, topic, options.Options)
	if err != nil {
		return nil, err
	}
	c := &Consumer{link: l, options: options, parts: map[int32]*partition{}, assigned: options.Group == "", lastCommit: time.Now()}
	c.working.Lock() // a rebalance must not use c.client before it is set
	defer c.working.Unlock()
	if err = c.findBounds(ctx); err == nil {
		c.client, err = topic.newClient(c.clientOptions()...)
	}
	if err != nil {
		l.close()
		return nil, err
	}
	l.watch(c.refresh)
	return c, nil
}

func (c *Consumer) findBounds(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	listStarts := c.admin.ListStartOffsets
	if !c.options.Since.IsZero() {
		listStarts = func(ctx context.Context, topics ...string) (kadm.ListedOffsets, error) {
			return c.admin.ListOffsetsAfterMilli(ctx, c.options.Since.UnixMilli(), topics...)
		}
	}
	for {
		starts, startErr := listStarts(ctx, c.topic.Name)
		ends, endErr := c.admin.ListCommittedOffsets(ctx, c.topic.Name)
		err := errors.Join(startErr, endErr, starts.Error(), ends.Error())
		if err == nil {
			starts.Each(func(o kadm.ListedOffset) { c.partition(o.Partition).first = o.Offset })
			ends.Each(func(o kadm.ListedOffset) { c.partition(o.Partition).end = o.Offset })
			if c.options.Group == "" { // a group's offsets are known only after joining it
				starts.Each(func(o kadm.ListedOffset) { c.partition(o.Partition).start = o.Offset })
			}
			return nil
		}
		if !kerr.IsRetriable(err) || !sleep(ctx, pollTimeout) { // a leader may be changing
			return fmt.Errorf("listing offsets: %w", err)
		}
	}
}

// partition also serves one that was added to the topic since the start.
func (c *Consumer) partition(id int32) *partition {
	if c.parts[id] == nil {
		c.parts[id] = &partition{ours: c.options.Group == ""}
	}
	return c.parts[id]
}

func (c *Consumer) clientOptions() []kgo.Opt {
	options := []kgo.Opt{
		kgo.ConsumeTopics(c.topic.Name),
		kgo.FetchIsolationLevel(kgo.ReadCommitted()),
		kgo.KeepControlRecords(), // one may be all that lies before the end
		kgo.FetchMaxBytes(fetchBytes),
		kgo.FetchMaxPartitionBytes(fetchPartitionBytes),
		kgo.FetchMaxWait(500 * time.Millisecond),
		kgo.MetadataMinAge(time.Second),
	}
	if c.options.Group != "" {
		return append(options, c.groupOptions()...)
	}
	if !c.options.Since.IsZero() {
		options = append(options, kgo.ConsumeStartOffset(kgo.NewOffset().AfterMilli(c.options.Since.UnixMilli())))
	}
	return options
}

// Run passes messages to handle, those of each partition in order, until the
// end is reached or ctx ends. Both give nil; call Commit once the output is whole.
func (c *Consumer) Run(ctx context.Context, handle func([]*Message) error) error {
	for ctx.Err() == nil && !c.atEnd() {
		pollCtx, cancel := context.WithTimeout(ctx, pollTimeout)
		fetches := c.client.PollRecords(pollCtx, pollRecords)
		cancel()
		err := c.consume(fetches, handle)
		c.client.AllowRebalance()
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Consumer) atEnd() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range c.parts {
		if p.ours && p.position() < p.end {
			return false
		}
	}
	return c.assigned && !c.options.Follow
}

func (c *Consumer) consume(fetches kgo.Fetches, handle func([]*Message) error) error {
	c.working.Lock()
	defer c.working.Unlock()
	fetches.EachError(func(_ string, _ int32, err error) { c.noteFetchError(err) })
	_ = c.pinStarts() // the next poll or commit tries again
	if messages, size := c.pick(fetches); len(messages) > 0 && c.alive.Err() == nil {
		if err := handle(messages); err != nil {
			c.fail(err) // the offsets have moved already, so nothing more may be committed
			return err
		}
		c.Metrics.consumed.WithLabelValues(c.topic.Name).Add(float64(len(messages)))
		c.Metrics.consumedBytes.WithLabelValues(c.topic.Name).Add(float64(size))
	}
	if every := c.options.CommitEvery; every > 0 && time.Since(c.lastCommit) >= every {
		c.checkpoint()
	}
	return context.Cause(c.alive)
}

// pick returns the messages to handle, and the size of their values.
func (c *Consumer) pick(fetches kgo.Fetches) (messages []*Message, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	messages = make([]*Message, 0, fetches.NumRecords())
	for m := range fetches.RecordsAll() {
		if c.advance(m) {
			messages = append(messages, m)
			size += len(m.Value)
		}
	}
	return messages, size
}

// advance moves past a message, and reports whether it is one to handle.
func (c *Consumer) advance(m *Message) bool {
	p := c.partition(m.Partition)
	switch {
	case !c.options.Follow && m.Offset >= p.end:
		p.start = max(p.start, p.end)
		return false
	case c.options.CommitEvery == 0 && c.options.Group != "" && m.Offset < p.handled.Offset:
		return false // a rebalance went back to the last commit, and the summary has this one
	}
	p.handled = kgo.EpochOffset{Epoch: m.LeaderEpoch, Offset: m.Offset + 1}
	return !m.Attrs.IsControl()
}

// noteFetchError fails the work, unless the client recovers from the error by itself.
func (c *Consumer) noteFetchError(err error) {
	_, dataLoss := errors.AsType[*kgo.ErrDataLoss](err)
	_, session := errors.AsType[*kgo.ErrGroupSession](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled): // of the poll
	case dataLoss, session && !isMisconfigured(err), kerr.IsRetriable(err):
		c.Warn("%v: %v", c.topic, err)
	default:
		c.fail(err)
	}
}

// refresh renews the lag, and notes what retention has deleted, which would
// otherwise be waited for.
func (c *Consumer) refresh() {
	ctx, cancel := context.WithTimeout(c.alive, probeEvery)
	defer cancel()
	starts, _ := c.admin.ListStartOffsets(ctx, c.topic.Name) // the next probe makes up for an error
	ends, _ := c.admin.ListCommittedOffsets(ctx, c.topic.Name)

	c.mu.Lock()
	defer c.mu.Unlock()
	for id, p := range c.parts {
		if start, ok := starts.Lookup(c.topic.Name, id); ok && start.Err == nil {
			p.start = max(p.start, start.Offset)
		}
		labels := []string{c.topic.Name, strconv.Itoa(int(id))}
		if end, ok := ends.Lookup(c.topic.Name, id); !p.ours {
			c.Metrics.lag.DeleteLabelValues(labels...)
		} else if ok && end.Err == nil {
			c.Metrics.lag.WithLabelValues(labels...).Set(float64(max(0, end.Offset-p.position())))
		}
	}
}

// Close leaves the group, and commits nothing.
func (c *Consumer) Close() {
	c.close()
	ctx, cancel := context.WithTimeout(context.Background(), probeEvery)
	defer cancel()
	_ = c.client.LeaveGroupContext(ctx) // or else the session times out
	c.client.CloseAllowingRebalance()
}
