package report

import (
	"cmp"
	"fmt"
	"strings"

	"spectrad/pipeline"
)

// About says what the model is and how it came about.
func (r *Report) About() []Section {
	s := Section{Title: "The model"}
	t := r.Training
	s.add("Name", r.String(), "")
	s.add("SHA-256", r.Model, "")
	if r.Channels > 0 {
		s.add("Reads", fmt.Sprintf("%s, %s", r.axis, cmp.Or(string(r.Quantity), "quantity not stated")), "")
	}
	s.add("Features", list(r.Features, 30), "")
	if len(r.Classes) == 0 {
		s.add("Answers", fmt.Sprintf("from %.5g to %.5g, usually ± %.3g", r.Rules.Value.Low, r.Rules.Value.High, r.Rules.HalfWidth), "")
		s.add("Unit", r.ValueUnit, "")
	} else {
		labels := make([]string, len(r.Classes))
		for i, class := range r.Classes {
			labels[i] = class.Label
		}
		s.add("Classes", list(labels, 20), "")
	}
	s.add("Set-up", describeSetup(r.Setup), "")
	s.add("Preparation", r.Setup.Note, "")
	if r.Transferred != nil {
		s.add("Transferred from", r.Transferred.From, "")
		s.add("First set-up", describeSetup(r.Transferred.Setup), "")
	}
	if r.Adjusted != nil {
		s.add("Adjusted from", r.Adjusted.From, "")
	}
	trained := count(t.Rows, "row")
	if t.Group != "" {
		trained += fmt.Sprintf(" of %s, by the column %q", count(t.Specimens, "specimen"), t.Group)
	} else if t.Specimens < t.Rows {
		trained += " of " + count(t.Specimens, "specimen")
	}
	s.add("Trained on", trained, "")
	r.addLibrary(&s)
	for _, note := range t.Grouped {
		s.add("Specimens", note, "")
	}
	s.add("Ignored columns", list(t.Ignored, 30), "")
	s.add("Recipe", fmt.Sprintf("%s, seed %d", t.Recipe, t.Seed), "")
	s.add("Software", t.Software, "")
	s.add("Test set", list(r.TestSet, 10), "")
	for _, choice := range t.Choices {
		s.add("Chose", choice, "")
	}
	r.addProfiles(&s)
	for _, note := range t.Notes {
		s.add("Note", note, "")
	}
	return []Section{s}
}

// addProfiles gives the error against the number of components. The page draws that of every setting.
func (r *Report) addProfiles(s *Section) {
	for _, search := range r.Training.Searches {
		for _, p := range search.Profiles {
			if p.Setting != "components" {
				continue
			}
			var points []string
			for i := range min(len(p.Values), len(p.Loss)) {
				points = append(points, fmt.Sprintf("%v: %.3g", p.Values[i], p.Loss[i]))
			}
			s.add("Curve", fmt.Sprintf("%s by %s components, %s", search.Measure, p.Step, list(points, 20)), "")
		}
	}
}

func (r *Report) addLibrary(s *Section) {
	var protected []string
	for _, class := range r.Classes {
		if class.Protected != "" {
			protected = append(protected, fmt.Sprintf("%s (%s)", class.Label, class.Protected))
		}
	}
	if l := r.Library; l != nil {
		s.add("Library", strings.TrimSpace(fmt.Sprintf("%s (%.12s)", list(l.Sources, 5), l.Digest)), "")
		if len(l.Excluded) > 0 {
			s.add("Excluded", count(len(l.Excluded), "sample")+", whose reasons --json lists", "")
		}
	}
	s.add("Protected", list(protected, 20), "")
}

func describeSetup(s pipeline.Setup) string {
	var parts []string
	add := func(stated bool, format string, value any) {
		if stated {
			parts = append(parts, fmt.Sprintf(format, value))
		}
	}
	add(s.Instrument != "", "%s", s.Instrument)
	add(s.Accessory != "", "%s", s.Accessory)
	add(s.Resolution != 0, "resolution %g", s.Resolution)
	add(s.Spots != 0, "%s", count(s.Spots, "spot"))
	add(s.PixelScale != 0, "%g mm a pixel", s.PixelScale)
	return strings.Join(parts, ", ")
}
