package station

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"time"

	"spectrad/acquire"
	"spectrad/pipeline"
	"spectrad/store/session"
)

const (
	// syncEvery bounds how often the disk is made to catch up with the frames.
	syncEvery = 2 * time.Second
	// recordRetry is the pause before a recording that failed is begun again.
	recordRetry = 10 * time.Second
)

// recorder writes one instrument's session files. If that fails, measuring goes
// on without, since a result matters more than its frames.
type recorder struct {
	folder *session.Folder
	header session.Header
	log    *slog.Logger
	// writing times whatever may wait for the disk.
	writing func() (end func())

	file *session.File
	// model is the one that the file says is in use.
	model            *pipeline.Model
	syncedAt, failed time.Time
	trouble          trouble
}

// roll begins a file from the scheduler's state, if there is none or the last is full.
func (r *recorder) roll(state acquire.State, model *pipeline.Model, lastSeq uint64) {
	if r.file != nil && r.file.Full() {
		r.close()
	}
	if r.file != nil || time.Since(r.failed) < recordRetry {
		return
	}
	defer r.writing()()
	header := r.header
	header.Started, header.After, header.Images = time.Now().UTC(), lastSeq, state.Images()
	var err error
	if header.Checkpoint, err = json.Marshal(state); err == nil {
		r.file, err = r.folder.Create(header, model.Bytes())
		r.model = model
	}
	if r.check(err) {
		r.trouble.set("")
	}
}

// judgedBy notes a change of model. That is on the disk before the first result that it bears
// on, or a crash could leave those frames to be replayed with the earlier model.
func (r *recorder) judgedBy(model *pipeline.Model) {
	if model != r.model {
		r.model = model
		r.write(session.Item{Model: model.Bytes()})
		r.sync()
	}
}

func (r *recorder) write(item session.Item) {
	if r.file != nil {
		defer r.writing()()
		r.file.Write(item)
	}
}

// flush hands the frames to the system, where they outlive a crash of this process.
func (r *recorder) flush() {
	if r.file != nil {
		defer r.writing()()
		r.check(r.file.Flush())
	}
}

// rest is called when nobody waits for the instrument, and so can wait for the disk.
func (r *recorder) rest() {
	if r.flush(); time.Since(r.syncedAt) > syncEvery {
		r.sync()
	}
}

// sync puts the frames on the disk, where they outlive a power cut.
func (r *recorder) sync() {
	if r.file != nil {
		defer r.writing()()
		r.syncedAt = time.Now()
		r.check(r.file.Sync())
	}
}

func (r *recorder) close() {
	if file := r.file; file != nil {
		defer r.writing()()
		r.file = nil
		r.check(file.Close())
	}
}

// check gives up the file on an error.
func (r *recorder) check(err error) bool {
	if err == nil {
		return true
	}
	if r.trouble.get() == "" {
		r.log.Error("frames are not being recorded", "problem", err)
	}
	r.failed = time.Now()
	r.trouble.set(fmt.Sprintf("frames are not being recorded: %v", err))
	r.close()
	return false
}
