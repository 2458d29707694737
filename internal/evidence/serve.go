package evidence

import (
	"io"
	"log/slog"
	"net/http"
	"regexp"
	"time"

	"spectrad/internal/api"
)

var unsafeInFileName = regexp.MustCompile(`[^\pL\pN_-]+`)

// Route adds the call that gives a consignment's evidence to the control API.
func (s Source) Route(mux *http.ServeMux, log *slog.Logger) {
	mux.HandleFunc("GET /api/consignment/evidence", func(w http.ResponseWriter, r *http.Request) {
		id := r.URL.Query().Get("id")
		var last uint64
		whole := api.SendFile(w, log, unsafeInFileName.ReplaceAllString(id, "_")+".evidence", func(out io.Writer) (err error) {
			last, err = s.write(r.Context(), out, id, time.Now())
			return err
		})
		if !whole {
			return
		}
		if err := exported(s.Store, id, last); err != nil {
			log.Warn("cannot note that the evidence was exported", "problem", err)
		}
	})
}
