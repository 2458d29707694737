package main

import (
	"context"
	"crypto/ed25519"
	"fmt"

	"spectrad/internal/evidence"
)

type consignmentEvidenceCommand struct {
	consignmentArg `embed:""`
	Output         string `placeholder:"FILE" required:"" help:"Where to write the evidence."`
}

func (c *consignmentEvidenceCommand) Run(ctx context.Context) error {
	client, err := c.client()
	if err != nil {
		return err
	}
	stream, err := client.Evidence(ctx, c.ID)
	if err != nil {
		return err
	}
	return saveStream(c.Output, stream)
}

type keyCommand struct {
	configFlag `embed:""`
}

func (c *keyCommand) Run(std streams) error {
	folder, err := c.archive()
	if err != nil {
		return err
	}
	private, err := evidence.StationKey(folder.Dir)
	if err != nil {
		return err
	}
	public := private.Public().(ed25519.PublicKey)
	text, err := evidence.PublicPEM(public)
	if err != nil {
		return err
	}
	fmt.Fprintln(std.log, "Its fingerprint is", evidence.Fingerprint(public))
	_, err = std.out.Write(text)
	return err
}
