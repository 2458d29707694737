package main

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"io"

	"spectrad/internal/api"
	"spectrad/internal/evidence"
)

type consignmentEvidenceCommand struct {
	consignmentArg `embed:""`
	Output         string `placeholder:"FILE" required:"" help:"Where to write the evidence."`
}

func (c *consignmentEvidenceCommand) Run(ctx context.Context) error {
	return c.save(c.Output, func(client *api.Client) (io.ReadCloser, error) { return client.Evidence(ctx, c.ID) })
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
