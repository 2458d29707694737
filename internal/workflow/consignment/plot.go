package consignment

import (
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/pipeline"
)

const (
	// maxBands is the most classes that are drawn for a trade name which stands for several.
	maxBands = 3
	// bandDeviations is a band's half-width in standard deviations, which holds about 95% of a class.
	bandDeviations = 2
)

// PlotOf shows a sample as the model sees it, over the bands of what it was
// declared to be. A sample that the model cannot read is shown as it was measured.
func PlotOf(sample record.Measurement, model *pipeline.Model) Plot {
	shown := sample.Spectrum
	plot := Plot{Spectrum: record.Spectrum{X: []float64{}, Y: []float64{}}}
	if model != nil && model.Axis.Len() > 0 && len(sample.Y) > 0 {
		if row, err := model.Row(sample); err == nil {
			shown = spectrum.Spectrum{Axis: model.Axis, Quantity: model.Quantity, Y: row[:model.Axis.Len()]}
			plot.Bands = bandsOf(model, sample.Declared)
		}
	}
	if s := record.SpectrumOf(shown); s != nil {
		plot.Spectrum = *s
		for i, y := range s.Y {
			plot.Y[i] = brief(y)
		}
	}
	return plot
}

func bandsOf(model *pipeline.Model, declared string) (bands []Band) {
	classes := model.Names().Claim(declared).Classes
	for _, index := range classes[:min(len(classes), maxBands)] {
		class := model.Classes[index]
		band := Band{Label: class.Label}
		for i, mean := range class.Band.Mean {
			halfWidth := bandDeviations * class.Band.Spread[i]
			band.Low = append(band.Low, brief(mean-halfWidth))
			band.High = append(band.High, brief(mean+halfWidth))
		}
		bands = append(bands, band)
	}
	return bands
}

// brief keeps the figures that a plot can show, which makes it a third of the size.
func brief(v float64) float64 { return spectrum.Round(v, valueFigures) }
