package instrument

import (
	"maps"
	"slices"
	"sync"

	"spectrad/internal/api"
	"spectrad/internal/record"
)

// maxTotals bounds the status and the metrics of a station whose models keep changing their columns.
const maxTotals = 256

// valueTotals counts each product's values since the station started. It is safe for concurrent use.
type valueTotals struct {
	mu     sync.Mutex
	totals []api.ValueTotals
}

func (v *valueTotals) add(answer record.Answer) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.addAll(answer.Product, answer.Values)
	for _, kernel := range answer.Kernels {
		v.addAll(answer.Product, kernel.Values)
	}
}

func (v *valueTotals) addAll(product string, values record.Values) {
	for _, column := range values.Names() {
		entry := values[column]
		i := slices.IndexFunc(v.totals, func(t api.ValueTotals) bool { return t.Product == product && t.Column == column })
		if i < 0 && len(v.totals) == maxTotals {
			continue
		}
		if i < 0 {
			i = len(v.totals)
			v.totals = append(v.totals, api.ValueTotals{Product: product, Column: column, Unit: entry.Unit, Statuses: map[record.Status]uint64{}})
		}
		total := &v.totals[i]
		total.Statuses[entry.Status]++
		if entry.Value != nil {
			total.Sum += *entry.Value
		}
		if entry.Conformity == record.Fail {
			total.Failed++
		}
	}
}

func (v *valueTotals) list() []api.ValueTotals {
	v.mu.Lock()
	defer v.mu.Unlock()
	totals := slices.Clone(v.totals)
	for i := range totals {
		totals[i].Statuses = maps.Clone(totals[i].Statuses)
	}
	return totals
}
