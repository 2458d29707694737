package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/models/linear"
	"spectrad/pipeline"
)

// A disturbance is a physical cause that changes a spectrum. It belongs to a range of the axis, never to a table.
type disturbance struct {
	code record.Code
	// shapes span its effects, as in pipeline.Disturbance. The first has the size 1, and the others are in proportion.
	shapes [][]float64
	// largest is the size up to which it may be corrected, and usual one that any day may bring.
	largest, usual float64
}

// optics is what the disturbances must know of some spectra.
type optics struct {
	axis spectrum.Axis
	// nm has the wavelengths, if they are known.
	nm []float64
	// base turns the spectra into what absorption adds to, where there is such a thing.
	base dataset.Base
	// perDepth is what an optical depth of 1 adds there. It is 0 for a quantity that does not follow Beer's law, or is unstated.
	perDepth float64
}

func opticsOf(d *dataset.Set) optics {
	o := optics{axis: d.Axis, base: dataset.Raw}
	if slices.Contains(d.Bases(), dataset.Log) {
		o.base = dataset.Log
	}
	nm, err := d.Axis.In(spectrum.Nanometre)
	if err != nil {
		return o
	}
	o.nm = nm.X
	switch {
	case d.Quantity == spectrum.Absorbance:
		o.perDepth = 1 / math.Ln10
	case o.base == dataset.Log && slices.Contains(fractionsOfLight, d.Quantity):
		o.perDepth = -1
	}
	return o
}

var fractionsOfLight = []spectrum.Quantity{
	spectrum.Reflectance, spectrum.ReflectancePercent, spectrum.Transmittance, spectrum.TransmittancePercent,
}

// disturbances lists those that can befall the spectra, the shift first. rows have been through the base.
func (o optics) disturbances(rows *dataset.Set) []disturbance {
	all := []disturbance{o.shift(linear.Means(rows.X)[:o.axis.Len()]), o.water(), o.steps()}
	return slices.DeleteFunc(all, func(d disturbance) bool { return d.shapes == nil })
}

// breaks are the first channels after the axis's gaps.
func (o optics) breaks() []int { return o.axis.Breaks(1) }

// shift is in channels.
func (o optics) shift(mean []float64) disturbance {
	const (
		// accuracy, in nm, is what field spectrometers state of their wavelengths. Where the unit is another, it is a quarter of a channel.
		accuracy = 1.0
		// largest is in channels or in nm, whichever is more. A third and a ninth of it fall between channels, where interpolation is worst.
		largest = 4.5
	)
	breaks := o.breaks()
	slope := make([]float64, len(mean))
	for j := range slope {
		from, to := spectrum.Segment(breaks, j, len(mean))
		slope[j] = pipeline.SlopeAt(mean[from:to], j-from)
	}
	d := disturbance{code: record.AxisShifted, shapes: [][]float64{slope}, largest: largest, usual: 0.25}
	if o.axis.Unit == spectrum.Nanometre {
		perNanometre := float64(len(mean)-1) / o.axis.Covered()
		d.largest = largest * max(1, perNanometre)
		d.usual = accuracy * perNanometre
	}
	return d
}

// waterBands are those of liquid water as Gaussians, with centre and width in nm. Light goes deeper where little is absorbed,
// so a band's depth goes roughly with the square root of its absorption coefficient. That at 2600 nm is the flank of the O-H stretch.
var waterBands = []struct{ centre, width, depth float64 }{
	{970, 30, 0.065}, {1195, 45, 0.1}, {1450, 50, 0.5}, {1790, 40, 0.25}, {1935, 55, 1}, {2600, 200, 1}, {2950, 150, 1.5}, {6100, 150, 0.7},
}

