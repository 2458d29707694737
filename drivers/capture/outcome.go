package capture

import (
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"spectrad/drivers/link"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// Fault is an error as it is recorded.
type Fault struct {
	Text string `json:"text"`
	// Cause names one of the errors that drivers branch on.
	Cause string `json:"cause,omitempty"`
}

var causes = map[string]error{
	"timeout": link.ErrTimeout, "silence": os.ErrDeadlineExceeded, "refused": syscall.ECONNREFUSED, "not-one-host": link.ErrNotOneHost,
	"unplugged": link.ErrUnplugged, "halted": link.ErrHalted, "overflow": link.ErrOverflow, "end": io.EOF,
}

func faultOf(err error) *Fault {
	if err == nil {
		return nil
	}
	for name, cause := range causes {
		if errors.Is(err, cause) {
			return &Fault{Text: err.Error(), Cause: name}
		}
	}
	return &Fault{Text: err.Error()}
}

func (f *Fault) Error() string { return f.Text }

func (f *Fault) Unwrap() error { return causes[f.Cause] }

func (e Event) err() error {
	if e.Error == nil {
		return nil
	}
	return e.Error
}

// outcomeOf sums up what a driver delivered, in figures that do not depend on our wording or on a processor's last digits.
func outcomeOf(value any) string {
	switch v := value.(type) {
	case *record.Link:
		return fmt.Sprintf("%s %s, axis %s", v.Device.Model, v.Device.Serial, moments(v.Device.Axis.X))
	case *record.Exposure:
		return fmt.Sprintf("%v %v", v.Time, v.Settings)
	case record.Frame:
		return fmt.Sprintf("%s, saturated %v, stale %t", moments(v.Values), v.Saturated, v.Stale)
	case *spectrum.Cube:
		return fmt.Sprintf("%d × %d pixels, axis %s", v.Cols, v.Rows, moments(v.Axis.X))
	}
	return "done"
}

// moments change with any value, and with their order.
func moments(values []float64) string {
	var sum, weighted float64
	for i, v := range values {
		sum += v
		weighted += float64(i) * v
	}
	return fmt.Sprintf("%d values, sum %.9g, moment %.9g", len(values), sum, weighted)
}

func stepOf(request record.Request, event record.Event) Event {
	step := Event{
		Kind: Step, Op: request.Op, Exposure: request.Exposure, Target: request.Target,
		Sample: request.Sample, Scans: request.Scans, Timeout: request.Timeout, Outcome: outcomeOf(nil),
	}
	switch {
	case event.Failure != nil:
		step.Outcome = "failed"
		step.Error = &Fault{Text: event.Failure.Text}
	case event.Link != nil:
		step.Outcome = outcomeOf(event.Link)
	case event.Exposure != nil:
		step.Outcome = outcomeOf(event.Exposure)
	case event.Frame != nil:
		step.Outcome = outcomeOf(*event.Frame)
	}
	return step
}
