// Package demo runs a whole station on synthetic timber spectra and pictures of
// rice, in a folder that it removes afterwards.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/config"
	"spectrad/internal/connect/mqtt"
	"spectrad/internal/record"
	"spectrad/internal/station"
)

const (
	// deliveryTimeout is how long a result may take to come back from the broker.
	deliveryTimeout = 30 * time.Second
	// deliveryBuffer has room for results of scans that somebody else asks the bench for.
	deliveryBuffer = 64
	// easySpeed is the bench's, as a multiple of a real instrument's, at which its results can be read as they come.
	easySpeed = 3
)

// Options say how long the demo runs, and where it shows itself.
type Options struct {
	// Count is the number of results to show as fast as they come. Zero shows
	// them at an easy pace, beside a grain line, until the context ends.
	Count   int
	Version string
	// Narration says what is going on, and Show gets each result as the broker delivers it.
	Narration io.Writer
	Show      func(result []byte) error
	Log       *slog.Logger
}

// endless reports whether the demo runs until it is interrupted.
func (o Options) endless() bool { return o.Count == 0 }

// The broker takes any free port, so the demo runs beside another broker or another demo.
const timberBench = `
[station]
id = "demo"
disk_budget = "256 MB"
disk_reserve = "10 MB"

[mqtt]
broker = "embedded"
listen = "127.0.0.1:0"

[[instrument]]
name = "bench"
driver = "asd"
model = "timber.model"

[instrument.simulate]
source = "arrivals.csv"
unit = "nm"
quantity = "reflectance"
loops = 0
speed = %d
`

func (o Options) configuration() string {
	if o.endless() {
		return withConsole(fmt.Sprintf(timberBench, easySpeed)) + grainLine
	}
	return withConsole(fmt.Sprintf(timberBench, 0))
}

// Run returns nil if it is interrupted and had no count to reach.
func Run(ctx context.Context, options Options) error {
	dir, err := os.MkdirTemp("", "spectrad-demo")
	if err != nil {
		return err
	}
	err = run(ctx, dir, options)
	if ctx.Err() != nil && options.endless() {
		err = nil
	}
	return errors.Join(err, os.RemoveAll(dir))
}

func run(ctx context.Context, dir string, options Options) error {
	fmt.Fprintln(options.Narration, "Training a model on synthetic timber spectra. They are made up, and say nothing about real wood.")
	declared, err := prepareTimber(ctx, dir, options.Version)
	if err != nil {
		return err
	}
	if options.endless() {
		fmt.Fprintln(options.Narration, "Training another on synthetic pictures of rice, which are made up too.")
		if err := prepareGrain(ctx, dir, options.Version); err != nil {
			return err
		}
	}
	path := filepath.Join(dir, "spectrad.toml")
	if err := os.WriteFile(path, []byte(options.configuration()), 0o600); err != nil {
		return err
	}
	settings, err := config.Load(path)
	if err != nil {
		return err
	}
	s, err := station.Open(settings, options.Version, slog.New(quietDesk{options.Log.Handler()}))
	if err != nil {
		return err
	}
	if options.endless() {
		if err := openGrainLot(ctx, s); err != nil {
			return errors.Join(err, s.Close())
		}
	}
	running, stop := context.WithCancel(ctx)
	var runErr error
	var runner sync.WaitGroup
	runner.Go(func() { runErr = s.Run(running, false) })
	if options.endless() {
		fmt.Fprintf(options.Narration, "In another terminal, try: %s status --config %s\nCtrl-C stops the demo.\n", os.Args[0], path)
	}
	err = inspect(ctx, s, declared, options)
	stop()
	runner.Wait()
	return errors.Join(err, runErr, s.Close())
}

// inspect has the bench scan piece after piece, and shows what the broker delivers.
func inspect(ctx context.Context, s *station.Station, declared []string, options Options) error {
	topic := mqtt.ResultTopic("demo", "bench")
	delivered := make(chan []byte, deliveryBuffer)
	unsubscribe, err := mqtt.Subscribe(ctx, s.MQTT(), topic, func(result []byte) {
		select {
		case delivered <- result:
		default:
		}
	})
	if err != nil {
		return err
	}
	defer unsubscribe()
	fmt.Fprintf(options.Narration, "A simulated ASD FieldSpec takes its references, and then 30 scans of each piece. "+
		"Some pieces are declared wrongly,\nand some are of a wood that the model has never seen. "+
		"The results below arrive by MQTT from %s, on %s.\n\n", s.MQTT().Brokers[0], topic)
	for n := 0; options.endless() || n < options.Count; n++ {
		if n%remindEvery == 0 {
			inviteToConsole(options.Narration, s)
			reportGrainLot(options.Narration, s)
		}
		order := api.Order{Instrument: "bench", Action: record.Scan, Declared: declared[n%len(declared)]}
		if _, err := s.Order(ctx, order); err != nil {
			return err
		}
		select {
		case result := <-delivered:
			if err := options.Show(result); err != nil {
				return err
			}
		case <-time.After(deliveryTimeout):
			return errors.New("a result did not come back from the broker")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
