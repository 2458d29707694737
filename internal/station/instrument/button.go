package instrument

import (
	"time"

	"spectrad/internal/record"
)

// claimLife is short, so that a page which is closed soon stops filing what the button measures.
const claimLife = 4 * time.Second

// buttonClaim says what a press of the instrument's own button is to begin.
type buttonClaim struct {
	expires time.Time
	scan    record.Command
}

// ClaimButton makes the presses of the next few seconds begin this scan.
func (in *Instrument) ClaimButton(scan record.Command) {
	in.buttonClaim.Store(&buttonClaim{expires: time.Now().Add(claimLife), scan: scan})
}

// fillPress makes a press that begins a sample into the scan that the button is claimed for, if it is.
func (in *Instrument) fillPress(command *record.Command) {
	claimed := in.buttonClaim.Load()
	if command.Action != record.Press || in.state.Load().Open != nil || claimed == nil || time.Now().After(claimed.expires) {
		return
	}
	scan := claimed.scan
	if scan.Further && in.asking(in.state.Load()) == nil {
		// The claim has outlasted the request, so the press begins the next piece.
		scan.Further = false
		scan.Sample = ""
	}
	if err := in.admitScan(&scan, nil); err != nil {
		in.log.Warn("the button's sample is filed in no consignment", "problem", err)
		return
	}
	*command = scan
}
