package station

import (
	"mime"
	"net/http"
	"regexp"
	"time"

	"spectrad/internal/evidence"
)

var unsafeInFileName = regexp.MustCompile(`[^\pL\pN_-]+`)

func (s *Station) serveEvidence(w http.ResponseWriter, r *http.Request) {
	id := r.URL.Query().Get("id")
	source := evidence.Source{Station: s.config.Station.ID, Build: s.version, DataDir: string(s.config.Station.DataDir), Store: s.store}
	out := &download{ResponseWriter: w, name: unsafeInFileName.ReplaceAllString(id, "_") + ".evidence"}
	last, err := source.Write(r.Context(), out, id, time.Now())
	if !out.finish(err, s) {
		return
	}
	if err := evidence.Exported(s.store, id, last); err != nil {
		s.log.Warn("cannot note that the evidence was exported", "problem", err)
	}
}

// download is a reply that is a file. Until its first byte it can still become an error.
type download struct {
	http.ResponseWriter
	name  string
	begun bool
}

func (d *download) Write(p []byte) (int, error) {
	if !d.begun {
		d.begun = true
		d.Header().Set("Content-Type", "application/octet-stream")
		d.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": d.name}))
	}
	return d.ResponseWriter.Write(p)
}

// finish reports whether the whole file went out. After a late error it breaks
// the reply off, so that a part is never taken for the whole.
func (d *download) finish(err error, s *Station) bool {
	switch {
	case err == nil:
		return http.NewResponseController(d.ResponseWriter).Flush() == nil
	case d.begun:
		s.log.Error("a download was broken off", "file", d.name, "problem", err)
		panic(http.ErrAbortHandler)
	}
	respond(d.ResponseWriter, nil, err)
	return false
}
