package alarm

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/config"
	"spectrad/internal/datadir"
	"spectrad/internal/record"
)

// Each function here gives the problem of one alarm, or nil if all is well.

func referenceNeeded(status api.Instrument) *record.Problem {
	if status.State != api.NeedsReference {
		return nil
	}
	return &record.Problem{Cause: status.Cause, Text: status.Problem}
}

func lampFading(level, limit float64) *record.Problem {
	if level <= 0 || level >= limit {
		return nil
	}
	return record.Problemf(record.LampFading,
		"the white is at %.0f%% of the first one's level: clean the tile and the optics, or change the lamp", 100*level).
		With(record.Figures{"level": level, "limit": limit})
}

func whiteStale(stale *record.StaleWhite) *record.Problem {
	if stale == nil {
		return nil
	}
	return record.Problemf(record.ResultsInDoubt, "%s: measure those samples again, and check the lamp", stale).
		With(record.Figures{"white": stale.White, "change": stale.Change, "first_seq": stale.FirstSeq, "last_seq": stale.LastSeq})
}

func noiseRising(ratio, limit float64) *record.Problem {
	if ratio <= limit {
		return nil
	}
	return record.Problemf(record.NoiseRising,
		"the white is %.1f times as noisy as the first one: check the lamp, the fibre and the detector's cooling", ratio).
		With(record.Figures{"ratio": ratio, "limit": limit})
}

func controlFailed(control *api.Control) *record.Problem {
	if control == nil || control.Latest.Problem == "" {
		return nil
	}
	return record.Problemf(record.ControlFailed,
		"the control sample %q is out of its limits, so no result is ok: %s", control.Name, control.Latest.Problem).
		With(record.Figures{"name": control.Name, "cause": control.Latest.Code})
}

func controlDue(control *api.Control) *record.Problem {
	if control == nil || !control.Due {
		return nil
	}
	return record.Problemf(record.ControlDue, "put the control sample %q in place, and run `spectrad control measure`", control.Name).
		With(record.Figures{"name": control.Name})
}

func unknownRising(facts Instrument, allowedRise float64) *record.Problem {
	if facts.Unknown <= facts.ExpectedUnknown+allowedRise {
		return nil
	}
	return record.Problemf(record.UnknownRising,
		"%.0f%% of the latest samples are unknown, against %.0f%% when the model was validated: check the goods, the instrument and the model",
		100*facts.Unknown, 100*facts.ExpectedUnknown).
		With(record.Figures{"unknown": facts.Unknown, "expected": facts.ExpectedUnknown})
}

func plcDown(plc *api.PLC) *record.Problem {
	if plc == nil || plc.Problem == "" {
		return nil
	}
	return record.NewProblem(plc.Problem, plc.Cause, record.PLCSilent)
}

func triggerMissed(plc *api.PLC) *record.Problem {
	if plc == nil || plc.Missing == "" {
		return nil
	}
	return record.Problemf(record.TriggerMissed, "%s", plc.Missing).With(record.Figures{"missed": plc.Missed, "triggers": plc.Triggers})
}

// backlog speaks of the first output that is behind.
func backlog(receivers []api.Receiver, limits config.Alarms) *record.Problem {
	i := slices.IndexFunc(receivers, func(r api.Receiver) bool {
		return r.Backlog > 0 && (!r.Connected || r.Backlog > uint64(limits.Backlog))
	})
	if i < 0 {
		return nil
	}
	r := receivers[i]
	code := record.BrokerUnreachable
	why := r.Problem
	if r.Connected {
		code = record.BacklogTooLong
	}
	if r.Connected && r.MaxRate > 0 {
		why = fmt.Sprintf("At most %d a second are sent: if the station measures faster, raise mqtt.max_rate", r.MaxRate)
	}
	if r.Connected && r.BrokerQuota {
		why = fmt.Sprintf("The broker's quota allows %d a second: if the station measures faster, measure less often, "+
			"or share the instruments among several stations", r.MaxRate)
	}
	return record.Problemf(code, "%d results wait for %s. %s", r.Backlog, r.Name, why).With(record.Figures{"backlog": r.Backlog})
}

// resultHeld speaks of the first output that holds any.
func resultHeld(receivers []api.Receiver) *record.Problem {
	i := slices.IndexFunc(receivers, func(r api.Receiver) bool { return r.Held > 0 })
	if i < 0 {
		return nil
	}
	r := receivers[i]
	refusal := cmp.Or(r.Refusal, "see its log, its access rules and its limit on a message's size")
	return record.Problemf(record.ResultsRefused, "%s keeps refusing %d of the results: %s", r.Name, r.Held, refusal).
		With(record.Figures{"held": r.Held})
}

// NoRoom says why measuring waits for room.
func NoRoom(usage datadir.Usage) *record.Problem {
	if usage.Full == "" {
		return nil
	}
	return record.Problemf(record.DiskFull, "%s", usage.Full)
}

func littleRoom(usage datadir.Usage) *record.Problem {
	if usage.Low == "" || usage.Full != "" {
		return nil
	}
	return record.Problemf(record.DiskLow, "%s", usage.Low).With(record.Figures{"used": usage.Kept, "budget": usage.Budget})
}

func diskSlow(wait time.Duration) *record.Problem {
	if wait <= 0 {
		return nil
	}
	return record.Problemf(record.DiskSlow, "the disk has kept measuring waiting for %s: check it", wait.Round(time.Second)).
		With(record.Figures{"wait_s": wait.Seconds()})
}
