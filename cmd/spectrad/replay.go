package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"spectrad/internal/record"
	"spectrad/internal/replay"
)

// longestPause keeps a night or a jump of the clock from holding up a paced replay.
const longestPause = time.Minute

type replayCommand struct {
	recordingFlags     `embed:""`
	stationFilterFlags `embed:"" group:"Which results:"`
	JudgedBy           string  `placeholder:"MODEL" group:"Which results:" help:"Only those that this model judged: a file, an id or name@version."`
	Speed              float64 `placeholder:"N" help:"1 keeps the recorded pace, 10 is ten times as fast, and 0 does not wait."`
	jsonFlag           `embed:""`
	playoutFlags       `embed:"" group:"A test broker:"`
}

func (c *replayCommand) Run(ctx context.Context, std streams) error {
	if !(c.Speed >= 0) {
		return usageError{errors.New("--speed cannot be negative")}
	}
	c.takeFirstWord()
	filter, err := c.filterWith(c.configFlag, c.JudgedBy)
	if err != nil {
		return err
	}
	recording, err := c.open(ctx, std.log)
	if err != nil {
		return err
	}
	playout, err := c.playout(ctx)
	if err != nil {
		return err
	}
	if playout != nil {
		defer playout.Close()
	}
	var previous time.Time
	truth, err := c.truthFor(ctx, recording)
	if err != nil {
		return err
	}
	audit, err := recording.audit(ctx, filter, func(r *replay.Replayed, differences []replay.Difference) error {
		truth.note(r.Recorded)
		c.pause(ctx, previous, r.Recorded.Time)
		previous = r.Recorded.Time
		if playout != nil && r.Measured != nil {
			if err := playout.Send(ctx, r.Result); err != nil {
				return fmt.Errorf("publishing result %d: %w", r.Result.Seq, err)
			}
		}
		return c.show(r, differences, std)
	})
	if err != nil {
		return err
	}
	problem := c.conclude(audit, std)
	if c.Model == "" || audit.Replayed == 0 {
		return problem
	}
	return errors.Join(problem, truth.compare(ctx, std.forPeople(c.JSON), recording, c.Model))
}

// takeFirstWord lets words stand without a recording before them, as they do in `results`.
func (c *replayCommand) takeFirstWord() {
	_, err := os.Stat(c.Recording)
	looksLikeAPath := strings.ContainsAny(c.Recording, "./")
	if c.Recording == "" || err == nil || looksLikeAPath {
		return
	}
	if _, err := c.load(); err == nil {
		c.Words = append([]string{c.Recording}, c.Words...)
		c.Recording = ""
	}
}

// audit replays what a filter picks.
func (o opened) audit(ctx context.Context, filter record.Filter, show replay.Show) (replay.Audit, error) {
	options := replay.Options{Model: o.model}
	narrows := filter.Narrows() || filter.From > 0
	if !narrows && o.signed == nil {
		return o.Audit(ctx, options, show)
	}
	results, err := o.search(ctx, filter)
	if err != nil {
		return replay.Audit{}, err
	}
	if narrows && len(results) == 0 {
		return replay.Audit{}, errors.New("no results were found to replay")
	}
	audit, err := o.AuditThese(ctx, options, results, show)
	if o.signed != nil && audit.Pruned.Count() > uint64(len(o.signed.Lacks)) {
		audit.Troubles = append(audit.Troubles, errFramesMissing)
	}
	return audit, err
}

func (c *replayCommand) pause(ctx context.Context, previous, next time.Time) {
	if c.Speed == 0 || previous.IsZero() {
		return
	}
	// It is limited before it is converted, since a tiny speed would overflow a duration.
	pause := min(float64(next.Sub(previous))/c.Speed, float64(longestPause))
	select {
	case <-time.After(time.Duration(pause)):
	case <-ctx.Done():
	}
}

func (c *replayCommand) show(r *replay.Replayed, differences []replay.Difference, std streams) error {
	if len(differences) > 0 {
		fmt.Fprintf(std.forPeople(c.JSON), "%5d  %-12s %s\n", r.Recorded.Seq, printable(r.Recorded.Sample), describeDifferences(differences))
	}
	if r.Withdrawn() {
		fmt.Fprintf(std.forPeople(c.JSON), "%5d  %-12s %s\n", r.Recorded.Seq, printable(r.Recorded.Sample), replay.WithdrawnNote)
	}
	if c.JSON && r.Measured != nil {
		return printJSON(std.out, r.Result)
	}
	return nil
}

// listedDifferences keeps a tray's many from filling the screen.
const listedDifferences = 6

func describeDifferences(differences []replay.Difference) string {
	var texts []string
	for _, difference := range differences[:min(len(differences), listedDifferences)] {
		texts = append(texts, difference.String())
	}
	if more := len(differences) - listedDifferences; more > 0 {
		texts = append(texts, fmt.Sprintf("and %d more", more))
	}
	return printable(strings.Join(texts, "; "))
}

func (c *replayCommand) conclude(audit replay.Audit, std streams) error {
	out := std.forPeople(c.JSON)
	switch {
	case audit.Replayed == 0 && len(audit.Troubles) > 0:
	case c.Model != "":
		fmt.Fprintf(out, "Results replayed: %d. Answers that the other model changes: %d.\n", audit.Replayed, audit.Changed)
	default:
		fmt.Fprintf(out, "Results replayed: %d. Agreeing with the recording: %d.\n", audit.Replayed, audit.Replayed-audit.Changed)
	}
	if audit.Withdrawn > 0 {
		fmt.Fprintf(out, "Mismatches that today's rule leaves undecided: %d.\n", audit.Withdrawn)
	}
	if len(audit.Pruned) > 0 {
		fmt.Fprintf(out, "Results not checked, since their frames are gone: %d (%s).\n", audit.Pruned.Count(), audit.Pruned)
	}
	if c.Model == "" && audit.Changed > 0 {
		audit.Troubles = append(audit.Troubles, fmt.Errorf("%d of the results differ from the recording", audit.Changed))
	}
	return errors.Join(audit.Troubles...)
}
