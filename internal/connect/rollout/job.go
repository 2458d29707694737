package rollout

import (
	"context"
	"time"

	"spectrad/internal/panics"
	"spectrad/internal/record"
)

const (
	// A piece that gets no answer is tried again after firstPause, and then ever less often.
	firstPause   = 2 * time.Second
	longestPause = 30 * time.Second
	// After stalledAfter without progress a job yields to an older order, which a hub from a backup may give. After
	// abandonedAfter its memory is freed.
	stalledAfter   = time.Minute
	abandonedAfter = time.Hour
	// growAfter is how many pieces in a row must get through for their size to be doubled again, as after an outage.
	growAfter = 16
)

// job is an order in hand.
type job struct {
	Order
	id string
	// file is the recording, or as much of the model as has come. offset is how far the transfer is.
	file   []byte
	digest string
	offset int
	// awaitsInstrument is set while the model is there, but cannot be held to the instrument. blocking is the hub's last word.
	awaitsInstrument, blocking bool

	// piece is the present size. It grows no larger than proven, which has got through: a broker may hang up on more.
	piece, proven, streak int
	pause                 time.Duration
	sentAt, advancedAt    time.Time
}

func (j *job) isStalled() bool { return time.Since(j.advancedAt) > stalledAfter }

func (a *Agent) begin(ctx context.Context, id string, order Order, offset int) {
	a.job = &job{Order: order, id: id, piece: MaxPiece, pause: firstPause, advancedAt: time.Now()}
	switch {
	case order.Action == Recording && !a.options.Recordings:
		a.finish(record.Problemf(record.OrderNotAllowed, "the station sends no recordings: its mqtt.send_recordings allows that"))
	case order.Action == Recording:
		a.beginRecording(ctx, offset)
	case !a.options.Models:
		a.finish(record.Problemf(record.OrderNotAllowed, "the station takes no models: its mqtt.take_models allows that"))
	case order.Action == Back || a.options.Station.HasModel(order.Model):
		a.changeModel()
	default:
		a.transfer()
	}
}

func (a *Agent) beginRecording(ctx context.Context, offset int) {
	j := a.job
	file, err := panics.CatchValue(func() ([]byte, error) { return a.options.Station.Recording(ctx, j.Order) })
	if ctx.Err() != nil {
		a.job = nil
		return
	}
	if err != nil {
		a.finish(err)
		return
	}
	j.file = file
	j.digest = Digest(file)
	// At least one piece goes, by whose digest the hub sees whether what it has is of this file.
	j.offset = max(min(offset, len(file)-1), 0)
	a.transfer()
}

// transfer asks for the next piece of the model, or sends that of the recording.
func (a *Agent) transfer() {
	j := a.job
	j.sentAt = time.Now()
	transfer := &Transfer{ID: j.id, Offset: j.offset}
	if j.Action == Recording {
		transfer.Digest = j.digest
		transfer.Size = len(j.file)
		transfer.Data = j.file[j.offset:min(j.offset+j.piece, len(j.file))]
	} else {
		transfer.Want = j.piece
	}
	a.send(Report{Transfer: transfer})
}

// advance takes a hub's answer. A repeat gets none, or two hubs would double the messages with each piece.
func (a *Agent) advance(dispatch Dispatch) {
	j := a.job
	j.blocking = dispatch.Blocking
	switch {
	case j.awaitsInstrument:
	case j.Action == Recording:
		a.advanceRecording(dispatch.Offset)
	case dispatch.Offset == j.offset && len(dispatch.Data) > 0 && len(dispatch.Data) <= j.Size-j.offset:
		a.advanceModel(dispatch.Data)
	}
}

func (a *Agent) advanceRecording(offset int) {
	j := a.job
	switch {
	case offset == len(j.file):
		a.finish(nil)
	case offset > j.offset && offset < len(j.file):
		j.moveTo(offset)
		a.transfer()
	case offset >= 0 && offset < j.offset && j.pause > firstPause:
		// It is no late repeat, since a piece has gone unanswered: the hub has lost some.
		j.moveTo(offset)
		a.transfer()
	}
}

func (a *Agent) advanceModel(data []byte) {
	j := a.job
	j.file = append(j.file, data...)
	j.moveTo(len(j.file))
	switch {
	case j.offset < j.Size:
		a.transfer()
	case Digest(j.file) != j.Model:
		a.finish(record.Problemf(record.TransferDamaged, "what arrived is not the model that was signed for: give the order again"))
	default:
		a.changeModel()
	}
}

func (j *job) moveTo(offset int) {
	j.proven = max(j.proven, min(offset-j.offset, j.piece))
	j.offset = offset
	j.advancedAt = time.Now()
	j.pause = firstPause
	j.streak++
	if j.streak%growAfter == 0 {
		j.piece = min(2*j.piece, max(j.proven, j.piece))
	}
}

func (a *Agent) changeModel() {
	j := a.job
	j.awaitsInstrument = !a.options.Station.Ready(j.Order)
	if !j.awaitsInstrument || (j.blocking && time.Since(j.advancedAt) > instrumentTimeout) {
		a.finish(panics.Catch(func() error { return a.options.Station.ChangeModel(j.Order, j.file) }))
	}
}

// resume goes on with a job that waits. A broker does not say that a piece was too large, so each new attempt is with half.
func (a *Agent) resume() {
	j := a.job
	switch {
	case j.awaitsInstrument:
		a.changeModel()
	case time.Since(j.advancedAt) > abandonedAfter:
		a.job = nil
	case time.Since(j.sentAt) >= j.pause:
		j.pause = min(2*j.pause, longestPause)
		j.piece = max(j.piece/2, MinPiece)
		j.streak = 0
		a.transfer()
	}
}
