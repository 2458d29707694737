package alarm

import (
	"slices"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/config"
	"spectrad/internal/datadir"
	"spectrad/internal/record"
)

// Station is what the rules know of a station beyond its status.
type Station struct {
	Usage datadir.Usage
	// Replaced says why the store was replaced, for as long as the old file is there.
	Replaced *record.Problem
	// Reload says why the latest reload was refused.
	Reload *record.Problem
	// Slow is how long a write to the data folder takes, if that is far too long.
	Slow time.Duration
	// Instruments are in the order of the status.
	Instruments []Instrument
}

// Instrument is what the rules know of an instrument beyond its status. A problem is nil unless it holds.
type Instrument struct {
	// Down says why it does not measure, and RefusedReference why its latest reference was refused.
	Down, RefusedReference *record.Problem
	// Store and Recording say why those cannot be written.
	Store, Recording *record.Problem
	// InternalError is a recent fault of this program's own, and Faulty describes a run of faulty scans.
	InternalError, Faulty *record.Problem
	// Drift says which value has left the laboratory's.
	Drift *record.Problem
	// ModelFile says which configured model's file has changed.
	ModelFile *record.Problem
	// Stale is the white that has gone stale, until one holds again.
	Stale *record.StaleWhite
	// Unknown is the recent fraction of unknown answers, and ExpectedUnknown the model's own on held-out specimens.
	Unknown, ExpectedUnknown float64
}

// Conditions lists what is wrong now.
func Conditions(status api.Status, station Station, limits config.Alarms) []Condition {
	var all []Condition
	for i, instrument := range status.Instruments {
		for _, condition := range ofInstrument(instrument, station.Instruments[i], limits) {
			condition.Instrument = instrument.Name
			all = append(all, condition)
		}
	}
	all = append(all,
		Condition{Name: "backlog", Problem: backlog(status.Receivers(), limits), After: limits.BacklogDelay.Duration},
		Condition{Name: "no_receipts", Problem: noReceipts(status), After: limits.BacklogDelay.Duration},
		Condition{Name: "result_held", Problem: resultHeld(status.Receivers())},
		Condition{Name: "disk_full", Problem: NoRoom(station.Usage)},
		Condition{Name: "disk_low", Problem: littleRoom(station.Usage), After: limits.Delay.Duration},
		Condition{Name: "disk_slow", Problem: diskSlow(station.Slow)},
		Condition{Name: "store_replaced", Problem: station.Replaced},
		Condition{Name: "reload_failed", Problem: station.Reload},
	)
	return slices.DeleteFunc(all, func(c Condition) bool { return c.Problem == nil })
}

// ofInstrument lists every alarm of an instrument. Those that do not hold have no problem.
func ofInstrument(status api.Instrument, facts Instrument, limits config.Alarms) []Condition {
	delay := limits.Delay.Duration
	return []Condition{
		{Name: "instrument_down", Problem: facts.Down, After: delay},
		{Name: "reference_refused", Problem: facts.RefusedReference},
		{Name: "reference_stale", Problem: referenceNeeded(status), After: delay},
		{Name: "lamp_fading", Problem: lampFading(status.Lamp, limits.Lamp)},
		{Name: "white_stale", Problem: whiteStale(facts.Stale), Stale: facts.Stale},
		{Name: "noise_rising", Problem: noiseRising(status.NoiseRise, limits.Noise)},
		{Name: "control_failed", Problem: controlFailed(status.Control)},
		{Name: "control_due", Problem: controlDue(status.Control), After: delay},
		{Name: "bad_scans", Problem: facts.Faulty},
		{Name: "unknown_rising", Problem: unknownRising(facts, limits.UnknownRise)},
		{Name: "laboratory_drift", Problem: facts.Drift},
		{Name: "model_file_changed", Problem: facts.ModelFile},
		{Name: "plc_down", Problem: plcDown(status.PLC), After: delay},
		{Name: "trigger_missed", Problem: triggerMissed(status.PLC)},
		{Name: "internal_error", Problem: facts.InternalError},
		{Name: "store_failing", Problem: facts.Store},
		{Name: "not_recording", Problem: facts.Recording},
	}
}
