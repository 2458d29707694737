package station

import (
	"context"
	"log/slog"
	"net"
	"os"
	"slices"
	"testing"
	"time"

	"spectrad/internal/config"
)

// The instrument's loop is never started, which is as good as stuck once its time is up.
func TestTheWatchdogIsNotFedWhileALoopIsStuck(t *testing.T) {
	t.Chdir(t.TempDir())
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	socket, err := net.ListenPacket("unixgram", "notify")
	must(err)
	defer socket.Close()
	t.Setenv("NOTIFY_SOCKET", "notify")
	t.Setenv("WATCHDOG_USEC", "1000000")
	must(os.WriteFile("s.toml", []byte("[station]\nid = 's'\n[[instrument]]\nname = 'a'\ndriver = 'asd'\naddress = '127.0.0.1:1'"), 0o600))
	configuration, err := config.Load("s.toml")
	must(err)
	s, err := Open(configuration, "test", slog.New(slog.DiscardHandler))
	must(err)
	defer s.Close()

	ended, end := context.WithCancel(t.Context())
	end()
	fed := func() bool {
		s.superviseUntilReload(ended, false)
		var notes []string
		for datagram := make([]byte, 100); !slices.Contains(notes, "STOPPING=1"); {
			n, _, err := socket.ReadFrom(datagram)
			must(err)
			notes = append(notes, string(datagram[:n]))
		}
		return slices.Contains(notes, "WATCHDOG=1")
	}
	if !fed() {
		t.Error("it is not fed while the loop still has time")
	}
	s.units[0].ExpectWithin(-time.Hour)
	if fed() {
		t.Error("it is fed although the loop is stuck")
	}
}
