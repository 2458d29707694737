package labels

import (
	"encoding/json"
	"math"

	"spectrad/store"
)

// Latest returns up to limit of the latest samples that have values, oldest first and without their spectra.
func Latest(results *store.Store, limit int) ([]Labelled, error) {
	names, err := results.NamesOf(store.Labels, math.MaxInt)
	if err != nil {
		return nil, err
	}
	var latest []Labelled
	for _, name := range names[max(len(names)-limit, 0):] {
		note, err := results.Note(store.Labels.Key(name))
		if err != nil {
			return nil, err
		}
		if note == nil {
			continue // it has been pruned meanwhile
		}
		var sample struct {
			Labelled
			// Spectrum hides the sample's own, whose numbers would take most of the time.
			Spectrum struct{} `json:"spectrum"`
		}
		if err := json.Unmarshal(note, &sample); err != nil {
			return nil, err
		}
		if len(sample.Values) > 0 {
			latest = append(latest, sample.Labelled)
		}
	}
	return latest, nil
}
