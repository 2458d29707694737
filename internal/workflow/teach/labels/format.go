package labels

import (
	"cmp"
	"time"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// SpecimenColumn names the value that ties the samples of one specimen together.
const SpecimenColumn = spectrum.SpecimenColumn

// Labelling attaches laboratory values to a result's sample. An empty value removes one.
type Labelling struct {
	Seq    uint64            `json:"seq"`
	Values map[string]string `json:"values"`
	// New accepts a name that is so like one in use that it would be queried.
	New bool `json:"new,omitempty"`
}

// Estimates are what a model said of a sample's values, by column.
type Estimates map[string]Estimated

// Estimated is one value as it was measured, before any change of moisture basis.
type Estimated struct {
	Status record.Status `json:"status"`
	record.Estimate
	Unit string `json:"unit,omitempty"`
}

// Labelled is a sample with its laboratory values and its spectrum.
type Labelled struct {
	Seq        uint64            `json:"seq"`
	Time       time.Time         `json:"time"`
	Instrument string            `json:"instrument"`
	Sample     string            `json:"sample"`
	Values     map[string]string `json:"values"`
	// Product, Model and Estimates are the result's, to compare with the values. Nothing is trained on them.
	Product   string    `json:"product,omitempty"`
	Model     string    `json:"model,omitempty"`
	Estimates Estimates `json:"estimates,omitempty"`
	Operator  string    `json:"operator,omitempty"`
	// Source names the library that the sample was imported from. It then has no Seq, and Time is that of the import.
	Source string `json:"source,omitempty"`
	// Labelled is when a value was last changed.
	Labelled time.Time        `json:"labelled"`
	Spectrum *record.Spectrum `json:"spectrum,omitempty"`
	// Setup is what the sample's files state of their instrument.
	Setup spectrum.Setup `json:"setup,omitzero"`
}

// Specimen names the sample's specimen. A sample without one, or a voucher, is its own,
// by name, so that repeated scans of it stay on one side of a split.
func (l Labelled) Specimen() string {
	return cmp.Or(l.Values[SpecimenColumn], l.Values[spectrum.VoucherColumn], l.Sample)
}

// Unlabelled is a result's sample, with no values and no spectrum yet.
func Unlabelled(result record.Result) Labelled {
	sample := Labelled{
		Seq: result.Seq, Time: result.Time, Instrument: result.Instrument, Sample: result.Sample, Values: map[string]string{},
		Product: result.Product, Model: result.Model, Estimates: Estimates{}, Operator: result.Operator,
	}
	for column, value := range result.Values {
		if estimate := value.AsMeasured(); estimate != nil {
			sample.Estimates[column] = Estimated{Status: value.Status, Estimate: *estimate, Unit: value.Unit}
		}
	}
	return sample
}

func newLabelled(result record.Result) *Labelled { return new(Unlabelled(result)) }
