package main

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"io"
	"os"

	"spectrad/internal/api"
	"spectrad/internal/api/archive"
	"spectrad/internal/datadir/outfile"
	"spectrad/internal/workflow/evidence"
)

type evidenceFlags struct {
	Output      string `placeholder:"FILE" required:"" help:"Where to write the evidence."`
	Incomplete  bool   `help:"Where frames are gone for good, write a file that states which it lacks."`
	dataDirFlag `embed:""`
}

func (f evidenceFlags) saveEvidence(station configFlag, write func(archive.Papers, io.Writer) error) error {
	if f.Incomplete {
		if _, err := os.Stat(f.Output); err == nil && !outfile.IsStream(f.Output) {
			return usageError{fmt.Errorf("%s exists, and may have frames that the station has no longer: name a new file", f.Output)}
		}
	}
	return f.savePaper(station, outfile.File{Path: f.Output, Kind: outfile.Evidence}, write)
}

type consignmentEvidenceCommand struct {
	consignmentArg `embed:""`
	evidenceFlags  `embed:""`
}

// Run tells the station once the file is on the disk. Until then the station keeps the frames.
func (c *consignmentEvidenceCommand) Run(ctx context.Context, std streams) error {
	received := new(evidence.SignatureWriter)
	var client *api.Client
	err := c.saveEvidence(c.configFlag, func(papers archive.Papers, w io.Writer) error {
		served, err := papers.Evidence(ctx, io.MultiWriter(w, received), api.EvidenceQuery{ID: c.ID, Incomplete: c.Incomplete})
		if served {
			client = api.NewClient(papers.Dir)
		}
		return err
	})
	if err != nil {
		return err
	}
	if client == nil {
		fmt.Fprintln(std.log, "No station runs on the data folder, so that is left as it was, and keeps the frames.")
		return nil
	}
	if outfile.IsStream(c.Output) {
		fmt.Fprintln(std.log, "The station keeps the frames until the evidence is saved to a file: nothing shows that a stream was kept.")
		return nil
	}
	if _, err := api.Routes.ConfirmEvidence.Call(ctx, client, api.SavedEvidence{Signature: received.Signature}); err != nil {
		fmt.Fprintf(std.log, "%s is written, but the station could not be told, and keeps the frames: %v\n", c.Output, err)
	}
	return nil
}

type keyCommand struct {
	configFlag  `embed:""`
	dataDirFlag `embed:""`
}

func (c *keyCommand) Run(std streams) error {
	folder, err := c.papers(c.configFlag)
	if err != nil {
		return err
	}
	private, err := evidence.StationKey(folder.Dir)
	if err != nil {
		return err
	}
	return printPublicKey(std, private.Public().(ed25519.PublicKey))
}

func printPublicKey(std streams, public ed25519.PublicKey) error {
	text, err := evidence.PublicPEM(public)
	if err != nil {
		return err
	}
	fmt.Fprintln(std.log, "Its fingerprint is", evidence.Fingerprint(public))
	_, err = std.out.Write(text)
	return err
}
