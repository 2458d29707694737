package station

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"

	"spectrad/internal/api"
)

const (
	superviseEvery = 250 * time.Millisecond
	// statusEvery is the longest that the retained status goes unrefreshed.
	statusEvery = time.Minute
	// feedsPerTimeout leaves the watchdog room for a late tick or two.
	feedsPerTimeout = 4
)

// supervise announces changes of state and feeds systemd's watchdog, until the station is to stop.
func (s *Station) supervise(ctx context.Context, untilDone bool) {
	watchdog, _ := daemon.SdWatchdogEnabled(false)

	ticker := time.NewTicker(superviseEvery)
	defer ticker.Stop()
	var announced api.Status
	var announcedAt, fedAt time.Time
	for !s.mustStop(untilDone) {
		status := s.Status()
		alarmed := s.soundAlarms(status)
		status.Alarms = s.lasting.alarms.Active()
		if s.logChanges(announced, status) || alarmed || time.Since(announcedAt) > statusEvery {
			announced = status
			announcedAt = time.Now()
			s.retain(status)
		}
		if watchdog > 0 && time.Since(fedAt) > watchdog/feedsPerTimeout && !slices.ContainsFunc(s.units, (*unit).Stuck) {
			fedAt = time.Now()
			notify(daemon.SdNotifyWatchdog)
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

func (s *Station) mustStop(untilDone bool) bool {
	return s.store.Damage() != nil || s.outdated() != nil || (untilDone && s.done())
}

// logChanges reports whether any instrument stands differently.
func (s *Station) logChanges(before, now api.Status) bool {
	changed := false
	for i, is := range now.Instruments {
		var was api.Instrument
		if i < len(before.Instruments) {
			was = before.Instruments[i]
		}
		if is.State == was.State && is.Code == was.Code && reflect.DeepEqual(is.Figures, was.Figures) && is.Model == was.Model {
			continue
		}
		changed = true
		log := s.units[i].log
		switch is.State {
		case api.NeedsReference:
			log.Warn("a reference is needed", "problem", is.Problem)
		case api.Ready:
			log.Info("ready", "device", is.Device, "serial", is.Serial, "axis", is.Axis)
		}
	}
	return changed
}

func (s *Station) retain(status api.Status) {
	// What changes by the second would be out of date in a retained message.
	status.MQTT = nil
	status.Outputs = nil
	status.Instruments = slices.Clone(status.Instruments)
	for i := range status.Instruments {
		status.Instruments[i].Progress = nil
		status.Instruments[i].Open = nil
	}
	text, err := json.Marshal(status)
	if err != nil {
		return
	}
	for _, o := range s.outputs {
		o.SetStatus(text)
	}
}

func (s *Station) done() bool {
	busy := func(u *unit) bool {
		return u.config.Simulate != nil && !u.Done()
	}
	return !slices.ContainsFunc(s.units, busy) && s.backlog() == 0 && (s.hub == nil || s.hub.Settled())
}
