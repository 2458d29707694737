package pipeline

import (
	"math"
	"reflect"
	"slices"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// Product is all that judges one sample at a station: the models, and the terms under which their answer is given.
// Without terms it answers as its models do.
type Product struct {
	ProductTerms
	Models Panel
	// Recogniser, if there is one, is a classifier that tells the products apart.
	Recogniser *Model
	// Rival is the model of another product, which the sample may be instead.
	Rival *Model
}

// ProductTerms are a product apart from its models.
type ProductTerms struct {
	Name string `json:"name,omitempty"`
	// Label is the class by which a classifier knows the product.
	Label string `json:"label,omitempty"`
	// Recognised is set if the choice was left to the recogniser. If that found no product, there is no name and no model.
	Recognised bool   `json:"recognised,omitempty"`
	RivalName  string `json:"rival,omitempty"`
	// Moisture names the value that a change of basis goes by.
	Moisture string       `json:"moisture,omitempty"`
	Values   []ValueTerms `json:"values,omitempty"`
	// Moved lists the columns in which the control sample no longer reads as it did.
	Moved []string `json:"moved,omitempty"`
}

// Lead is the model whose id the answer bears, or nil.
func (p Product) Lead() *Model {
	if len(p.Models) == 0 {
		return p.Recogniser
	}
	return p.Models.Lead()
}

// With gives the product with another model in place of its own.
func (p Product) With(model *Model) Product {
	if p.Recognised && p.Name == "" {
		return Product{Models: PanelOf(model)}
	}
	p.Models = PanelOf(model)
	return p
}

// Same reports whether two products have the same terms and the very same models.
func (p Product) Same(other Product) bool {
	sameModels := slices.Equal(p.Models, other.Models) && p.Recogniser == other.Recogniser && p.Rival == other.Rival
	return sameModels && reflect.DeepEqual(p.ProductTerms, other.ProductTerms)
}

// Judge gives the models' answer, provided that the sample is this product, with each value on its basis and held to its limits.
func (p Product) Judge(sample record.Measurement) (record.Answer, *JudgedTray) {
	answer, tray := p.Models.Judge(sample)
	answer.Product = p.Name
	answer.Recognised = p.Recognised
	if sample.Image != nil {
		return answer, tray
	}
	if len(p.Models) == 0 && p.Recogniser != nil {
		answer.Model = p.Recogniser.ID()
		answer.ModelName = p.Recogniser.title.Name
		answer.ModelVersion = p.Recogniser.title.Version
	}
	if answer.Status == record.BadScan {
		return answer, nil
	}
	if status, doubt := p.identify(sample, answer); doubt != nil {
		answer = refused(answer, status, doubt)
	}
	p.withholdMoved(&answer)
	p.restate(&answer)
	p.holdToLimits(&answer)
	askForSpot(&answer)
	return answer, nil
}

// refused is an answer of which no part holds.
func refused(answer record.Answer, status record.Status, why *record.Problem) record.Answer {
	answer.Status = status
	answer.Reason, answer.Cause = why.Parts()
	answer.Genus = ""
	answer.Next = ""
	if answer.Verdict != "" {
		answer.Verdict = record.Undecided
	}
	for column := range answer.Values {
		withholdValue(&answer, column, status, why)
	}
	return withheld(answer)
}

// withholdValue takes one value from an answer, which is then not ok either.
func withholdValue(answer *record.Answer, column string, status record.Status, why *record.Problem) {
	v := answer.Values[column]
	v.Status = status
	v.Reason, v.Cause = why.Parts()
	v.Value = nil
	answer.Values[column] = v
	if answer.Status == record.OK {
		answer.Status = status
		answer.Reason, answer.Cause = why.Parts()
		*answer = withheld(*answer)
	}
}

func (p Product) withholdMoved(answer *record.Answer) {
	for _, column := range p.Moved {
		if answer.Values[column].Status != record.OK {
			continue
		}
		withholdValue(answer, column, record.Unknown, record.Problemf(record.ControlValueMoved,
			"the control sample no longer gives its registered %s: check the lamp, the cup and the white tile, "+
				"take a new white, and run `spectrad control measure`", column).With(record.Figures{"column": column}))
	}
}

// identify says why the sample cannot be taken for this product, or returns nil.
func (p Product) identify(sample record.Measurement, answer record.Answer) (record.Status, *record.Problem) {
	sample.Declared = ""
	// A model that was trained on several products tells them apart itself.
	if own := p.Models.Lead(); own.knows(p.Label) && answer.Status != record.BadScan {
		if status, doubt := p.recognise(own.Outputs().Lead(), sample); doubt != nil {
			return status, doubt
		}
	}
	if p.Recogniser != nil {
		return p.recognise(p.Recogniser, sample)
	}
	if p.Rival.FitsBetter(p.Models.Lead(), sample) {
		return record.Unknown, p.wrong(p.RivalName)
	}
	return record.OK, nil
}

func (p Product) recognise(classifier *Model, sample record.Measurement) (record.Status, *record.Problem) {
	seen, _ := classifier.JudgeWithTray(sample)
	switch {
	case seen.Status == record.OK && p.Name == "":
		return record.Unknown, record.Problemf(record.ProductNotRecognised,
			"it looks like %s, for which the instrument has no product; add one, or have it analysed another way", seen.Label).
			With(record.Figures{"label": seen.Label})
	case seen.Status == record.OK && !classifier.StandsFor(p.Label, seen.Label):
		return record.Unknown, p.wrong(seen.Label)
	case seen.Status == record.BadScan:
		return record.BadScan, &record.Problem{Cause: seen.Cause, Text: seen.Reason}
	case seen.Status == record.OK:
		return record.OK, nil
	case p.Name == "":
		return seen.Status, record.Problemf(record.ProductNotRecognised, "no product was recognised: %s", seen.Reason)
	case classifier.knows(p.Label):
		return seen.Status, record.Problemf(record.ProductNotRecognised, "it was not recognised as %s: %s", p.Name, seen.Reason).
			With(record.Figures{"product": p.Name})
	}
	return record.OK, nil
}

func (p Product) wrong(label string) *record.Problem {
	return record.Problemf(record.WrongProduct, "it looks like %s, and the product is %s; check the sample, or choose its product",
		label, p.Name).With(record.Figures{"product": p.Name, "label": label})
}

// knows reports whether a name stands for any of the model's classes.
func (m *Model) knows(name string) bool {
	return m != nil && name != "" && m.names.classes.Find(name) != nil
}

// StandsFor reports whether a name is that of the class with this label, or one of its synonyms.
func (m *Model) StandsFor(name, label string) bool {
	return slices.ContainsFunc(m.names.classes.Find(name), func(class int) bool { return spectrum.SameName(m.Classes[class].Label, label) })
}

// A sample is another product's if it is novel to its own calibration at the level atypical, and not even at the level typical to the
// other's. So however the products overlap, this test turns away at most about 1 in 100 of a product's own samples.
const (
	atypical = 0.01
	typical  = 0.05
)

// FitsBetter reports whether a sample is typical of this model's training set, and atypical of the other's. Either may be nil.
func (m *Model) FitsBetter(other *Model, sample record.Measurement) bool {
	return m != nil && other.FindsAtypical(sample) && m.heldOutAsNovel(sample) >= typical
}

// FindsAtypical reports whether hardly any of the model's own specimens were as novel as a sample.
func (m *Model) FindsAtypical(sample record.Measurement) bool {
	return m != nil && m.heldOutAsNovel(sample) < atypical
}

// heldOutAsNovel is the fraction of the held-out training rows that were at least as novel as a sample, as in conformal anomaly
// detection (Laxhammar and Falkman 2015). It is NaN if the model cannot read the sample, or lists no such rows.
func (m *Model) heldOutAsNovel(sample record.Measurement) float64 {
	b, _ := m.buffers.Get().(*buffers)
	defer m.buffers.Put(b)
	if sample.Fault != "" || m.fillRow(b.row, sample.Spectrum, sample.Features) != nil {
		return math.NaN()
	}
	e, failed := m.engine.Weigh(b.row, b.work)
	if failed != "" {
		return math.NaN()
	}
	if m.Transferred != nil || m.Adjusted != nil {
		return m.asNovelByRules(e.Novelty)
	}
	count := 0
	for _, row := range m.Validation.HeldOut {
		if row.Novelty >= e.Novelty {
			count++
		}
	}
	return float64(count) / float64(len(m.Validation.HeldOut))
}

// asNovelByRules stands in for heldOutAsNovel where the held-out rows were another instrument's. Only the rules were carried over.
func (m *Model) asNovelByRules(novelty float64) float64 {
	switch {
	case novelty > m.Rules.Novelty:
		return 0
	case novelty <= m.Rules.Typical:
		return typical
	}
	return atypical
}
