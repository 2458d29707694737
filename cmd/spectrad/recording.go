package main

import (
	"context"
	"fmt"
	"os"

	"spectrad/internal/api/archive"
	"spectrad/internal/replay"
	"spectrad/pipeline"
)

// orDataDir gives a path, or for none the configured station's data folder.
func (f configFlag) orDataDir(path string) (string, error) {
	if path != "" {
		return path, nil
	}
	folder, err := f.archive()
	return folder.Dir, err
}

// recordingFlags say what to replay, and with which model.
type recordingFlags struct {
	Recording  string `arg:"" optional:"" help:"A session file or a data folder. Without it, the configured station's folder."`
	configFlag `embed:""`
	Model      string `placeholder:"MODEL" help:"Judge with this model (a file, an id or name@version) instead of the recorded one."`
}

// open gives no model unless one was named.
func (f recordingFlags) open(ctx context.Context) (replay.Recording, *pipeline.Model, error) {
	path, err := f.orDataDir(f.Recording)
	if err != nil {
		return replay.Recording{}, nil, err
	}
	var model *pipeline.Model
	if f.Model != "" {
		model, err = f.loadModel(f.Model, path)
		if err != nil {
			return replay.Recording{}, nil, err
		}
	}
	recording, err := openRecording(ctx, path)
	return recording, model, err
}

func openRecording(ctx context.Context, path string) (replay.Recording, error) {
	info, err := os.Stat(path)
	if err != nil {
		return replay.Recording{}, err
	}
	if !info.IsDir() {
		return replay.File(path), nil
	}
	recording, err := archive.Archive{Dir: path}.Recording(ctx)
	if err != nil {
		return replay.Recording{}, err
	}
	if recording.Empty() {
		return replay.Recording{}, fmt.Errorf("%s has no session files: name a station's data folder, or one .session file", path)
	}
	return recording, nil
}
