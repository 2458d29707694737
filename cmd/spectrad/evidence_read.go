package main

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"spectrad/internal/datadir/export"
	"spectrad/internal/record"
	"spectrad/internal/replay"
	"spectrad/internal/spectrum"
	"spectrad/internal/workflow/evidence"
)

// keyFlag is for the commands that read an evidence file among others.
type keyFlag struct {
	Key string `placeholder:"FILE" help:"Check an evidence file's signature first, with the station's public key."`
}

// openEvidence says whether the signature was checked. It returns nil if the path is no evidence file.
// The file stays open until the command ends.
func (f keyFlag) openEvidence(path string, log io.Writer) (*evidence.File, error) {
	if !evidence.IsAt(path) && f.Key != "" {
		return nil, usageError{fmt.Errorf("--key is for an evidence file, and %s is none, or its beginning was changed", path)}
	}
	if !evidence.IsAt(path) {
		return nil, nil
	}
	var trusted ed25519.PublicKey
	if f.Key != "" {
		var err error
		trusted, err = evidence.TrustedKey(f.Key)
		if err != nil {
			return nil, err
		}
	}
	content, err := openSection(path)
	if err != nil {
		return nil, err
	}
	file, err := evidence.Read(content, trusted)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	fmt.Fprintf(log, "This is the evidence of %s, from station %s. ", printable(file.Subject()), printable(file.Station))
	if file.Checked {
		fmt.Fprintf(log, "The signature holds, with the key %s.\n", evidence.Fingerprint(trusted))
	} else {
		fmt.Fprintf(log, "The signature was not checked: give --key with the key %s.\n", printable(file.Signer))
	}
	return file, nil
}

func openSection(path string) (*io.SectionReader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return io.NewSectionReader(file, 0, info.Size()), nil
}

// errFramesMissing tells a file that was cut short from one that says what it lacks.
var errFramesMissing = errors.New("the evidence lacks frames that it claims to have: it is cut short or damaged")

// tablesOfEvidence gives its spectra or, of an imager's trays, their kernels.
func tablesOfEvidence(ctx context.Context, file *evidence.File, log io.Writer) ([]*spectrum.Table, error) {
	results := file.Results()
	if slices.ContainsFunc(results, func(r record.Result) bool { return r.Counts != nil }) {
		kernels, held, err := export.Kernels(file.Recording.PlayThese(ctx, replay.Options{}, results))
		if err != nil {
			return nil, err
		}
		if held != nil {
			fmt.Fprintf(log, "Results whose kernels are given: %d of %d.\n", len(held), len(results))
			return []*spectrum.Table{kernels}, nil
		}
	}
	tables, leftOut, err := file.Spectra(ctx)
	if err != nil {
		return nil, err
	}
	if len(leftOut) > 0 {
		fmt.Fprintf(log, "Left out, since the file has no usable frames for them: %s.\n", leftOut)
	}
	if tables == nil {
		return nil, errors.New("the evidence holds no spectrum")
	}
	return tables, nil
}
