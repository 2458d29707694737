package consignment

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"

	"spectrad/internal/api"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/pipeline"
	"spectrad/store"
)

// maxBands is the most classes that are drawn for a trade name which stands for several.
const maxBands = 3

func plotJournal(storeID string, seq uint64) string { return fmt.Sprintf("plot/%s/%d", storeID, seq) }

// File gives the lines that enter a result in its consignment. They are committed
// with it, and hold all that the report needs, since results and frames may be pruned.
func File(stored store.Entry, sample record.Measurement, model *pipeline.Model, with api.Apparatus) ([]store.Line, error) {
	result := new(record.Result)
	if err := json.Unmarshal(stored.JSON, result); err != nil {
		return nil, err
	}
	if model != nil {
		with.Note, with.Rates = model.Setup.Note, RatesOf(model)
	}
	entry, err := json.Marshal(api.Entry{
		Amendment: api.Amendment{Consignment: result.Consignment, Kind: api.Measured, By: result.Operator, Seq: result.Seq},
		Time:      result.Time, Result: result, Apparatus: &with,
	})
	if err != nil {
		return nil, err
	}
	plot, err := json.Marshal(PlotOf(sample, model))
	return []store.Line{{Journal: journal(result.Consignment), Text: entry}, {Journal: plotJournal(result.Store, result.Seq), Text: plot}}, err
}

// readPlot returns the plot of a piece, by its result's store and number.
func readPlot(s *store.Store, storeID string, seq uint64) (plot api.Plot, err error) {
	lines, err := s.Journal(plotJournal(storeID, seq), 1)
	if err != nil {
		return plot, err
	}
	if len(lines) == 0 {
		return plot, fmt.Errorf("result %d is no piece of a consignment", seq)
	}
	return plot, json.Unmarshal(lines[0], &plot)
}

// RatesOf returns nil for a model of a number.
func RatesOf(model *pipeline.Model) *api.ErrorRates {
	v := model.Validation
	if v.Classes == nil {
		return nil
	}
	rates := &api.ErrorRates{
		Classes: len(model.Classes), Specimens: model.Training.Specimens, Rows: v.Rows, Caveats: v.Caveats,
		NamedRight: v.Classes.NamedRight, NamedWrong: v.Classes.NamedWrong,
		MostWrong:     pipeline.Likely(v.Classes.NamedWrong, model.Training.Specimens).High,
		FalseMismatch: v.Classes.FalseMismatch, FalseMatch: v.Classes.FalseMatch,
	}
	if v.Strangers != nil {
		rates.StrangersNamed = &v.Strangers.Named
	}
	return rates
}

// PlotOf shows a sample as the model sees it, over the bands of what it was
// declared to be. A sample that the model cannot read is shown as it was measured.
func PlotOf(sample record.Measurement, model *pipeline.Model) api.Plot {
	shown, plot := sample.Spectrum, api.Plot{Spectrum: api.Spectrum{X: []float64{}, Y: []float64{}}}
	if model != nil && model.Axis.Len() > 0 && len(sample.Y) > 0 {
		if row, err := model.Row(sample); err == nil {
			shown = spectrum.Spectrum{Axis: model.Axis, Quantity: model.Quantity, Y: row[:model.Axis.Len()]}
			plot.Bands = bandsOf(model, sample.Declared)
		}
	}
	if s := api.SpectrumOf(shown); s != nil {
		plot.Spectrum = *s
		for i, y := range s.Y {
			plot.Y[i] = brief(y)
		}
	}
	return plot
}

func bandsOf(model *pipeline.Model, declared string) (bands []api.Band) {
	declared = spectrum.Fold(declared)
	isDeclared := func(name string) bool { return spectrum.Fold(name) == declared }
	for _, class := range model.Classes {
		if len(bands) == maxBands || (!isDeclared(class.Label) && !slices.ContainsFunc(class.Synonyms, isDeclared)) {
			continue
		}
		band := api.Band{Label: class.Label}
		for i, mean := range class.Band.Mean {
			reach := 2 * class.Band.Spread[i]
			band.Low, band.High = append(band.Low, brief(mean-reach)), append(band.High, brief(mean+reach))
		}
		bands = append(bands, band)
	}
	return bands
}

// brief keeps the five figures that a plot can show, which makes it a third of the size.
func brief(v float64) float64 {
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(v, 'e', 4, 64), 64)
	if err != nil {
		return math.Copysign(math.MaxFloat64, v)
	}
	return rounded
}
