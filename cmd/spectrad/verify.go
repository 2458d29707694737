package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"spectrad/internal/evidence"
)

type verifyCommand struct {
	Path     string `arg:"" placeholder:"FILE" help:"An evidence file."`
	Key      string `placeholder:"FILE" help:"The station's public key, from a source that you trust."`
	jsonFlag `embed:""`
}

func (c *verifyCommand) Run(ctx context.Context, std streams) error {
	file, err := os.Open(c.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return c.verifyEvidence(ctx, io.NewSectionReader(file, 0, info.Size()), std)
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
