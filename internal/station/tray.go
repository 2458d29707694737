package station

import (
	"bytes"
	"image/png"
	"net/http"
	"sync"

	"spectrad/acquire"
	"spectrad/internal/api"
	"spectrad/internal/record"
	"spectrad/pipeline"
)

// keptSamples is the size of the largest cube that is kept until somebody asks
// for its picture. A larger one is drawn at once, so that two are never in memory.
const keptSamples = 32 << 20

// trayPicture gives the latest tray as a PNG.
type trayPicture func() ([]byte, error)

// judge answers a measurement. For an imager's good scan it also returns all that was found in it.
func (u *unit) judge(model *pipeline.Model, measured *acquire.Measured) (record.Answer, *pipeline.JudgedTray) {
	if measured.Image == nil {
		return model.Judge(measured.Measurement), nil
	}
	answer, tray := model.JudgeImage(measured.Measurement)
	if tray == nil {
		return answer, nil
	}
	picture := trayPicture(sync.OnceValues(func() ([]byte, error) {
		drawn, err := tray.Picture()
		var file bytes.Buffer
		if err == nil {
			err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, drawn)
		}
		return file.Bytes(), err
	}))
	if cube := measured.Image.Cube; cube.Rows*cube.Cols*len(cube.Bands) > keptSamples {
		_, _ = picture() // whoever asks gets the error
	}
	u.tray.Store(&picture)
	return answer, tray
}

func (s *Station) serveTray(w http.ResponseWriter, r *http.Request) {
	u, err := s.unit(r.URL.Query().Get("instrument"))
	if err != nil {
		api.Respond(w, nil, err)
		return
	}
	picture := u.tray.Load()
	if picture == nil {
		api.Respond(w, nil, &api.Problem{Message: "the instrument has pictured no tray since the station started", Status: http.StatusNotFound})
		return
	}
	file, err := (*picture)()
	if err != nil {
		api.Respond(w, nil, err)
		return
	}
	w.Header().Set("Content-Type", "image/png")
	_, _ = w.Write(file) // it fails only if the caller has gone
}
