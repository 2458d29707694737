package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"sync"
	"testing"
	"time"

	"spectrad/store"
)

func TestACommandThatWasTurnedAwayCanBeTriedAgain(t *testing.T) {
	results, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer results.Close()
	replies, begun, proceed := make(chan Reply, 2*maxWaiting), make(chan struct{}, 2*maxWaiting), make(chan struct{})
	desk := &Desk{
		Store: results, Log: slog.New(slog.DiscardHandler), Lane: func(Head) string { return "" },
		Handlers: map[string]Handler{"wait": func(context.Context, []byte) (any, error) { begun <- struct{}{}; <-proceed; return 1, nil }},
		Send: func(text []byte) {
			var reply Reply
			_ = json.Unmarshal(text, &reply)
			replies <- reply
		},
	}
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { desk.Run(ctx) })
	defer running.Wait()
	defer stop()
	give := func(id int) {
		for len(desk.queue()) > 0 {
			time.Sleep(time.Millisecond)
		}
		desk.Receive(fmt.Appendf(nil, `{"id":"%d","command":"wait","expires":%q}`, id, time.Now().Add(maxLife/2).Format(time.RFC3339)), false)
	}

	give(0)
	<-begun
	for id := range maxWaiting + 1 {
		give(id + 1)
	}
	if reply := <-replies; reply.ID != fmt.Sprint(maxWaiting+1) || reply.Error != errBusy.Error() {
		t.Errorf("got %+v", reply)
	}
	close(proceed)
	for id := range maxWaiting + 2 {
		if id == maxWaiting+1 {
			give(id)
		}
		if reply := <-replies; reply.ID != fmt.Sprint(id) || !reply.OK || reply.Repeated {
			t.Errorf("reply %d is %+v", id, reply)
		}
	}
}
