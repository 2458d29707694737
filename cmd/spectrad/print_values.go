package main

import (
	"fmt"
	"strings"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// describeValues gives a part of a line to each value that was estimated.
func describeValues(values record.Values) (parts []string) {
	for _, column := range values.Names() {
		if v := values[column]; v.Estimate != nil {
			name, _ := spectrum.SplitHeading(column)
			parts = append(parts, printable(name)+" "+describeValue(v))
		}
	}
	return parts
}

func describeValue(v record.ValueAnswer) string {
	if v.Value == nil {
		return string(v.Status)
	}
	text := strings.TrimSpace(v.Estimate.Format(*v.Value) + " " + printable(v.Unit))
	if v.Basis != nil {
		text += " " + describeBasis(v.Basis.Moisture)
	}
	text += " " + describeInterval(*v.Estimate)
	if v.Limits != nil {
		text += fmt.Sprintf(", %s: %s", describeLimits(*v.Limits), strings.ToUpper(string(v.Conformity)))
	}
	return text
}

func describeBasis(moisture float64) string {
	if moisture == 0 {
		return "on dry matter"
	}
	return fmt.Sprintf("at %g%% moisture", moisture)
}

func describeInterval(e record.Estimate) string {
	return fmt.Sprintf("(95%% interval %s to %s)", e.Format(e.Low), e.Format(e.High))
}

func describeLimits(limits record.Limits) string {
	var parts []string
	if limits.Min != nil {
		parts = append(parts, fmt.Sprintf("at least %g", *limits.Min))
	}
	if limits.Max != nil {
		parts = append(parts, fmt.Sprintf("at most %g", *limits.Max))
	}
	return strings.Join(parts, " and ")
}

// describeFindings says what an answer found, or why it found nothing.
func describeFindings(a record.Answer) (parts []string) {
	if a.Product != "" {
		parts = append(parts, "product "+printable(a.Product))
	}
	switch {
	case a.Counts != nil:
		return append(parts, describeCounts(a.Counts))
	case a.Status != record.OK:
		parts = append(parts, printable(a.Reason))
	case a.Label != "":
		parts = append(parts, describeCandidate(a.Candidates[0]))
	case a.Values == nil && a.Value != nil:
		parts = append(parts, a.Estimate.Format(*a.Value)+" "+describeInterval(*a.Estimate))
	case a.Values == nil:
		parts = append(parts, "spectrum recorded")
	}
	for _, v := range a.Values {
		if v.Status == record.OK {
			return append(parts, describeValues(a.Values)...)
		}
	}
	return parts
}

// describeKernel gives the name and the values of a kernel that is ok.
func describeKernel(k record.Kernel) string {
	var parts []string
	if k.Label != "" {
		parts = append(parts, describeCandidate(k.Candidates[0]))
	}
	if k.Values == nil && k.Value != nil {
		parts = append(parts, k.Estimate.Format(*k.Value))
	}
	return strings.Join(append(parts, describeValues(k.Values)...), " | ")
}
