package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/archive"
	"spectrad/internal/export"
	"spectrad/internal/formats/table"
	"spectrad/internal/labels"
	"spectrad/internal/record"
	"spectrad/internal/replay"
	"spectrad/store/session"
)

type exportCommand struct {
	What        string `arg:"" enum:"results,spectra,kernels,training,session" help:"results, spectra, kernels (of an imager's trays, for train), training (labelled spectra, for train) or session (a replayable excerpt)."`
	Output      string `required:"" placeholder:"FILE" help:"The file to write: .csv or .xlsx, or .session for an excerpt."`
	configFlag  `embed:""`
	From        uint64 `placeholder:"SEQ" help:"The first result."`
	To          uint64 `placeholder:"SEQ" help:"The last result."`
	periodFlags `embed:""`
	Instrument  string          `placeholder:"NAME" help:"Only this instrument's."`
	Sample      string          `placeholder:"ID" help:"Only this sample's."`
	Status      []record.Status `enum:"ok,ambiguous,unknown,bad_scan" placeholder:"STATUS" help:"Only these: ok, ambiguous, unknown, bad_scan."`
}

func (c *exportCommand) Run(ctx context.Context, std streams) error {
	filter, err := c.filter()
	if err != nil {
		return usageError{err}
	}
	extension := strings.ToLower(filepath.Ext(c.Output))
	format, isTable := map[string]table.Format{".csv": table.CSV, ".xlsx": table.XLSX}[extension]
	if isSession := c.What == "session"; (isSession && extension != session.Extension) || (!isSession && !isTable) {
		return usageError{errors.New("--output must end in .csv or .xlsx, or in .session for a session")}
	}
	folder, err := c.archive()
	if err != nil {
		return err
	}
	var count int
	err = replaceFile(c.Output, func(w io.Writer) (err error) {
		switch c.What {
		case "results":
			count, err = export.Results(w, format, filter.Results(folder.Results(ctx)))
		case "training":
			count, err = exportTraining(ctx, w, format, folder, filter)
		default:
			count, err = c.fromFrames(ctx, w, format, folder, filter, std)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("%s was not written: %w", c.Output, err)
	}
	fmt.Fprintf(std.log, "Results in %s: %d.\n", printable(c.Output), count)
	return nil
}

func (c *exportCommand) filter() (export.Filter, error) {
	since, until, err := c.period()
	filter := export.Filter{From: c.From, To: c.To, Since: since, Until: until, Instrument: c.Instrument, Sample: c.Sample, Statuses: c.Status}
	return filter, err
}

type periodFlags struct {
	Since string `placeholder:"TIME" help:"From this time on, as in 2027-01-12 or '2027-01-12 08:15'. Local unless it has a zone."`
	Until string `placeholder:"TIME" help:"Before this time, or up to the end of this day."`
}

func (f periodFlags) period() (since, until time.Time, err error) {
	since, _, sinceErr := parseTime("--since", f.Since)
	until, wholeDay, untilErr := parseTime("--until", f.Until)
	if wholeDay {
		until = until.AddDate(0, 0, 1)
	}
	return since, until, errors.Join(sinceErr, untilErr)
}

func parseTime(flag, text string) (at time.Time, wholeDay bool, err error) {
	if text == "" {
		return at, false, nil
	}
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04", "2006-01-02T15:04:05", time.RFC3339} {
		if at, err := time.ParseInLocation(layout, strings.Replace(strings.TrimSpace(text), " ", "T", 1), time.Local); err == nil {
			return at, layout == time.DateOnly, nil
		}
	}
	return at, false, fmt.Errorf("%s %q is not a time: write 2027-01-12, '2027-01-12 08:15' or 2027-01-12T08:15:00Z", flag, text)
}

// fromFrames writes spectra, kernels or an excerpt, and says which results it had to leave out.
func (c *exportCommand) fromFrames(
	ctx context.Context, w io.Writer, format table.Format, folder archive.Archive, filter export.Filter, std streams,
) (int, error) {
	selection, err := filter.Select(folder.Results(ctx))
	if err != nil {
		return 0, err
	}
	recording, err := folder.Recording(ctx)
	if err != nil {
		return 0, err
	}
	var held []uint64
	switch c.What {
	case "session":
		held, err = recording.Excerpt(ctx, w, selection)
	case "kernels":
		held, err = export.Kernels(ctx, w, format, recording, selection)
	default:
		held, err = export.Spectra(ctx, w, format, recording, selection)
	}
	if err != nil {
		return 0, err
	}
	var missing replay.Spans
	for _, seq := range selection.Seqs {
		if _, found := slices.BinarySearch(held, seq); !found {
			missing.Add(seq)
		}
	}
	if len(held) == 0 {
		return 0, fmt.Errorf("the recording has no usable frames for results %s: the oldest are deleted to make room", missing)
	}
	if len(missing) > 0 {
		fmt.Fprintf(std.log, "Left out, since the recording has no usable frames for them: %s.\n", missing)
	}
	return len(held), nil
}

func exportTraining(ctx context.Context, w io.Writer, format table.Format, folder archive.Archive, filter export.Filter) (int, error) {
	if len(filter.Statuses) > 0 {
		return 0, usageError{errors.New("--status would let the model choose its own training samples: leave it out")}
	}
	var samples []api.Labelled
	for sample, err := range folder.Labelled(ctx) {
		if err != nil {
			return 0, err
		}
		answer := record.Answer{Sample: sample.Sample}
		if filter.Picks(record.Result{Seq: sample.Seq, Time: sample.Time, Instrument: sample.Instrument, Answer: answer}) {
			samples = append(samples, sample)
		}
	}
	training, err := labels.Table(samples)
	if err != nil {
		return 0, err
	}
	return len(samples), table.WriteSamples(w, format, training)
}
