package commission

import (
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"spectrad/drivers/capture"
	"spectrad/drivers/link"
	"spectrad/internal/record"
)

// checkCaptured is check, with the instrument's traffic and findings added to a capture.
func (p *probe) checkCaptured(ctx context.Context, budget int64, into *capture.Capture, room int) {
	captured, err := p.rig.Hookup.Captured()
	if p.failed("capture", err) {
		return
	}
	captured.Name = p.subject
	into.Instruments = append(into.Instruments, captured)
	report := p.report
	p.report = func(finding Finding) {
		captured.Findings = append(captured.Findings, fmt.Sprintf("%s, ok %t: %s", finding.Check, finding.OK, finding.Text))
		report(finding)
	}
	p.recorder = capture.NewRecorder(room)
	p.check(link.WithTap(ctx, p.recorder), budget)
	captured.Events, captured.Full = p.recorder.Events()
	p.found("capture", "%s", describeCapture(captured, p.config.Capabilities().WatchesFolder))
}

func (p *probe) noteStep(request record.Request, event record.Event) {
	if p.recorder != nil {
		p.recorder.Step(request, event)
	}
}

// describeCapture tells people what they are about to send.
func describeCapture(captured *capture.Instrument, watchesFolder bool) string {
	var size uint64
	var held, named []string
	for _, e := range captured.Events {
		size += uint64(len(e.Data))
		if e.Kind == capture.File && e.Data != nil {
			held = append(held, e.Name)
		} else if e.Kind == capture.File {
			named = append(named, e.Name)
		}
	}
	text := humanize.Bytes(size) + " recorded"
	if len(held) > 0 {
		text += ", with the files " + strings.Join(held, ", ")
	}
	if len(named) > 0 {
		text += "; only the names of " + strings.Join(named, ", ") + ", which are unreadable or too large"
	}
	if watchesFolder && len(held)+len(named) == 0 {
		text += "; save a spectrum or picture to the folder, and capture again"
	}
	if captured.Full {
		text += "; the rest found no room: for a camera, set a smaller Width and Height in features"
	}
	return text
}
