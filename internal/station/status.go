package station

import (
	"time"

	"spectrad/internal/api"
	"spectrad/internal/record"
)

// Status waits for no instrument and no broker.
func (s *Station) Status() api.Status {
	status := api.Status{
		Schema: record.Schema, Station: s.config.Station.ID, Online: true, Version: s.version,
		Time: time.Now().UTC().Truncate(time.Millisecond), Store: s.store.ID(), Seq: s.store.Last(), Alarms: s.lasting.alarms.Active(),
	}
	usage := s.budget.Usage()
	status.Disk = api.Disk{Used: usage.Used, Budget: usage.Budget, Results: usage.Kept, Free: usage.Free}
	s.describeOutputs(&status)
	for _, u := range s.units {
		status.Instruments = append(status.Instruments, u.status())
	}
	return status
}

// status adds to the instrument's own what its workflows and its PLC know.
func (u *unit) status() api.Instrument {
	status := u.Status()
	status.Lot = u.lots.Name()
	if u.plc != nil {
		status.PLC = new(u.plc.Status())
	}
	return status
}
