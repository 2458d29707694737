// Package commission tries out a configuration before a station is left to run on it.
package commission

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"spectrad/drivers/capture"
	"spectrad/internal/api"
	"spectrad/internal/config"
)

// Finding is the outcome of one check.
type Finding struct {
	// Subject is "station", "mqtt" or an instrument's name.
	Subject string `json:"subject"`
	Check   string `json:"check"`
	OK      bool   `json:"ok"`
	// Text is what was found, and after a failure how to mend it.
	Text string `json:"text"`
}

// reporter reports on one subject.
type reporter struct {
	subject string
	report  func(Finding)
}

func (r reporter) found(check, format string, args ...any) {
	r.report(Finding{Subject: r.subject, Check: check, OK: true, Text: fmt.Sprintf(format, args...)})
}

// failed reports err, if it is one, and says whether it was.
func (r reporter) failed(check string, err error) bool {
	if err != nil {
		r.report(Finding{Subject: r.subject, Check: check, Text: err.Error()})
	}
	return err != nil
}

// Check reports on the data folder, each instrument and the broker. It stores
// and publishes no result. Its error says why it could not begin or finish.
// If there is a capture, the instruments' traffic is added to it, but never the broker's.
func Check(ctx context.Context, c *config.Config, captured *capture.Capture, report func(Finding)) error {
	dataDir := string(c.Station.DataDir)
	if _, err := api.Routes.Status.Call(ctx, api.NewClient(dataDir), api.None{}); err == nil {
		return errors.New("the station is running and holds its instruments: see `spectrad status`, or stop it first")
	}
	checkDataDir(dataDir, reporter{"station", report})
	for _, instrument := range c.Instruments {
		checkInstrument(ctx, c, instrument, captured, reporter{instrument.Name, report})
	}
	if c.MQTT != nil {
		checkBrokers(ctx, c, reporter{"mqtt", report})
	}
	return ctx.Err()
}

func checkDataDir(dir string, r reporter) {
	if err := writable(nearestExisting(dir)); err != nil {
		r.failed("data", err)
		return
	}
	r.found("data", "%s can be written", dir)
}

// nearestExisting returns the folder or, if that is yet to be made, the nearest one above it.
func nearestExisting(dir string) string {
	for {
		_, err := os.Stat(dir)
		if !errors.Is(err, os.ErrNotExist) || dir == filepath.Dir(dir) {
			return dir
		}
		dir = filepath.Dir(dir)
	}
}

func writable(dir string) error {
	probe, err := os.CreateTemp(dir, ".check")
	if err != nil {
		return fmt.Errorf("%s cannot be written (%w): give it to the station's user, or change station.data_dir", dir, errors.Unwrap(err))
	}
	_ = probe.Close() // Nothing was written to it.
	return os.Remove(probe.Name())
}
