package database

import (
	"fmt"
	"testing"
	"time"

	"spectrad/internal/config"
	"spectrad/internal/connect/receipt"
	"spectrad/internal/e2e/testenv/postgres"
)

func TestPresenceOutOfOrder(t *testing.T) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { testPresence(t, openArchive(t, config.Hub{DataDir: config.Path(t.TempDir())})) })
	t.Run("postgres", func(t *testing.T) {
		testPresence(t, openArchive(t, config.Hub{Database: postgres.New(t).Create("presence", "template1")}))
	})
}

func testPresence(t *testing.T, a archive) {
	connection := func(n int) string { return fmt.Sprintf(`"connected_at":"2020-01-12T08:00:%02dZ"`, n) }
	online := func(n int) Message { return statusAt(n, "S", connection(n)) }
	offline := func(n int) Message { return message("a/status", `{"station":"a","online":false,`+connection(n)+`}`) }
	want := func(after string, presence Presence) {
		t.Helper()
		if got := a.fleet().Stations[0].Presence; got != presence {
			t.Errorf("after %s the station is %s, want %s", after, got, presence)
		}
	}
	a.ingest(offline(2), online(2))
	want("a late status", Offline)
	a.ask(receipt.Holding{Store: "S"})
	want("a late query", Offline)
	a.ingest(online(3), offline(2))
	want("a late will", Online)
	a.ingest(offline(3), online(2))
	want("a status of an earlier connection", Offline)

	_, err := a.writer.Exec(`UPDATE stations SET online_received = $1`, timestamp(time.Now().Add(-2*statusLife)))
	check(t, err)
	a.ingest(online(1))
	want("its clock was set back", Online)
}
