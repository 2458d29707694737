package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"spectrad/internal/config"
	"spectrad/internal/connect/mqtt"
	"spectrad/internal/hub"
)

const (
	hubSettings = "[hub]\nlisten = '127.0.0.1:0'\n\n[mqtt]\nbroker = '%s'\n"
	// brokerBudget is in bytes.
	brokerBudget = 256 << 20
)

// RunHub runs a broker and a hub, and plays a made-up fleet to them until ctx ends.
func RunHub(ctx context.Context, options Options) error {
	dir, err := os.MkdirTemp("", "spectrad-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	err = runHub(ctx, dir, options)
	if ctx.Err() != nil {
		return nil // being interrupted is how it ends
	}
	return err
}

func runHub(ctx context.Context, dir string, options Options) error {
	broker, err := mqtt.StartBroker(mqtt.BrokerOptions{Listen: "127.0.0.1:0", Dir: filepath.Join(dir, "broker"), DiskBudget: brokerBudget})
	if err != nil {
		return err
	}
	defer broker.Stop()
	path := filepath.Join(dir, "hub.toml")
	if err := os.WriteFile(path, fmt.Appendf(nil, hubSettings, broker.URL), 0o600); err != nil {
		return err
	}
	settings, err := config.LoadHub(path)
	if err != nil {
		return err
	}
	h, err := hub.Open(settings, options.Version, options.Log)
	if err != nil {
		return err
	}
	defer h.Close()
	stations := newFleet(options.Version)
	if err := stations.archivePast(ctx, settings.Hub); err != nil {
		return err
	}

	running, stop := context.WithCancelCause(ctx)
	var runner sync.WaitGroup
	defer runner.Wait()
	defer stop(nil)
	runner.Go(func() { stop(h.RunWithPage(running)) })
	select {
	case <-h.Subscribed():
	case <-running.Done():
		return context.Cause(running)
	case <-time.After(deliveryTimeout):
		return errors.New("the hub did not reach the broker")
	}
	fmt.Fprintf(options.Narration, "A hub hears %d made-up grain intakes. All their data is synthetic: no instrument or model is behind it.\n"+
		"%s drifts, %s is in alarm, %s is behind, and %s has gone offline.\n\nThe hub's page is at %s\n"+
		"In another terminal, try: %s hub status --config %s\nCtrl-C stops the demo.\n",
		len(intakes), drifting, alarmed, lagging, offline, hub.PageAddress(settings.Hub), os.Args[0], path)
	return stations.play(running, broker.URL)
}
