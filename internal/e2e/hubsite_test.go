package e2e

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"spectrad/internal/api"
	"spectrad/internal/config"
	"spectrad/internal/e2e/testenv/postgres"
	"spectrad/internal/hub/database"
)

// hubSite is a hub's folder and configuration.
type hubSite struct {
	t           testing.TB
	dir, config string
}

// newHub configures a hub on SQLite, or on the PostgreSQL of a URL.
func newHub(t testing.TB, url string, sections ...string) *hubSite {
	t.Helper()
	h := &hubSite{t: t, dir: t.TempDir()}
	h.config = writeFile(t, h.dir, "hub.toml", fmt.Sprintf("[hub]\ndatabase = %q\n%s", url, strings.Join(sections, "\n")))
	return h
}

// onBothDatabases runs a test without a server, and with one.
func onBothDatabases(t *testing.T, test func(t *testing.T, server *postgres.Server, url string)) {
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, nil, "")
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		server := postgres.New(t)
		test(t, server, server.Create("archive", "template1"))
	})
}

func (h *hubSite) try(args ...string) outcome {
	h.t.Helper()
	return try(h.t, slices.Concat([]string{"hub"}, args, []string{"--config", h.config})...)
}

func (h *hubSite) do(args ...string) string {
	h.t.Helper()
	return spectrad(h.t, slices.Concat([]string{"hub"}, args, []string{"--config", h.config})...)
}

func (h *hubSite) launch() *process {
	return launch(h.t, exec.Command(binary, "hub", "run", "--config", h.config))
}

// start returns once the hub is subscribed.
func (h *hubSite) start() *process {
	h.t.Helper()
	p := h.launch()
	eventually(h.t, "the hub is connected", func() bool { return strings.Contains(p.stderr.String(), "connected to the broker") })
	return p
}

// open is for a test that asks too often to start a process each time.
func (h *hubSite) open() *database.DB {
	h.t.Helper()
	configuration, err := config.LoadHub(h.config)
	check(h.t, err)
	db, err := database.Open(configuration.Hub)
	check(h.t, err)
	return db
}

// until waits for the fleet to be so, and returns it.
func (h *hubSite) until(what string, so func(database.Fleet) bool) (fleet database.Fleet) {
	h.t.Helper()
	db := h.open()
	defer db.Close()
	eventually(h.t, what, func() bool {
		var err error
		fleet, err = db.Fleet(h.t.Context())
		return err == nil && so(fleet)
	})
	return fleet
}

// wantArchived demands these results and no others, each once and as it was published.
func (h *hubSite) wantArchived(stored string) {
	h.t.Helper()
	got := slices.Sorted(strings.Lines(h.do("results", "--json")))
	want := slices.Sorted(strings.Lines(stored))
	if !slices.Equal(got, want) || len(want) == 0 {
		h.t.Fatalf("the archive has %d results, which are not the %d stored ones:\n%s", len(got), len(want), h.do("status"))
	}
}

// awaitReceipts waits until every result of a station has one.
func (s *site) awaitReceipts() {
	s.t.Helper()
	s.until("every result has its receipt", func(now api.Status) bool {
		hub, has := now.Outputs[api.HubOutput]
		return has && hub.Connected && hub.Backlog == 0
	})
}

// measure makes so many results.
func (s *site) measure(count int) {
	s.t.Helper()
	for range count {
		_, err := s.order("")
		check(s.t, err)
	}
}

func (s *site) awaitBroker() {
	s.t.Helper()
	s.until("the broker has every result", func(now api.Status) bool { return now.MQTT.Connected && now.MQTT.Backlog == 0 })
}
