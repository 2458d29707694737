package main

import (
	"context"
	"fmt"
	"os"

	"spectrad/internal/archive"
	"spectrad/internal/replay"
	"spectrad/pipeline"
)

// openRecording opens a session file or a data folder.
func openRecording(ctx context.Context, path string) (replay.Recording, error) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return replay.File(path), err
	}
	recording, err := archive.Archive{Dir: path}.Recording(ctx)
	if err == nil && recording.Empty() {
		err = fmt.Errorf("%s has no session files: name a station's data folder, or one .session file", path)
	}
	return recording, err
}

// otherModelFlag puts a model in the place of the recorded ones.
type otherModelFlag struct {
	Model string `placeholder:"MODEL" help:"Judge with this model instead of the recorded one."`
}

func (f otherModelFlag) otherModel() (*pipeline.Model, error) {
	if f.Model == "" {
		return nil, nil
	}
	return pipeline.LoadFile(f.Model)
}
