package record

import (
	"maps"
	"math"
	"slices"
	"strconv"
)

// Values are the numbers of an answer, by the column that each was trained on.
type Values map[string]ValueAnswer

// Names lists the columns in alphabetical order.
func (v Values) Names() []string { return slices.Sorted(maps.Keys(v)) }

// ValueAnswer is what a model says of one constituent or property.
type ValueAnswer struct {
	Status Status `json:"status"`
	Reason string `json:"reason,omitempty"`
	Cause
	// Value is set only if the status is OK, and Estimate unless it is BadScan.
	Value    *float64  `json:"value,omitempty"`
	Estimate *Estimate `json:"estimate,omitempty"`
	Unit     string    `json:"unit,omitempty"`
	// Decimals is how many decimal places the estimate's interval supports.
	Decimals *int `json:"decimals,omitempty"`
	// Basis is set if a product has the value restated at a fixed moisture content.
	Basis *Basis `json:"basis,omitempty"`
	// Limits are the product's, and Conformity says how the interval lies to them.
	Limits     *Limits `json:"limits,omitempty"`
	Conformity Verdict `json:"conformity,omitempty"`
}

// AsMeasured is the estimate as the model gave it, before any change of basis. Laboratory values for the model compare with this.
func (v ValueAnswer) AsMeasured() *Estimate {
	if v.Basis != nil {
		return &v.Basis.AsMeasured
	}
	return v.Estimate
}

// Basis says how a value was restated.
type Basis struct {
	// Moisture is in percent. Zero is dry matter.
	Moisture   float64  `json:"moisture"`
	AsMeasured Estimate `json:"as_measured"`
}

// Limits are what a product allows of a value. Either may be absent.
type Limits struct {
	Min *float64 `json:"min,omitempty"`
	Max *float64 `json:"max,omitempty"`
}

// maxDecimals serves an interval that has next to no width.
const maxDecimals = 12

// Decimals is the fewest decimal places whose step is at most half the standard error, as ASTM E29 advises for test results.
func (e Estimate) Decimals() int {
	const z = 1.96 // the interval reaches so many standard errors to each side
	step := (e.High - e.Low) / (2 * z) / 2
	if !(step > 0) {
		return maxDecimals
	}
	return int(min(max(math.Ceil(-math.Log10(step)), 0), maxDecimals))
}

// Format writes a number, such as the value or an end of the interval, to the estimate's precision.
func (e Estimate) Format(number float64) string {
	return strconv.FormatFloat(number, 'f', e.Decimals(), 64)
}

// bare copies no more than each status and value.
func (v Values) bare() Values {
	bare := maps.Clone(v)
	for column, entry := range v {
		bare[column] = ValueAnswer{Status: entry.Status, Value: entry.Value}
	}
	return bare
}

// Judge passes an estimate whose whole interval is within the limits, and fails one whose interval is wholly beyond them.
// That is the guard band of ILAC-G8, as wide as the interval.
func (l Limits) Judge(e Estimate) Verdict {
	least := math.Inf(-1)
	if l.Min != nil {
		least = *l.Min
	}
	most := math.Inf(1)
	if l.Max != nil {
		most = *l.Max
	}
	switch {
	case e.High < least || e.Low > most:
		return Fail
	case e.Low >= least && e.High <= most:
		return Pass
	}
	return Undecided
}

// Worst sums up verdicts on limits: one that fails decides, and all must pass. Without any it is empty.
func Worst(verdicts ...Verdict) Verdict {
	for _, verdict := range []Verdict{Fail, Undecided, Pass} {
		if slices.Contains(verdicts, verdict) {
			return verdict
		}
	}
	return ""
}
