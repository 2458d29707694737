package pipeline

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/internal/vec"
)

// Library records what a model was trained on. It holds no spectra.
type Library struct {
	// Sources name its files and folders, without their paths.
	Sources []string `json:"sources,omitempty"`
	// Digest is the SHA-256 of its spectra and cells.
	Digest string `json:"digest"`
	// Excluded lists the first 2,000 samples that it set aside.
	Excluded []spectrum.Exclusion `json:"excluded,omitempty"`
	// Specimens has all of them up to 5,000. Of more it has an even sample, and Unlisted counts the others.
	Specimens []Reference `json:"specimens"`
	Unlisted  int         `json:"unlisted,omitempty"`
	// Space takes a row to where the specimens' points lie. No answer depends on it.
	Space Chain `json:"space,omitempty"`
}

// Reference is a specimen of a library.
type Reference struct {
	Specimen string `json:"specimen"`
	Label    string `json:"label,omitempty"`
	Voucher  string `json:"voucher,omitempty"`
	// Details are the other columns on which its samples agree, such as its origin and who identified it.
	Details map[string]string `json:"details,omitempty"`
	Samples int               `json:"samples"`
	// Point is the mean of its samples in the library's Space.
	Point []float64 `json:"point,omitempty"`
}

// Suspect is a specimen whose label may be wrong.
type Suspect struct {
	Specimen string `json:"specimen"`
	// Sample is its first.
	Sample string `json:"sample"`
	Label  string `json:"label"`
	// Likely is the class that it looks like, and Probability that of the label's being wrong.
	Likely      string  `json:"likely"`
	Probability float64 `json:"probability"`
}

// Neighbour is a reference specimen near a sample.
type Neighbour struct {
	Reference
	// Distance compares only with others of the same model.
	Distance float64 `json:"distance"`
}

// Described returns the record without what only NearestReferences needs. It is nil for a nil library.
func (l *Library) Described() *Library {
	if l == nil {
		return nil
	}
	described := *l
	described.Space = nil
	described.Specimens = slices.Clone(l.Specimens)
	for i := range described.Specimens {
		described.Specimens[i].Point = nil
	}
	return &described
}

// ErrNoLibrary means that a model cannot show reference specimens.
var ErrNoLibrary = errors.New("the model has no record of its specimens; train it again")

// compileSpace is put off until references are first asked for.
func (m *Model) compileSpace() (*Plan, error) {
	if m.Library == nil {
		return nil, ErrNoLibrary
	}
	plan, err := slices.Concat(m.Transfer, m.Library.Space).Compile(m.width())
	if err != nil {
		return nil, damaged(err)
	}
	if slices.ContainsFunc(m.Library.Specimens, func(r Reference) bool { return len(r.Point) != plan.Out() }) {
		return nil, damaged(errors.New("its specimens do not fit their space"))
	}
	return plan, nil
}

// NearestReferences lists up to count of the specimens that the model was trained on, the nearest first. A bad scan has none.
func (m *Model) NearestReferences(sample record.Measurement, count int) ([]Neighbour, error) {
	plan, err := m.space()
	if err != nil {
		return nil, err
	}
	point := m.place(plan, sample)
	if point == nil {
		return nil, nil
	}
	nearest := make([]Neighbour, len(m.Library.Specimens))
	for i, reference := range m.Library.Specimens {
		nearest[i] = Neighbour{Reference: reference, Distance: math.Sqrt(vec.SquaredDistance(point, reference.Point))}
		nearest[i].Point = nil
	}
	slices.SortStableFunc(nearest, func(a, b Neighbour) int { return cmp.Compare(a.Distance, b.Distance) })
	return nearest[:min(count, len(nearest))], nil
}

// place returns nil for a bad scan.
func (m *Model) place(space *Plan, sample record.Measurement) []float64 {
	row, err := m.Row(sample)
	if err != nil || sample.Fault != "" {
		return nil
	}
	point, _ := space.Run(row, make([]float64, space.Work()))
	return point
}
