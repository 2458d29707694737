package simulators

import (
	"io"
	"time"
)

// Send writes a reply to a byte stream. Under the fault Split it goes in
// pieces, beginning with single bytes, with a pause for each to arrive alone.
func (v *View) Send(w io.Writer, reply []byte) error {
	if v.Has(Split) {
		for sent, size := 0, 1; size < len(reply); sent, size = sent+1, max(1, sent*sent*sent) {
			if _, err := w.Write(reply[:size]); err != nil {
				return err
			}
			reply = reply[size:]
			time.Sleep(50 * time.Microsecond)
		}
	}
	_, err := w.Write(reply)
	return err
}
