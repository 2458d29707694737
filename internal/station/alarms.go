package station

import (
	"encoding/json"
	"os"

	"spectrad/internal/api"
	"spectrad/internal/record"
	"spectrad/internal/station/alarm"
	"spectrad/internal/station/instrument"
)

// soundAlarms logs and publishes what has been raised or cleared, and reports whether anything has.
func (s *Station) soundAlarms(status api.Status) bool {
	facts := alarm.Station{Usage: s.budget.Usage(), Replaced: s.replaced(), Slow: s.store.Slow(), Reload: s.lasting.reloadFailure.Load()}
	for _, u := range s.units {
		own := u.Facts()
		own.ModelFile = u.changedFile.Load()
		own.Drift = s.laboratoryDrift(u)
		facts.Instruments = append(facts.Instruments, own)
	}
	raised, cleared := s.lasting.alarms.Update(alarm.Conditions(status, facts, s.config.Alarms), instrument.Now(), status.Time)
	announce := func(state string, a api.Alarm) {
		text, err := json.Marshal(api.AlarmEvent{Schema: record.Schema, Station: status.Station, Time: status.Time, State: state, Alarm: a})
		if err != nil {
			return
		}
		for _, o := range s.outputs {
			o.SendAlarm(text)
		}
	}
	for _, a := range cleared {
		s.log.Info("alarm cleared", "alarm", a.Name, "instrument", a.Instrument)
		announce("cleared", a)
	}
	for _, a := range raised {
		s.log.Warn("alarm raised", "alarm", a.Name, "instrument", a.Instrument, "problem", a.Message)
		announce("raised", a)
	}
	return len(raised)+len(cleared) > 0
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// replaced says why the store was replaced, for as long as the old file is there.
func (s *Station) replaced() *record.Problem {
	rescue := s.store.Rescue()
	if rescue == nil || !exists(rescue.Aside) {
		return nil
	}
	return record.Problemf(record.StoreReplaced,
		"the store was replaced (%s), and %d results were rescued: check the disk, and move %s away to clear this",
		rescue.Why, rescue.Results, rescue.Aside).With(record.Figures{"results": rescue.Results, "file": rescue.Aside})
}
