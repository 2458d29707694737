package station

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"time"

	"spectrad/internal/export"
	"spectrad/internal/formats/table"
	"spectrad/internal/record"
	"spectrad/internal/replay"
)

// maxFromFrames bounds an export of spectra or frames, which the station must replay to make.
const maxFromFrames = 2000

// exported is a finished export, in a file that has no name.
type exported struct {
	file *os.File
	// leftOut counts the results whose frames are gone.
	leftOut int
}

func serveExport(prepare question[exported]) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ready, err := prepare(r.Context(), r.URL.Query())
		if err != nil {
			respond(w, nil, err)
			return
		}
		defer ready.file.Close()
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Spectrad-Left-Out", strconv.Itoa(ready.leftOut))
		http.ServeContent(w, r, "", time.Time{}, ready.file)
	}
}

// export writes what a search finds: its results, its spectra, or a session that replays them.
func (s *Station) export(ctx context.Context, query url.Values) (ready exported, err error) {
	seqs, err := s.selectAll(ctx, query)
	if err != nil {
		return ready, err
	}
	if ready.file, err = os.CreateTemp(string(s.config.Station.DataDir), "export-"); err != nil {
		return ready, err
	}
	if err = os.Remove(ready.file.Name()); err == nil {
		ready.leftOut, err = s.writeExport(ctx, ready.file, query, seqs)
	}
	if err != nil {
		return exported{}, errors.Join(err, ready.file.Close())
	}
	return ready, nil
}

// selectAll gives the rising seqs of all that a search finds, or the one seq that it names.
func (s *Station) selectAll(ctx context.Context, parameters url.Values) (seqs []uint64, err error) {
	if seq, err := countIn(parameters, "seq"); err != nil || seq > 0 {
		return []uint64{seq}, err
	}
	query, err := queryIn(parameters)
	for err == nil {
		page, err := s.store.Search(ctx, query, maxFound)
		if err != nil {
			return nil, err
		}
		for _, entry := range page {
			seqs, query.Before = append(seqs, entry.Seq), entry.Seq
		}
		if len(page) < maxFound {
			break
		}
	}
	if slices.Reverse(seqs); err == nil && len(seqs) == 0 {
		err = export.ErrNothing
	}
	return seqs, err
}

func (s *Station) writeExport(ctx context.Context, w io.Writer, query url.Values, seqs []uint64) (leftOut int, err error) {
	what := query.Get("what")
	format, isTable := map[string]table.Format{"csv": table.CSV, "xlsx": table.XLSX}[query.Get("format")]
	if what != "session" && (!isTable || (what != "results" && what != "spectra")) {
		return 0, badRequest("an export is of results or spectra, as csv or xlsx, or is a session")
	}
	if what == "results" {
		_, err := export.Results(w, format, s.resultsAmong(ctx, seqs))
		return 0, err
	}
	if len(seqs) > maxFromFrames {
		return 0, fmt.Errorf("%d results are found, and the limit for spectra or frames is %d: narrow the search, or use `spectrad export`",
			len(seqs), maxFromFrames)
	}
	recording, err := replay.Folder(string(s.config.Station.DataDir), s.store.JSON)
	if err != nil {
		return 0, err
	}
	var held []uint64
	if only := (replay.Selection{Store: s.store.ID(), Seqs: seqs}); what == "session" {
		held, err = recording.Excerpt(ctx, w, only)
	} else {
		held, err = export.Spectra(ctx, w, format, recording, only)
	}
	if err == nil && len(held) == 0 {
		err = errors.New("the recording has no usable frames for these results: the oldest are deleted to make room")
	}
	return len(seqs) - len(held), err
}

// resultsAmong yields the measurements with some rising seqs.
func (s *Station) resultsAmong(ctx context.Context, seqs []uint64) iter.Seq2[record.Result, error] {
	return func(yield func(record.Result, error) bool) {
		for entry, err := range s.store.Results(seqs[0] - 1) {
			var result record.Result
			_, wanted := slices.BinarySearch(seqs, entry.Seq)
			if err = errors.Join(err, ctx.Err()); err == nil && wanted {
				err = json.Unmarshal(entry.JSON, &result)
			}
			if err != nil {
				yield(result, err)
				return
			}
			if (wanted && result.Kind == "" && !yield(result, nil)) || entry.Seq >= seqs[len(seqs)-1] {
				return
			}
		}
	}
}
