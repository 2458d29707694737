package record

import (
	"fmt"
	"time"

	"spectrad/internal/spectrum"
)

// Measurement is one sample, calibrated and ready to be judged.
type Measurement struct {
	Sample   string
	Declared string
	// Spectrum is the mean of the good spots. It may be empty if Fault is set.
	spectrum.Spectrum
	// Features are the sample's values other than channels, by column name.
	Features map[string]float64
	// Spots lists every place measured, the faulty ones too, if the sample
	// was to be measured at more than one.
	Spots []Spot
	// Pooled is set if the last spot was added because an earlier answer asked for it. Extensible is set if one more could be.
	Pooled, Extensible bool
	// Image is set for an imager, whose measurement has no spectrum.
	Image *Image
	// Fault says why the scan cannot be judged, and what to do about it.
	Fault string
	Cause
}

// Spot is one place on a sample. Y has its measurement's axis and quantity.
type Spot struct {
	Y     []float64
	Fault string
	Cause
}

// Status says how far an answer can be relied on.
type Status string

// The statuses. Only OK comes with a label or a value.
const (
	OK        Status = "ok"
	Ambiguous Status = "ambiguous"
	Unknown   Status = "unknown"
	BadScan   Status = "bad_scan"
)

// Verdict compares an answer with what the sample was declared to be.
type Verdict string

// The verdicts.
const (
	Match     Verdict = "match"
	Mismatch  Verdict = "mismatch"
	Undecided Verdict = "undecided"
)

// Answer is what a model says of a measurement. docs/results.md defines the fields.
type Answer struct {
	Sample string `json:"sample"`
	// Product is the one whose model and limits were applied. Recognised is set if a classifier was left to choose it.
	Product      string `json:"product,omitempty"`
	Recognised   bool   `json:"recognised,omitempty"`
	Model        string `json:"model,omitempty"`
	ModelName    string `json:"model_name,omitempty"`
	ModelVersion string `json:"model_version,omitempty"`
	Status       Status `json:"status"`
	Reason       string `json:"reason,omitempty"`
	Cause
	// Conditions say what is wrong with the sample or the instrument, where that can be told.
	Conditions []Condition `json:"conditions,omitempty"`
	Label      string      `json:"label,omitempty"`
	Value      *float64    `json:"value,omitempty"`
	Candidates []Candidate `json:"candidates,omitempty"`
	Estimate   *Estimate   `json:"estimate,omitempty"`
	// Values has every number. Value and Estimate repeat it if there is only one.
	Values Values `json:"values,omitempty"`
	// Next is AnotherSpot if a further spot may well settle an answer that is not ok.
	Next Code `json:"next,omitempty"`
	// Conformity sums up that of the values which have limits.
	Conformity Verdict `json:"conformity,omitempty"`
	Genus      string  `json:"genus,omitempty"`
	Declared   string  `json:"declared,omitempty"`
	Verdict    Verdict `json:"verdict,omitempty"`
	// DeclaredGenus is set if the declaration claims no more than a genus.
	DeclaredGenus string `json:"declared_genus,omitempty"`
	// Protected are the protected classes that the sample looks like, whatever was declared.
	Protected []Protected `json:"protected,omitempty"`
	// Nearest are the model's names closest to a declared name that it lacks.
	Nearest []string     `json:"nearest,omitempty"`
	Spots   []SpotAnswer `json:"spots,omitempty"`
	// Counts and Kernels are set for an imager's good scan, even of an empty tray.
	Counts  *Counts  `json:"counts,omitempty"`
	Kernels []Kernel `json:"kernels,omitzero"`
}

// Candidate is a class with its probability.
type Candidate struct {
	Label       string  `json:"label"`
	Probability float64 `json:"probability"`
}

// Protected is a class with what protects it, as in "CITES II".
type Protected struct {
	Label   string `json:"label"`
	Listing string `json:"listing"`
}

// Estimate is a number with its 95% interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// SpotAnswer is the answer for one spot alone.
type SpotAnswer struct {
	Status Status `json:"status"`
	Reason string `json:"reason,omitempty"`
	Cause
	Conditions []Condition `json:"conditions,omitempty"`
	Candidates []Candidate `json:"candidates,omitempty"`
	Estimate   *Estimate   `json:"estimate,omitempty"`
	// Values takes the place of Estimate if there are several.
	Values Values `json:"values,omitempty"`
}

// Schema is the version of Result's JSON form.
const Schema = 1

// Result is the object that a station stores, prints and publishes.
type Result struct {
	Schema  int    `json:"schema"`
	Station string `json:"station"`
	Store   string `json:"store"`
	Seq     uint64 `json:"seq"`
	// Was is set if it was first made under another identity, by an out-of-date copy of a store.
	Was        *Identity `json:"was,omitempty"`
	Time       time.Time `json:"time"`
	Instrument string    `json:"instrument"`
	// Kind is empty for a measurement. Anything else that is numbered among the
	// results shares only the fields up to here.
	Kind string `json:"kind,omitempty"`
	Acquisition
	Answer
}

// Origin says whose a result is.
type Origin struct{ Station, Store, Instrument string }

// NewResult numbers an answer. A sample without a name gets the instrument's and that number.
func NewResult(origin Origin, seq uint64, at time.Time, acquisition Acquisition, answer Answer) Result {
	if answer.Sample == "" {
		answer.Sample = fmt.Sprintf("%s-%d", origin.Instrument, seq)
	}
	return Result{
		Schema: Schema, Station: origin.Station, Store: origin.Store, Seq: seq, Time: at.UTC().Truncate(time.Millisecond),
		Instrument: origin.Instrument, Acquisition: acquisition, Answer: answer,
	}
}

// Acquisition says how a measurement was taken.
type Acquisition struct {
	// Scans is the number of frames averaged for each spot.
	Scans int `json:"scans"`
	// Rejected counts the frames that were left out as spikes or as stale.
	Rejected int `json:"rejected,omitempty"`
	// Noise is the standard error of the spectrum: the median over its channels.
	Noise *float64 `json:"noise,omitempty"`
	// OutOfRange counts the channels below 0 or above 1. They are not clipped.
	OutOfRange int           `json:"out_of_range,omitempty"`
	Reference  *ReferenceUse `json:"reference,omitempty"`
	// Files names the finished files that the measurement was read from.
	Files []string `json:"files,omitempty"`
	// BackgroundUnchecked is set if the instrument's own software applied the
	// reference, so that the station could not judge it.
	BackgroundUnchecked bool `json:"background_unchecked,omitempty"`
	// Unchanged is set if an imager saw the same scene as in its previous good scan.
	Unchanged bool `json:"unchanged,omitempty"`
	// Replaces is the number of the result whose spots were pooled with a further one to give this.
	Replaces uint64 `json:"replaces,omitempty"`
	// Lot names the lot that was open when the result was stored.
	Lot string `json:"lot,omitempty"`
	// Attached are the fields of the sample's ticket, such as its farmer.
	Attached map[string]string `json:"attached,omitempty"`
	Filing
}

// ReferenceUse names the white that a measurement was divided by.
type ReferenceUse struct {
	// White counts the instrument's accepted whites, from 1.
	White      int   `json:"white"`
	AgeSeconds int64 `json:"age_s"`
	// AcceptedChange is the reason given if this white was let through
	// although it was unlike the earlier ones.
	AcceptedChange string `json:"accepted_change,omitempty"`
}
