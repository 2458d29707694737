package record

import "time"

// Filter picks stored results. A field that is left empty lets all through.
// Names are compared without regard to case or spacing.
type Filter struct {
	// Each of the Words is a part of the sample's name, label, declaration, consignment, lot, product or attached fields.
	Words []string
	// From and To are seqs of the present store, both included. Either leaves out what was rescued from earlier stores.
	From, To uint64
	// Since is included, and Until is not.
	Since, Until       time.Time
	Instrument, Sample string
	Product            string
	// Model is the beginning of the id of the model that judged, its name, or "name@version".
	Model, Operator string
	// Attached are fields that the result's ticket must have, each as "name=text".
	Attached []string
	// A result must have one of the Statuses, and one of the Verdicts.
	Statuses []Status
	Verdicts []Verdict
	// Last keeps only so many of the latest results that pass the rest.
	Last uint64
}

// InPresentStore leaves out rescued results, for a caller that knows a result by its seq alone.
func (f Filter) InPresentStore() Filter {
	f.From = max(f.From, 1)
	return f
}

// Narrows reports whether it asks for anything but a first seq.
func (f Filter) Narrows() bool {
	return len(f.Words)+len(f.Statuses)+len(f.Verdicts)+len(f.Attached) > 0 || f.To > 0 || f.Last > 0 ||
		!f.Since.IsZero() || !f.Until.IsZero() || f.Instrument != "" || f.Sample != "" || f.Product != "" || f.Model != "" || f.Operator != ""
}