// water has the shape of all bands together, and then lets each vary. Temperature and binding move a band and change its
// width and skew, which are its Hermite functions; and scattering gives each band its own path.
func (o optics) water() disturbance {
	const (
		// reach is the number of widths beyond which a band is nothing.
		reach = 5
		// variation is that of one band's depth. Each further order varies half as much.
		variation = 0.4
	)
	d := disturbance{code: record.SampleDamp, largest: math.Abs(o.perDepth)}
	if o.perDepth == 0 {
		return d
	}
	whole := make([]float64, len(o.nm))
	var parts [][]float64
	for _, band := range waterBands {
		if !slices.ContainsFunc(o.nm, func(nm float64) bool { return math.Abs(nm-band.centre) < band.width }) {
			continue
		}
		orders := make([][]float64, hermiteOrders)
		for k := range orders {
			orders[k] = make([]float64, len(o.nm))
		}
		for j, nm := range o.nm {
			u := (nm - band.centre) / band.width
			if math.Abs(u) > reach {
				continue
			}
			depth := math.Copysign(band.depth*math.Exp(-u*u/2), o.perDepth)
			whole[j] += depth
			for k, polynomial := range hermite(u) {
				orders[k][j] = math.Ldexp(variation*depth*polynomial, -k)
			}
		}
		parts = append(parts, orders...)
	}
	if parts == nil {
		return d
	}
	d.shapes = append([][]float64{whole}, parts...)
	deepest := floats.Norm(whole, math.Inf(1))
	for _, shape := range d.shapes {
		floats.Scale(1/deepest, shape)
	}
	return d
}

const hermiteOrders = 4

func hermite(u float64) [hermiteOrders]float64 {
	return [...]float64{1, u, u*u - 1, u*u*u - 3*u}
}

// joins returns the last channel of each detector but the last. An interferometer has only one.
func (o optics) joins() (after []int) {
	// margin, in channels, must lie on both sides.
	const margin = 5
	if o.axis.Unit != spectrum.Nanometre || o.perDepth == 0 {
		return nil
	}
	// A FieldSpec's first detector ends at 1000 nm, and its second at 1800 or 1830 nm.
	for _, join := range []float64{1000, 1800, 1830} {
		for j := margin; j < len(o.nm)-margin; j++ {
			if (o.nm[j] <= join) != (o.nm[j+1] <= join) && !slices.Contains(after, j) {
				after = append(after, j)
			}
		}
	}
	return after
}

// steps moves the channels on the outer side of each join, as a detector does until it is warm.
func (o optics) steps() disturbance {
	const (
		largest = 0.15
		usual   = 0.02
		// middle, in nm, lies on the middle detector, which is the steadiest.
		middle = 1400
	)
	d := disturbance{code: record.DetectorSteps, largest: largest * math.Abs(o.perDepth), usual: usual * math.Abs(o.perDepth)}
	for _, after := range o.joins() {
		join := (o.nm[after] + o.nm[after+1]) / 2
		shape := make([]float64, len(o.nm))
		for j, nm := range o.nm {
			if (nm < join) == (join < middle) {
				shape[j] = 1
			}
		}
		d.shapes = append(d.shapes, shape)
	}
	return d
}

// lampShapes are what a lamp's drift, or another distance to the sample, usually does: it changes the level, and tilts it.
func (o optics) lampShapes() [][]float64 {
	const (
		level = 0.05
		tilt  = 0.02
	)
	scale := o.perDepth
	if scale == 0 && o.base == dataset.Log {
		scale = 1
	}
	channels := o.axis.Len()
	return [][]float64{slices.Repeat([]float64{scale * level}, channels), floats.Span(make([]float64, channels), -scale*tilt, scale*tilt)}
}

// noiseAt is the standard deviation of a channel's noise in the field, as a fraction of the spectrum's level.
func (o optics) noiseAt(channel int) float64 {
	const (
		flat = 0.0005
		// A halogen lamp is weak at 350 nm, and detectors end at 2500 nm. The noise there dies away over edgeWidth.
		atEdge    = 0.04
		edgeWidth = 60
	)
	if o.axis.Unit != spectrum.Nanometre {
		return flat
	}
	nm := o.nm[channel]
	return flat + atEdge*math.Exp(-min(math.Abs(nm-350), math.Abs(nm-2500))/edgeWidth)
}
