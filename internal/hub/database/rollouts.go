package database

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"spectrad/internal/connect/rollout"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// Rollouts is how the fleet's models stand. Retired stations are left out.
type Rollouts struct {
	Schema int     `json:"schema"`
	Models []Model `json:"models"`
	Groups []Group `json:"groups"`
	// Slots are those of the stations that take orders, as they last reported them.
	Slots  []StationSlot `json:"slots"`
	Trials []Trial       `json:"trials"`
	// Orders are those that wait, and the latest about a model for each target and product.
	Orders []Order `json:"orders"`
}

// StationSlot has the models of an instrument, or of one of its products.
type StationSlot struct {
	Station  string    `json:"station"`
	Reported time.Time `json:"reported"`
	rollout.Slot
}

// Trial sums, over the fleet, how a model on trial has differed from those in use.
type Trial struct {
	Model         string         `json:"model"`
	Product       string         `json:"product,omitempty"`
	Instruments   int            `json:"instruments"`
	Samples       int            `json:"samples"`
	Disagreements int            `json:"disagreements"`
	ByValue       map[string]int `json:"by_value,omitempty"`
}

// Rollouts takes a time that depends on the stations, and not on the results.
func (db *DB) Rollouts(ctx context.Context) (Rollouts, error) {
	r := Rollouts{Schema: record.Schema}
	err := db.read(ctx, func(t *transaction) (err error) {
		r.Models, err = t.models()
		if err != nil {
			return err
		}
		r.Groups, err = t.groups()
		if err != nil {
			return err
		}
		r.Slots, err = t.slots()
		if err != nil {
			return err
		}
		r.Orders, err = t.orders(`JOIN stations USING (station) WHERE retired IS NULL AND (state = 'waiting' OR (action <> 'recording'
			AND NOT EXISTS (SELECT 1 FROM orders l WHERE l.station = o.station AND l.number > o.number AND l.action <> 'recording'
				AND l.instrument = o.instrument AND l.product_key = o.product_key))) ORDER BY station, number`)
		return err
	})
	r.Trials = sumTrials(r.Slots)
	return r, err
}

func (t *transaction) slots() ([]StationSlot, error) {
	all := []StationSlot{}
	var row StationSlot
	var encoded []byte
	const query = `SELECT station, received, slots FROM reports JOIN stations USING (station) WHERE retired IS NULL ORDER BY station`
	err := t.each(query, nil, []any{&row.Station, scannedTime{&row.Reported}, &encoded}, func() {
		var slots []rollout.Slot
		_ = json.Unmarshal(encoded, &slots) // addReport has encoded them
		for _, row.Slot = range slots {
			all = append(all, row)
		}
	})
	return all, err
}

func sumTrials(slots []StationSlot) []Trial {
	trials := []Trial{}
	for _, slot := range slots {
		if slot.Trial == nil {
			continue
		}
		i := slices.IndexFunc(trials, func(t Trial) bool {
			return t.Model == slot.Trial.Model && spectrum.Fold(t.Product) == spectrum.Fold(slot.Product)
		})
		if i < 0 {
			i = len(trials)
			trials = append(trials, Trial{Model: slot.Trial.Model, Product: slot.Product, ByValue: map[string]int{}})
		}
		sum := &trials[i]
		sum.Instruments++
		sum.Samples += slot.Trial.Samples
		sum.Disagreements += slot.Trial.Disagreements
		for name, count := range slot.Trial.ByValue {
			sum.ByValue[name] += count
		}
	}
	return trials
}
