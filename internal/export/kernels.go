package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"spectrad/internal/formats/table"
	"spectrad/internal/kerneltable"
	"spectrad/internal/replay"
)

// writeKernels writes the kernels of each selected tray, in a table that `train`
// reads. It returns the seqs that it holds. A tray whose scene was unchanged is
// held by the one before it: twice, its kernels would fall on both sides of a split.
func writeKernels(ctx context.Context, w io.Writer, format table.Format, from replay.Recording, only replay.Selection) ([]uint64, error) {
	var held []uint64
	var spectra bool
	var rows kerneltable.Builder
	for replayed, err := range from.Play(ctx, replay.Options{Only: only}) {
		if err != nil {
			return nil, err
		}
		r := replayed.Result
		if r.Counts == nil {
			spectra = spectra || (replayed.Measured != nil && replayed.Measured.Y != nil)
			continue
		}
		if !r.Unchanged || held == nil {
			_, tray := replayed.Model.JudgeImage(replayed.Measured.Measurement)
			image := kerneltable.Recorded(strings.TrimSpace(fmt.Sprint(r.Seq, " ", r.Sample)), r.Declared)
			if err := rows.Add(image, tray.Tray, tray.Entries); err != nil {
				return nil, err
			}
		}
		held = append(held, r.Seq)
	}
	if held == nil && spectra {
		return nil, errors.New("a spectrometer's samples have no kernels: use `export spectra`")
	}
	if held == nil {
		return nil, nil
	}
	return held, table.WriteSamples(w, format, &rows.Table)
}
