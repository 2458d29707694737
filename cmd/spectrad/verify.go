package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"spectrad/internal/api/archive"
	"spectrad/internal/datadir"
	"spectrad/internal/workflow/evidence"
	"spectrad/store/session"
)

type verifyCommand struct {
	Path       string `arg:"" optional:"" help:"An evidence file, a session file or a data folder. Without it, the configured station's folder."`
	configFlag `embed:""`
	Key        string `placeholder:"FILE" help:"The station's public key, from a source that you trust."`
	jsonFlag   `embed:""`
}

func (c *verifyCommand) Run(ctx context.Context, std streams) (err error) {
	c.Path, err = c.orDataDir(c.Path)
	if err != nil {
		return err
	}
	file, err := os.Open(c.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if !info.IsDir() && filepath.Ext(c.Path) != session.Extension {
		return c.verifyEvidence(ctx, io.NewSectionReader(file, 0, info.Size()), std)
	}
	if c.Key != "" {
		return usageError{fmt.Errorf("--key is for an evidence file, and nothing in %s is signed", c.Path)}
	}
	var health archive.Health
	if info.IsDir() {
		health, err = archive.Archive{Dir: c.Path}.Verify(ctx, datadir.CheckInChild)
	} else {
		health, err = archive.VerifySession(ctx, c.Path)
	}
	if err != nil {
		return err
	}
	if err := printLine(std.out, health, c.JSON, describeHealth); err != nil {
		return err
	}
	return findingsError(health.Damage)
}

func describeHealth(health archive.Health) string {
	return fmt.Sprintf("Results checked: %d. Session files checked: %d. Damaged files: %d.",
		health.Results, health.Sessions, len(health.Damage))
}

// findingsError has a line for each finding, and is nil if there is none.
func findingsError(findings []string) error {
	var errs []error
	for _, finding := range findings {
		errs = append(errs, errors.New(printable(finding)))
	}
	return errors.Join(errs...)
}

func (c *verifyCommand) verifyEvidence(ctx context.Context, file *io.SectionReader, std streams) error {
	if c.Key == "" {
		return usageError{errors.New("--key is needed: the public key that `spectrad key` prints on the station, " +
			"obtained by another way than the evidence itself")}
	}
	trusted, err := evidence.TrustedKey(c.Key)
	if err != nil {
		return err
	}
	verified, err := evidence.Verify(ctx, file, trusted)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Path, err)
	}
	if err := c.printSubject(std, verified); err != nil {
		return err
	}
	out := std.forPeople(c.JSON)
	pieces := verified.Measurements
	fmt.Fprintf(out, "\nThe signature holds. Station %s made this evidence of the record as it stood at %s, with the key %s.\n",
		printable(verified.Station), verified.Made.Format(time.RFC3339), evidence.Fingerprint(trusted))
	hash, err := evidence.Hash(file)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Its SHA-256, to compare with the printed page's, is %s.\n", hash)
	fmt.Fprintf(out, "Answers recomputed from their frames and found the same: %d of %d.\n", verified.Confirmed, pieces)
	if verified.Recounted {
		fmt.Fprintln(out, "The frames give the lot the same counts, intervals and verdict.")
	}
	for _, note := range verified.Withdrawn {
		fmt.Fprintf(out, "Note on %s.\n", printable(note))
	}
	if lacking := len(verified.Lacks); lacking > 0 {
		fmt.Fprintf(out, "The file states that it is incomplete: it lacks the frames of %d of the %d.\n", lacking, pieces)
	}
	return findingsError(verified.Doubts)
}

func (c *verifyCommand) printSubject(std streams, verified *evidence.Verified) error {
	if verified.Lot != nil {
		return printLot(std, verified.Lot.Summary, c.JSON)
	}
	return printConsignment(std.out, verified.Consignment, c.JSON)
}
