// Package export writes stored results, their spectra and their kernels as
// tables, and their frames as a session file.
package export

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"spectrad/internal/formats/table"
	"spectrad/internal/record"
	"spectrad/internal/replay"
	"spectrad/store/session"
)

var errNothing = record.Problemf(record.NoResultMatches, "no stored result matches")

var tableFormats = table.ByExtension

// Job is one export.
type Job struct {
	// What is results, spectra, kernels, training or session.
	What string
	// Extension is that of the file, in lower case.
	Extension string
	// MostReplayed, if set, bounds the results whose frames are played.
	MostReplayed int
}

// Check reports whether a file of that extension can hold it.
func (j Job) Check() error {
	_, isTable := tableFormats[j.Extension]
	switch {
	case j.What == "session" && j.Extension != session.Extension:
		return errors.New("a session's file must end in " + session.Extension)
	case j.What != "session" && !isTable:
		return errors.New("a table's file must end in " + table.Extensions)
	}
	return nil
}

// Write exports some stored results; WriteTraining is for labelled
// samples. It returns how many it wrote, and those that the recording has no usable frames for.
func (j Job) Write(
	ctx context.Context, w io.Writer, stored iter.Seq2[[]byte, error], recording replay.Recording,
) (count int, leftOut replay.Spans, err error) {
	if j.What == "results" {
		count, err = writeResults(w, tableFormats[j.Extension], stored)
		return count, nil, err
	}
	selection, err := j.selectAll(stored)
	if err != nil {
		return 0, nil, err
	}
	var held []uint64
	switch j.What {
	case "spectra":
		held, err = writeSpectra(ctx, w, tableFormats[j.Extension], recording, selection)
	case "kernels":
		held, err = writeKernels(ctx, w, tableFormats[j.Extension], recording, selection)
	case "session":
		held, err = recording.Excerpt(ctx, w, selection)
	default:
		err = fmt.Errorf("there is no export of %q", j.What)
	}
	if err != nil {
		return 0, nil, err
	}
	for _, seq := range selection.Seqs {
		if _, found := slices.BinarySearch(held, seq); !found {
			leftOut.Add(seq)
		}
	}
	if len(held) == 0 {
		return 0, leftOut, record.Problemf(record.FramesDeleted,
			"the recording has no usable frames for results %s: the oldest are deleted to make room", leftOut)
	}
	return len(held), leftOut, nil
}

func (j Job) selectAll(stored iter.Seq2[[]byte, error]) (selection replay.Selection, err error) {
	for result, err := range measurements(stored) {
		if err != nil {
			return selection, err
		}
		selection.Add(result)
		if j.MostReplayed > 0 && len(selection.Seqs) > j.MostReplayed {
			return selection, fmt.Errorf("spectra or frames are limited to %d results: narrow the search, or use `spectrad export`", j.MostReplayed)
		}
	}
	if len(selection.Seqs) == 0 {
		return selection, errNothing
	}
	return selection, nil
}

// measurements passes over the summaries of lots.
func measurements(stored iter.Seq2[[]byte, error]) iter.Seq2[record.Result, error] {
	return func(yield func(record.Result, error) bool) {
		for text, err := range stored {
			if err != nil {
				yield(record.Result{}, err)
				return
			}
			var result record.Result
			if err := json.Unmarshal(text, &result); err != nil {
				yield(record.Result{}, err)
				return
			}
			if result.Kind == "" && !yield(result, nil) {
				return
			}
		}
	}
}
