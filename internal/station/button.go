package station

import (
	"context"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/record"
)

// claimLife is short, so that a page which is closed soon stops filing what the button measures.
const claimLife = 4 * time.Second

// claim says what a press of the instrument's own button is to begin.
type claim struct {
	expires time.Time
	command func() (record.Command, error)
}

// claimButton has the next presses begin pieces of a consignment. A page repeats it while it shows that consignment.
func (s *Station) claimButton(ctx context.Context, order api.Order) (struct{}, error) {
	u, err := s.unit(order.Instrument)
	if err != nil {
		return struct{}{}, err
	}
	if order.Consignment == "" || len(order.Sample) > maxText {
		return struct{}{}, api.BadRequest("the button needs a consignment, and a sample's name may have at most %d bytes", maxText)
	}
	ctx = context.WithoutCancel(ctx)
	u.claim.Store(&claim{time.Now().Add(claimLife), func() (record.Command, error) {
		command := record.Command{Action: record.Scan, Sample: order.Sample}
		err := s.authorise(ctx, u, order, &command)
		return command, err
	}})
	return struct{}{}, nil
}

// fillPress makes a press that begins a sample into the scan that the button is claimed for, if it is.
func (u *unit) fillPress(command *record.Command) {
	claimed := u.claim.Load()
	if command == nil || command.Action != record.Press || u.state.Load().Open != nil || claimed == nil || time.Now().After(claimed.expires) {
		return
	}
	if scan, err := claimed.command(); err == nil {
		*command = scan
	} else {
		u.log.Warn("the button's sample is filed in no consignment", "problem", err)
	}
}
