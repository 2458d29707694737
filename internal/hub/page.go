package hub

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"spectrad/internal/config"
	"spectrad/internal/connect/console"
	"spectrad/internal/fsutil"
	"spectrad/internal/hub/overview"
)

// addressFile, in the data folder, says where the page is. Only the hub's user may read it, since it may hold the token.
const addressFile = "page.address"

// RunWithPage is Run, and also serves the page if the configuration asks for one.
func (h *Hub) RunWithPage(ctx context.Context) error {
	c := h.config
	if c.Listen == "" {
		return h.Run(ctx)
	}
	certificate, err := c.Certificate()
	if err != nil {
		return ConfigError{err}
	}
	server, err := console.Open(console.Options{
		Listen: c.Listen, DataDir: string(c.DataDir), Certificate: certificate, Log: h.log, ForHub: true,
	})
	if err != nil {
		return err
	}
	defer server.Close()
	if err := fsutil.WriteFile(filepath.Join(string(c.DataDir), addressFile), []byte(server.Address()+"\n"), 0o600); err != nil {
		return err
	}
	h.log.Info("the page is served: `spectrad hub status` prints its address")

	view := overview.New(h.db, h.log)
	running, stop := context.WithCancel(ctx)
	var services sync.WaitGroup
	services.Go(func() { server.Serve(running, view.Handler()) })
	services.Go(func() { view.Run(running) })
	err = h.Run(running)
	stop()
	services.Wait()
	return err
}

// PageAddress is where the hub that last started in a data folder serves its page. It is empty if there is none, or if
// the caller may not know it.
func PageAddress(c config.Hub) string {
	if c.Listen == "" {
		return ""
	}
	address, _ := os.ReadFile(filepath.Join(string(c.DataDir), addressFile))
	return strings.TrimSpace(string(address))
}

// Subscribed is closed once the hub first is.
func (h *Hub) Subscribed() <-chan struct{} { return h.subscribed }
