package station

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/consignment"
	"spectrad/internal/record"
	"spectrad/internal/replay"
	"spectrad/pipeline"
	"spectrad/store/session"
)

// maxSessionsListed is four times what the default size of the sessions' folder holds.
const maxSessionsListed = 500

func (s *Station) routeLookingBack(mux *http.ServeMux) {
	// These take much of a processor, and so go one at a time.
	turn := make(chan struct{}, 1)
	mux.Handle("GET /api/search", lookUp(s.search))
	mux.Handle("GET /api/sessions", lookUp(s.listSessions))
	mux.Handle("GET /api/session", lookUp(inTurn(turn, s.playSession)))
	mux.Handle("GET /api/explain", lookUp(inTurn(turn, s.explain)))
	mux.Handle("GET /api/export", serveExport(inTurn(turn, s.export)))
}

// inTurn gives up its turn before the reply is sent, so that a slow browser keeps nobody waiting.
func inTurn[Reply any](turn chan struct{}, do question[Reply]) question[Reply] {
	return func(ctx context.Context, query url.Values) (reply Reply, err error) {
		select {
		case turn <- struct{}{}:
		case <-ctx.Done():
			return reply, ctx.Err()
		}
		defer func() { <-turn }()
		return do(ctx, query)
	}
}

type listedSession struct {
	Name       string    `json:"name"`
	Instrument string    `json:"instrument"`
	Bytes      int64     `json:"bytes"`
	Modified   time.Time `json:"modified"`
}

func (s *Station) listSessions(context.Context, url.Values) ([]listedSession, error) {
	files, err := session.List(string(s.config.Station.DataDir))
	listed := []listedSession{}
	for _, file := range slices.Backward(files[max(len(files)-maxSessionsListed, 0):]) {
		if info, err := os.Stat(file.Path); err == nil {
			listed = append(listed, listedSession{info.Name(), file.Instrument, file.Size, info.ModTime().UTC()})
		}
	}
	return listed, err
}

// recordingIn gives the session file that a query names, or else all of them, and the other model if it names one.
func (s *Station) recordingIn(query url.Values) (recording replay.Recording, other *pipeline.Model, err error) {
	if id := query.Get("model"); id != "" {
		if other, err = s.trainer.Shelf.Load(id); err != nil {
			return recording, nil, err
		}
	}
	dataDir, name := string(s.config.Station.DataDir), query.Get("session")
	if name == "" {
		recording, err = replay.Folder(dataDir, s.store.JSON)
		return recording, other, err
	}
	files, err := session.List(dataDir)
	for _, file := range files {
		if filepath.Base(file.Path) == name {
			return replay.File(file.Path), other, nil
		}
	}
	return recording, nil, errors.Join(fmt.Errorf("there is no session %q: the oldest are deleted to make room", name), err)
}

// playedSession is each result of a session beside what its frames give now.
type playedSession struct {
	Steps []playedStep `json:"steps"`
	// Problem is why the file could not be played to its end.
	Problem string `json:"problem,omitempty"`
}

type playedStep struct {
	Recorded record.Result `json:"recorded"`
	Now      record.Answer `json:"now"`
	Changed  bool          `json:"changed"`
}

func (s *Station) playSession(ctx context.Context, query url.Values) (playedSession, error) {
	played := playedSession{Steps: []playedStep{}}
	if query.Get("session") == "" {
		return played, badRequest("name a session")
	}
	recording, other, err := s.recordingIn(query)
	if err != nil {
		return played, err
	}
	audit, err := recording.Audit(ctx, replay.Options{Model: other}, func(r *replay.Replayed, differences []replay.Difference) error {
		r.Recorded.Kernels, r.Result.Kernels = nil, nil
		played.Steps = append(played.Steps, playedStep{r.Recorded, r.Result.Answer, len(differences) > 0})
		return nil
	})
	if trouble := errors.Join(audit.Troubles...); trouble != nil {
		played.Problem = trouble.Error()
	}
	return played, err
}

type explained struct {
	replay.Explanation
	Plot api.Plot `json:"plot"`
}

func (s *Station) explain(ctx context.Context, query url.Values) (explained, error) {
	seq, err := countIn(query, "seq")
	if err != nil {
		return explained{}, err
	}
	recording, other, err := s.recordingIn(query)
	if err != nil {
		return explained{}, err
	}
	replayed, err := recording.Find(ctx, seq, other)
	if err != nil {
		return explained{}, err
	}
	// With nothing declared, the band to hold the spectrum against is that of the name it was given.
	sample := replayed.Measured.Measurement
	if sample.Declared == "" {
		sample.Declared = replayed.Result.Label
	}
	return explained{replayed.Explain(), consignment.PlotOf(sample, replayed.Model)}, nil
}
