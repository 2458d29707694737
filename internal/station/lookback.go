package station

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"spectrad/internal/api"
	"spectrad/internal/datadir/export"
	"spectrad/internal/record"
	"spectrad/internal/replay"
	"spectrad/internal/workflow/consignment"
	"spectrad/pipeline"
	"spectrad/store/session"
)

const (
	// maxFound is the most results on a page of a search.
	maxFound = 200
	// maxSessionsListed is four times what the default size of the sessions' folder holds.
	maxSessionsListed = 500
	// maxReplayed bounds an export that the station must replay frames to make.
	maxReplayed = 2000
)

// routeLookBack serves searches, exports, explanations and sessions.
func (s *Station) routeLookBack(mux *api.Mux) {
	api.Routes.Results.Handle(mux, s.results)
	api.Routes.Search.Handle(mux, s.search)
	api.Routes.Sessions.Handle(mux, s.listSessions)
	// These take much of a processor, and so go one at a time.
	turn := make(chan struct{}, 1)
	api.Routes.Session.Handle(mux, inTurn(turn, s.playSession))
	api.Routes.Explain.Handle(mux, inTurn(turn, s.explain))
	api.Routes.Export.Handle(mux, inTurn(turn, s.export))
}

// inTurn gives up its turn before the reply is sent, so that a slow browser keeps nobody waiting.
func inTurn[Query, Reply any](turn chan struct{}, answer handler[Query, Reply]) handler[Query, Reply] {
	return func(ctx context.Context, query Query) (reply Reply, err error) {
		select {
		case turn <- struct{}{}:
		case <-ctx.Done():
			return reply, ctx.Err()
		}
		defer func() { <-turn }()
		return answer(ctx, query)
	}
}

func (s *Station) results(ctx context.Context, query api.ResultQuery) iter.Seq2[api.StoredResult, error] {
	return func(yield func(api.StoredResult, error) bool) {
		for result, err := range s.store.Search(ctx, record.Filter(query)) {
			if !yield(result, err) {
				return
			}
		}
	}
}

func (s *Station) search(ctx context.Context, query api.ResultQuery) ([]api.StoredResult, error) {
	filter := record.Filter(query).InPresentStore()
	if filter.Last == 0 || filter.Last > maxFound {
		filter.Last = maxFound
	}
	found := []api.StoredResult{}
	for result, err := range s.store.Search(ctx, filter) {
		if err != nil {
			return nil, err
		}
		brief, err := withoutKernels(result)
		if err != nil {
			return nil, err
		}
		found = append(found, brief)
	}
	return found, nil
}

// withoutKernels leaves a tray's kernels out of its result, though not their counts.
func withoutKernels(result []byte) ([]byte, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(result, &fields); err != nil {
		return nil, err
	}
	delete(fields, "kernels")
	return json.Marshal(fields)
}

func (s *Station) listSessions(context.Context, api.None) ([]api.Session, error) {
	files, err := session.List(s.dataDir())
	if err != nil {
		return nil, err
	}
	latest := files[max(len(files)-maxSessionsListed, 0):]
	listed := []api.Session{}
	for _, file := range slices.Backward(latest) {
		info, err := os.Stat(file.Path)
		if err != nil {
			// It has been pruned meanwhile.
			continue
		}
		listed = append(listed, api.Session{Name: info.Name(), Instrument: file.Instrument, Bytes: file.Size, Modified: info.ModTime().UTC()})
	}
	return listed, nil
}

// recording gives the session file of a name, or without one all of them.
func (s *Station) recording(name string) (replay.Recording, error) {
	if name == "" {
		return replay.Folder(s.dataDir(), s.store.JSON)
	}
	files, err := session.List(s.dataDir())
	if err != nil {
		return replay.Recording{}, err
	}
	for _, file := range files {
		if filepath.Base(file.Path) == name {
			return replay.File(file.Path), nil
		}
	}
	return replay.Recording{}, record.Problemf(record.FramesDeleted, "there is no session %q: the oldest are deleted to make room", name)
}

// toReplay gives the recording that a query names, and the other model if it names one.
func (s *Station) toReplay(query api.SessionQuery) (recording replay.Recording, other *pipeline.Model, err error) {
	if query.Model != "" {
		other, err = s.modelStore().Find(query.Model)
		if err != nil {
			return replay.Recording{}, nil, err
		}
	}
	recording, err = s.recording(query.Session)
	return recording, other, err
}

func (s *Station) playSession(ctx context.Context, query api.SessionQuery) (replay.SideBySide, error) {
	if query.Session == "" {
		return replay.SideBySide{}, record.Problemf(record.Invalid, "name a session")
	}
	recording, other, err := s.toReplay(query)
	if err != nil {
		return replay.SideBySide{}, err
	}
	return recording.SideBySide(ctx, other)
}

func (s *Station) explain(ctx context.Context, query api.ExplainQuery) (api.Explained, error) {
	recording, other, err := s.toReplay(query.SessionQuery)
	if err != nil {
		return api.Explained{}, err
	}
	replayed, err := recording.Find(ctx, query.Seq, other)
	if err != nil {
		return api.Explained{}, err
	}
	// With nothing declared, the band to hold the spectrum against is that of the name it was given.
	sample := replayed.Measured.Measurement
	if sample.Declared == "" {
		sample.Declared = replayed.Result.Label
	}
	return api.Explained{Explanation: replayed.Explain(), Plot: consignment.PlotOf(sample, replayed.Model)}, nil
}

func (s *Station) export(ctx context.Context, query api.ExportQuery) (api.Download, error) {
	job := export.Job{What: query.What, Extension: "." + query.Format, MostReplayed: maxReplayed}
	if err := job.Check(); err != nil {
		return api.Download{}, record.ProblemOf(err, record.Invalid)
	}
	recording, err := s.recording("")
	if err != nil {
		return api.Download{}, err
	}
	results := s.store.Search(ctx, record.Filter(query.ResultQuery).InPresentStore())
	spooled, err := job.Spool(ctx, s.dataDir(), results, recording)
	if err != nil {
		return api.Download{}, err
	}
	header := http.Header{}
	header.Set("Content-Length", strconv.FormatInt(spooled.Bytes, 10))
	header.Set("Spectrad-Left-Out", fmt.Sprint(spooled.LeftOut.Count()))
	return api.Download{Header: header, Write: spooled.Drain}, nil
}
