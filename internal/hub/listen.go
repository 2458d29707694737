package hub

import (
	"context"
	"encoding/json"
	"net/url"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"spectrad/internal/connect/mqtt"
	"spectrad/internal/connect/receipt"
	"spectrad/internal/hub/database"
)

const (
	// MaxBatch bounds a batch, which is all that has come while the last was committed. It is half of what the
	// broker sends ahead, so the next can arrive meanwhile.
	MaxBatch = mqtt.IntakeWindow / 2
	// waitingBytes bounds the payloads that are read but not yet committed.
	waitingBytes = 8 << 20
	// writeTimeout ends the wait for a server that has vanished.
	writeTimeout = time.Minute
)

// listen goes from one broker of the list to the next, until ctx ends.
func (h *Hub) listen(ctx context.Context) {
	var retries mqtt.Backoff
	reported := false
	for attempt := 0; ; attempt++ {
		broker := h.options.Brokers[attempt%len(h.options.Brokers)]
		subscribed, err := h.serve(ctx, broker)
		if ctx.Err() != nil {
			return
		}
		problem := broker.Host + ": " + err.Error()
		h.setProblem(problem)
		if subscribed || !reported {
			h.log.Warn("the broker is out of reach; results wait at their stations", "problem", problem)
		}
		reported = true
		if subscribed {
			retries.Reset()
		}
		retries.WaitFor(ctx, broker, h.options)
		if (attempt+1)%len(h.options.Brokers) == 0 {
			retries.Lengthen()
		}
	}
}

// session is one connection's way from the broker to the archive.
type session struct {
	*Hub
	intake   *mqtt.Intake
	ingester *database.Ingester
	waiting  chan database.Message
	room     *semaphore.Weighted
}

// serve archives until the connection fails or ctx ends.
func (h *Hub) serve(ctx context.Context, broker *url.URL) (subscribed bool, err error) {
	intake, err := mqtt.OpenIntake(ctx, broker, h.options, database.Filters())
	if err != nil {
		return false, err
	}
	s := &session{
		Hub: h, intake: intake, ingester: h.db.Ingester(),
		waiting: make(chan database.Message, MaxBatch), room: semaphore.NewWeighted(waitingBytes),
	}
	connected, end := context.WithCancelCause(ctx)
	var work sync.WaitGroup
	work.Go(func() { end(s.receive(connected)) })
	work.Go(func() { end(s.archive(connected)) })
	work.Go(func() { end(s.announce(connected)) })
	select {
	case <-intake.Subscribed():
		subscribed = true
		h.log.Info("connected to the broker", "broker", broker)
		h.setProblem("")
		h.markSubscribed()
		<-connected.Done()
	case <-connected.Done():
	}
	intake.Close()
	work.Wait()
	return subscribed, context.Cause(connected)
}

// receive reads messages while the last batch is committed.
func (s *session) receive(ctx context.Context) error {
	for {
		received, err := s.intake.Next()
		if err != nil {
			return err
		}
		if err := s.room.Acquire(ctx, weight(received)); err != nil {
			return err
		}
		select {
		case s.waiting <- database.Read(received):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func weight(m mqtt.Message) int64 { return int64(len(m.Topic) + len(m.Payload)) }

// archive commits each batch, and only then acknowledges it and publishes its receipts.
func (s *session) archive(ctx context.Context) error {
	var batch []database.Message
	for {
		select {
		case first := <-s.waiting:
			batch = append(batch[:0], first)
		case <-ctx.Done():
			return ctx.Err()
		}
		for range min(len(s.waiting), MaxBatch-1) {
			batch = append(batch, <-s.waiting)
		}
		receipts, err := s.commit(ctx, batch)
		if err != nil {
			return err
		}
		if err := s.finish(ctx, batch, receipts); err != nil {
			return err
		}
		clear(batch)
	}
}

// commit tries until it succeeds or ctx ends.
func (s *session) commit(ctx context.Context, batch []database.Message) ([]receipt.Receipt, error) {
	var retries mqtt.Backoff
	for attempt := 0; ctx.Err() == nil; attempt++ {
		receipts, err := s.tryCommit(ctx, batch, attempt > 0)
		if err == nil {
			if attempt > 0 {
				s.log.Info("the database is written again")
			}
			return receipts, nil
		}
		if attempt == 0 && ctx.Err() == nil {
			s.log.Warn("the database cannot be written; results wait at the broker and at their stations", "problem", err)
		}
		retries.Wait(ctx)
		retries.Lengthen()
	}
	return nil, ctx.Err()
}

func (s *session) tryCommit(ctx context.Context, batch []database.Message, again bool) ([]receipt.Receipt, error) {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	if again {
		// The server may have come back with another database.
		if err := s.db.Migrate(ctx); err != nil {
			return nil, err
		}
	}
	return s.ingester.Ingest(ctx, batch)
}

func (s *session) finish(ctx context.Context, batch []database.Message, receipts []receipt.Receipt) error {
	done := make([]mqtt.Message, len(batch))
	var freed int64
	for i, m := range batch {
		done[i] = m.Message
		freed += weight(m.Message)
	}
	s.room.Release(freed)
	replies := s.answerReports(ctx, batch)
	for _, r := range receipts {
		text, _ := json.Marshal(r) // plain values always encode
		replies = append(replies, mqtt.Message{Topic: mqtt.StationTopic(r.Station, mqtt.ReceiptTopic), Payload: text})
	}
	return s.intake.Finish(done, replies)
}
