package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// ValueTerms say how a product reports one value, and what it allows of it.
type ValueTerms struct {
	// Name is the column, which may lack its unit.
	Name string `json:"name"`
	// Limits hold for the value as it is reported.
	record.Limits
	// Basis, if set, is the moisture in percent at which it is reported.
	Basis *float64 `json:"basis,omitempty"`
	// TrainedBasis is set if the model's reference values were at a fixed moisture, and not as measured.
	TrainedBasis *float64 `json:"trained_basis,omitempty"`
}

// Serves says why a model does not give the values that the terms are about.
func (t ProductTerms) Serves(model *Model) error {
	values := model.ValueOutputs()
	var seen Panel
	for _, terms := range t.Values {
		output := values.Find(terms.Name)
		switch {
		case output == nil:
			return fmt.Errorf("the product has terms for %q, and the model's values are %q", terms.Name, values.Targets())
		case slices.Contains(seen, output):
			return fmt.Errorf("the product has terms for %q twice", output.Target)
		case terms.Basis != nil && terms.TrainedBasis == nil:
			if err := t.checkMoisture(values, output); err != nil {
				return fmt.Errorf("%s cannot be put on a moisture basis: %w", terms.Name, err)
			}
		}
		seen = append(seen, output)
	}
	return nil
}

func (t ProductTerms) checkMoisture(values Panel, restated *Model) error {
	moisture := values.Find(t.Moisture)
	switch {
	case moisture == nil:
		return fmt.Errorf("the model has no value %q; set the product's `moisture` to one of %q", t.Moisture, values.Targets())
	case moisture == restated:
		return fmt.Errorf("it is the product's %s", t.Moisture)
	case moisture.unit != "" && !strings.Contains(spectrum.Fold(moisture.unit), "%") && !spectrum.SameName(moisture.unit, "g/100g"):
		return fmt.Errorf("%s is in %s, and must be in percent", moisture.Target, moisture.unit)
	}
	return nil
}

// columnOf finds the value that a name stands for.
func columnOf(values record.Values, name string) (column string, found bool) {
	columns := values.Names()
	i := spectrum.FindHeading(columns, name)
	if i < 0 {
		return "", false
	}
	return columns[i], true
}

// restate puts each value on its basis. One whose moisture is not ok is not ok either, and its estimate rests on the moisture's.
func (t ProductTerms) restate(answer *record.Answer) {
	for _, terms := range t.Values {
		column, found := columnOf(answer.Values, terms.Name)
		if !found || terms.Basis == nil {
			continue
		}
		moisture := t.moistureFor(terms, answer.Values)
		usable := moisture.Estimate != nil && moisture.Estimate.High < 100
		if answer.Values[column].Status == record.OK && (!usable || moisture.Status != record.OK) {
			withholdValue(answer, column, record.Unknown, record.Problemf(record.NoMoisture,
				"%s is reported on a moisture basis, and there is no reliable %s; use the reference method", column, t.Moisture).
				With(record.Figures{"moisture": t.Moisture}))
		}
		v := answer.Values[column]
		if !usable || v.Estimate == nil {
			continue
		}
		v.Basis = &record.Basis{Moisture: *terms.Basis, AsMeasured: *v.Estimate}
		setEstimate(&v, onBasis(*v.Estimate, *moisture.Estimate, *terms.Basis))
		answer.Values[column] = v
		if len(answer.Values) == 1 {
			answer.Estimate = v.Estimate
			answer.Value = v.Value
			*answer = withheld(*answer)
		}
	}
}

// moistureFor is the moisture at which the model gives a value.
func (t ProductTerms) moistureFor(terms ValueTerms, values record.Values) record.ValueAnswer {
	if fixed := terms.TrainedBasis; fixed != nil {
		return record.ValueAnswer{Status: record.OK, Estimate: &record.Estimate{Value: *fixed, Low: *fixed, High: *fixed}}
	}
	column, _ := columnOf(values, t.Moisture)
	return values[column]
}

// onBasis is value × (100 − basis) / (100 − moisture). Its interval spans what the ends of both intervals give (interval
// arithmetic), since two estimates from one spectrum err together, and this holds whatever their correlation.
func onBasis(value, moisture record.Estimate, basis float64) record.Estimate {
	factor := func(moisture float64) float64 { return (100 - basis) / (100 - moisture) }
	least := factor(moisture.Low)
	most := factor(moisture.High)
	return record.Estimate{
		Value: value.Value * factor(moisture.Value),
		Low:   min(value.Low*least, value.Low*most),
		High:  max(value.High*least, value.High*most),
	}
}

// holdToLimits gives the conformity of each value that has limits, and of the sample.
func (t ProductTerms) holdToLimits(answer *record.Answer) {
	var verdicts []record.Verdict
	for _, terms := range t.Values {
		if terms.Limits == (record.Limits{}) {
			continue
		}
		verdict := record.Undecided
		column, found := columnOf(answer.Values, terms.Name)
		v := answer.Values[column]
		if v.Status == record.OK {
			verdict = terms.Judge(*v.Estimate)
		}
		if found {
			v.Limits = new(terms.Limits)
			v.Conformity = verdict
			answer.Values[column] = v
		}
		verdicts = append(verdicts, verdict)
	}
	answer.Conformity = record.Worst(verdicts...)
	if answer.Conformity == record.Pass && answer.Status != record.OK {
		answer.Conformity = record.Undecided
	}
}
