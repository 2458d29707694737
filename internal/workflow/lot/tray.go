package lot

import (
	"math"

	"spectrad/internal/record"
	"spectrad/internal/workflow"
	"spectrad/pipeline"
)

// tray is what one good scan adds to a tally. It is kept, so that it can be taken out again, and its kernels be found.
type tray struct {
	Seq   uint64 `json:"seq"`
	Store string `json:"store"`
	// Number counts the lot's trays from 1, the withdrawn ones too.
	Number  int    `json:"number"`
	Sample  string `json:"sample,omitempty"`
	Trigger uint16 `json:"trigger,omitempty"`
	White   int    `json:"white,omitempty"`
	// Part is the place among the tally's parts of the one that it belongs to.
	Part int `json:"part,omitempty"`

	Answers    answers           `json:"answers"`
	Values     values            `json:"values,omitzero"`
	Sizes      map[string]*sizes `json:"sizes,omitempty"`
	Border     int               `json:"border,omitempty"`
	BadKernels int               `json:"bad_kernels,omitempty"`
	// Places has the kernels that bear on a purity, by their stratum.
	Places [strata][]place `json:"places,omitzero"`
}

// place is a kernel's number in its tray, and then its x and y in whole pixels. A single kernel has the number 1 and no position.
type place [3]int

// trayOf takes a scan that is no tray for one kernel.
func (t *tally) trayOf(p *part, sample *workflow.Sample) *tray {
	r := &tray{Sample: sample.Answer.Sample, Trigger: sample.Trigger}
	if sample.Tray == nil {
		a := sample.Answer
		kernel := record.Kernel{ID: 1, Status: a.Status, Label: a.Label, Value: a.Value, Estimate: a.Estimate, Values: a.Values}
		r.weigh(p, sample.Model, []record.Kernel{kernel}, []record.Measurement{sample.Measurement})
		r.Values.Each = t.sumEach(p, []record.Kernel{kernel})
		return r
	}
	var whole []record.Kernel
	var measurements []record.Measurement
	for i, kernel := range sample.Tray.Entries {
		switch {
		case kernel.Border:
			r.Border++
		case kernel.Status == record.BadScan:
			r.BadKernels++
		default:
			whole = append(whole, kernel)
			measurements = append(measurements, sample.Tray.Measurement(i))
			r.addSizes(sample.Tray.Kernels[i].Features)
		}
	}
	r.weigh(p, sample.Model, whole, measurements)
	r.Values.Each = t.sumEach(p, whole)
	return r
}

// weigh counts the kernels' answers, screens them, and notes where each lies.
func (r *tray) weigh(p *part, model *pipeline.Model, kernels []record.Kernel, measurements []record.Measurement) {
	r.count(p, kernels)
	if p.Declared == "" {
		return
	}
	var flags []bool
	if p.Screen != nil {
		r.Answers.Screened, flags = p.Screen.apply(model, measurements)
	}
	for i, kernel := range kernels {
		suspect := kernel.Label != p.Declared
		if p.Screen != nil {
			suspect = flags[i]
		}
		in := accepted
		if suspect {
			in = flagged
		}
		r.Places[in] = append(r.Places[in], place{kernel.ID, int(math.Round(kernel.X)), int(math.Round(kernel.Y))})
	}
}

func (r *tray) count(p *part, kernels []record.Kernel) {
	a := answers{Kernels: len(kernels), Named: map[string]int{}}
	var own, other, valued, total float64
	for _, kernel := range kernels {
		if p.Accuracy != nil && kernel.Value == nil && kernel.Estimate != nil {
			r.Values.Below += max(p.Accuracy.support().Low-kernel.Estimate.Low, 0)
			r.Values.Above += max(kernel.Estimate.High-p.Accuracy.support().High, 0)
		}
		switch {
		case kernel.Status == record.Ambiguous:
			a.Ambiguous++
		case kernel.Status == record.Unknown:
			a.Unknown++
		case p.Accuracy != nil && kernel.Value != nil:
			r.Values.Values.add(*kernel.Value)
			valued++
			total += *kernel.Value
		case p.Confusions != nil:
			a.Named[kernel.Label]++
			if kernel.Label == p.Declared {
				own++
			} else {
				other++
			}
		}
	}
	a.Own.add(own, float64(len(kernels)))
	a.Other.add(other, float64(len(kernels)))
	r.Values.ValueClusters.add(total, valued)
	r.Answers = a
}

func (r *tray) addSizes(features map[string]float64) {
	for _, feature := range sizeFeatures {
		size := features[feature]
		usable := size > 0 && !math.IsInf(size, 0)
		if !usable {
			continue
		}
		if r.Sizes == nil {
			r.Sizes = map[string]*sizes{}
		}
		if r.Sizes[feature] == nil {
			r.Sizes[feature] = &sizes{Bins: map[int]int{}}
		}
		r.Sizes[feature].add(size)
	}
}
