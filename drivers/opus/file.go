package opus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"spectrad/drivers"
	"spectrad/drivers/link"
	opusfile "spectrad/internal/formats/opus"
	"spectrad/internal/record"
)

const (
	// maxFile is a thousand times a usual spectrum.
	maxFile = 32 << 20
	// filePoll is how often a file is looked for that a share is slow to show.
	filePoll = 100 * time.Millisecond
)

// collect reads the file that a reply names.
func (o *OPUS) collect(ctx context.Context, answer reply, command string) (record.Frame, error) {
	path, name := answer.file()
	if name == "" {
		return record.Frame{}, answer.refusal(command)
	}
	// OPUS keeps each file open on its screen until it is unloaded. The spectrum is good even if that fails.
	if safePath.MatchString(path) {
		_, _ = o.ask(ctx, `UNLOAD_FILE "`+path+`"`, 0)
	}
	frame, err := o.read(ctx, name)
	// Tries are counted, and not timed, so that a capture plays back.
	for tries := o.options.Timeout / filePoll; err != nil && !errors.Is(err, link.ErrTimeout) && tries > 0; tries-- {
		if err := link.Pause(ctx, filePoll); err != nil {
			return record.Frame{}, err
		}
		frame, err = o.read(ctx, name)
	}
	if err != nil {
		return record.Frame{}, fmt.Errorf("%s was %w: OPUS saved %s, which cannot be read in %s: %w; check that opus.folder is that folder",
			command, drivers.ErrRefused, path, o.options.Folder, err)
	}
	return frame, nil
}

func (o *OPUS) read(ctx context.Context, name string) (record.Frame, error) {
	ctx, cancel := link.Within(ctx, o.options.Timeout)
	defer cancel()
	data, err := link.ReadFile(ctx, filepath.Join(o.options.Folder, name), maxFile)
	if err != nil {
		return record.Frame{}, err
	}
	if !opusfile.Is(data) {
		return record.Frame{}, errors.New("it is not an OPUS file")
	}
	if bytes.Equal(data, o.previous) {
		return record.Frame{}, errors.New("it still holds the previous measurement")
	}
	file, err := opusfile.Parse(data)
	if err != nil {
		return record.Frame{}, err
	}
	t := file.Tables[0]
	if err := t.Axis.Validate(); err != nil {
		return record.Frame{}, err
	}
	o.previous = data
	return record.Frame{
		Values: t.Rows[0].Y,
		File: &record.File{
			Name: name, Axis: t.Axis, Quantity: t.Quantity, Scans: t.Rows[0].Scans, Setup: file.Setup, Background: file.Background,
			Modified: time.Now().UTC(),
		},
	}, nil
}
