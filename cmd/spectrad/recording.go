package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"

	"spectrad/internal/api/archive"
	"spectrad/internal/record"
	"spectrad/internal/replay"
	"spectrad/internal/workflow/evidence"
	"spectrad/pipeline"
	"spectrad/store"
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
	Recording  string `arg:"" optional:"" help:"A session file, an evidence file or a data folder. Without it, the configured station's folder."`
	configFlag `embed:""`
	Model      string `placeholder:"MODEL" help:"Judge with this model (a file, an id or name@version) instead of the recorded one."`
	keyFlag    `embed:""`
}

// opened is what recordingFlags name.
type opened struct {
	replay.Recording
	// model is nil unless one was named.
	model *pipeline.Model
	// folder is set for a data folder, and signed for an evidence file.
	folder *archive.Archive
	signed *evidence.File
}

func (f recordingFlags) open(ctx context.Context, log io.Writer) (o opened, err error) {
	path, err := f.orDataDir(f.Recording)
	if err != nil {
		return o, err
	}
	if f.Model != "" {
		o.model, err = f.loadModel(f.Model, path)
		if err != nil {
			return o, err
		}
	}
	info, err := os.Stat(path)
	if err != nil {
		return o, err
	}
	o.signed, err = f.openEvidence(path, log)
	switch {
	case err != nil:
		return o, err
	case o.signed != nil:
		o.Recording = o.signed.Recording
		return o, nil
	case !info.IsDir():
		o.Recording = replay.File(path)
		return o, nil
	}
	o.folder = &archive.Archive{Dir: path}
	o.Recording, err = o.folder.Recording(ctx)
	if err == nil && o.Empty() {
		return o, fmt.Errorf("%s has no session files: name a station's data folder, or one .session file", path)
	}
	return o, err
}

// find replays one result.
func (o opened) find(ctx context.Context, seq uint64) (*replay.Replayed, error) {
	if o.signed == nil {
		return o.Find(ctx, seq, o.model)
	}
	results := slices.DeleteFunc(o.signed.Results(), func(r record.Result) bool { return r.Seq != seq })
	if len(results) == 0 {
		return nil, fmt.Errorf("result %d is not in this evidence: `spectrad replay --json` lists those that are", seq)
	}
	// After a rescue a number may stand twice. As on the station, it means the later.
	latest := results[len(results)-1:]
	for replayed, err := range o.PlayThese(ctx, replay.Options{Model: o.model}, latest) {
		if err != nil || replayed.Measured != nil {
			return replayed, err
		}
	}
	return nil, fmt.Errorf("the evidence has no frames that lead to result %d", seq)
}

// search gives the measurements that a filter picks, as `results` would.
func (o opened) search(ctx context.Context, filter record.Filter) (results []record.Result, err error) {
	switch {
	case o.folder != nil:
		return searchFolder(ctx, *o.folder, filter)
	case o.signed != nil:
		results = o.signed.Results()
	default:
		results, err = o.Results(ctx)
	}
	results = slices.DeleteFunc(results, func(r record.Result) bool { return !store.PicksResult(filter, r) })
	if count := uint64(len(results)); filter.Last > 0 && filter.Last < count {
		results = results[count-filter.Last:]
	}
	return results, err
}

func searchFolder(ctx context.Context, folder archive.Archive, filter record.Filter) (results []record.Result, err error) {
	for text, err := range folder.Results(ctx, filter) {
		if err != nil {
			return nil, fromStation(err)
		}
		var result record.Result
		if err := json.Unmarshal(text, &result); err != nil {
			return nil, err
		}
		if result.Kind == "" {
			results = append(results, result)
		}
	}
	return results, nil
}
