package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"spectrad/internal/archive"
	"spectrad/internal/evidence"
)

type verifyCommand struct {
	Path       string `arg:"" optional:"" placeholder:"FILE|DATA_DIR" help:"An evidence file, or a data folder. Without it, the configured station's folder."`
	configFlag `embed:""`
	Key        string `placeholder:"FILE" help:"The station's public key, from a source that you trust."`
	jsonFlag   `embed:""`
}

func (c *verifyCommand) Run(ctx context.Context, std streams) error {
	if c.Path == "" {
		folder, err := c.archive()
		if err != nil {
			return err
		}
		c.Path = folder.Dir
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
	if info.IsDir() {
		return c.verifyFolder(ctx, std)
	}
	return c.verifyEvidence(ctx, io.NewSectionReader(file, 0, info.Size()), std)
}

func (c *verifyCommand) verifyFolder(ctx context.Context, std streams) error {
	health, err := archive.Archive{Dir: c.Path}.Verify(ctx, checkInChild)
	if err != nil {
		return err
	}
	if c.JSON {
		err = printJSON(std.out, health)
	} else {
		fmt.Fprintf(
			std.out,
			"Results checked: %d. Session files checked: %d. Damaged files: %d.\n",
			health.Results,
			health.Sessions,
			len(health.Damage),
		)
	}
	for _, damage := range health.Damage {
		err = errors.Join(err, errors.New(printable(damage)))
	}
	return err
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
	if err := printConsignment(std.out, verified.Consignment, c.JSON); err != nil {
		return err
	}
	out, pieces := std.out, len(verified.Consignment.Pieces)
	if c.JSON {
		out = std.log
	}
	fmt.Fprintf(out, "\nThe signature holds. Station %s made this evidence at %s, with the key %s.\n",
		printable(verified.Station), verified.Made.Format(time.RFC3339), evidence.Fingerprint(trusted))
	fmt.Fprintf(out, "Answers recomputed from their frames and found the same: %d of %d.\n", pieces-len(verified.Doubts), pieces)
	for _, doubt := range verified.Doubts {
		err = errors.Join(err, errors.New(printable(doubt)))
	}
	return err
}
