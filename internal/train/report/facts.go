package report

import (
	"fmt"

	"spectrad/pipeline"
)

// A Section is a list of facts. The terminal and the page show the same ones.
type Section struct {
	Title string
	Facts []Fact
	// More counts the facts that were left off a long list.
	More int
}

// A Fact is a named figure or text, perhaps with what it means.
type Fact struct{ Name, Value, Meaning string }

func (s *Section) add(name, value, meaning string) {
	if value != "" {
		s.Facts = append(s.Facts, Fact{Name: name, Value: value, Meaning: meaning})
	}
}

// Heading says in a line what the model does.
func (r *Report) Heading() string {
	switch len(r.Classes) {
	case 0:
		return "Model of " + r.Target
	case 1:
		return "Authenticity model of " + r.Classes[0].Label
	}
	return fmt.Sprintf("Model of %s, %s", r.Target, count(len(r.Classes), "class"))
}

// Results are the figures.
func (r *Report) Results() []Section {
	sections := []Section{r.evaluatedSpecimens()}
	if r.Rows > 0 {
		title := fmt.Sprintf("Cross-validation in %s: %s", count(r.Folds, "fold"), count(r.Rows, "row"))
		if r.Across != "" {
			title = fmt.Sprintf("Cross-validation across %s, in %s: %s", r.Across, count(r.Folds, "fold"), count(r.Rows, "row"))
		}
		if r.Evaluated != nil {
			title = fmt.Sprintf("Evaluation on %s: %s", r.Evaluated.Table, count(r.Rows, "row"))
		}
		if r.specimens() < r.Rows {
			title += " of " + count(r.specimens(), "specimen")
		}
		sections = append(sections, r.figures(title, r.Figures, r.specimens(), r.Evaluated == nil))
	}
	sections = append(sections, r.outOfClass(), r.verdicts(), r.furtherSpots())
	if r.Split != nil {
		// Each specimen is taken to have the table's usual number of rows.
		specimens := r.Split.Rows * r.Training.Specimens / max(r.Training.Rows, 1)
		title := "The recipe's own test set: "
		if r.TestColumn != "" {
			title = fmt.Sprintf("The test set, by the column %q: ", r.TestColumn)
		}
		sections = append(sections, r.figures(title+count(r.Split.Rows, "row"), *r.Split, specimens, false))
	}
	if r.Evaluated == nil {
		sections = append(sections, r.TransferResults())
		sections = append(sections, r.AdjustmentResults()...)
	} else {
		sections = append(sections, r.evaluatedParts()...)
	}
	return filled(sections)
}

func (r *Report) evaluatedSpecimens() Section {
	s := Section{Title: "Specimens"}
	if r.Evaluated == nil {
		return s
	}
	for _, note := range r.Evaluated.Grouped {
		s.add("Grouped", note, "")
	}
	return s
}

func filled(sections []Section) (kept []Section) {
	for _, s := range sections {
		if len(s.Facts) > 0 {
			kept = append(kept, s)
		}
	}
	return kept
}

func (r *Report) figures(title string, f pipeline.Figures, specimens int, crossValidated bool) Section {
	s := Section{Title: title}
	c := f.Classes
	v := f.Value
	switch {
	case v != nil:
		name := "RMSEP"
		if crossValidated {
			name = "RMSECV"
		}
		s.add(name, fmt.Sprintf("%.4g", v.RMSE), "root mean square error")
		s.add("Bias", fmt.Sprintf("%.3g", v.Bias), "mean of predicted less measured")
		s.add("SEP", fmt.Sprintf("%.4g", v.SEP), "standard deviation of the errors")
		s.add("Slope", fmt.Sprintf("%.3f", v.Slope), "of predicted against measured")
		s.add("R²", fmt.Sprintf("%.3f", v.R2), "fraction of the variance explained")
		s.add("RPD", fmt.Sprintf("%.2f", v.RPD), "standard deviation of the measured values over "+name)
		s.add("Coverage", percent(v.Coverage), "95% intervals that hold the measured value"+couldBe(v.Coverage, specimens))
		if v.RMSEC > 0 {
			s.add("RMSEC", fmt.Sprintf("%.4g", v.RMSEC), "not independent: the error on the rows that were fitted")
		}
	case len(r.Classes) == 1:
		s.add("Sensitivity", percent(f.OK), "genuine samples accepted"+couldBe(f.OK, specimens))
	default:
		s.add("Named right", percent(c.NamedRight), "ok, with the right label"+couldBe(c.NamedRight, specimens))
		s.add("Named wrong", percent(c.NamedWrong), "ok, with a wrong label"+couldBe(c.NamedWrong, specimens))
		s.add("Ambiguous", percent(f.Ambiguous), "several classes fit")
		s.add("Unknown", percent(f.Unknown), "no class fits")
		s.add("Accuracy", percent(c.Accuracy), "first candidate right, whatever the status"+couldBe(c.Accuracy, specimens))
		s.add("Confidence", probability(c.Confidence), "mean probability of the first candidate, which should be near the accuracy")
		return s
	}
	s.add("Unknown", percent(f.Unknown), "outside what the model was trained on")
	return s
}

func (r *Report) outOfClass() Section {
	s := Section{Title: "Classes that the model lacks"}
	switch {
	case r.Evaluated != nil && r.Evaluated.Foreign != nil:
		f := r.Evaluated.Foreign
		s.Title += fmt.Sprintf(": %s of %s", count(f.Rows, "row"), count(len(f.Labels), "class"))
		if len(r.Classes) == 1 {
			s.add("Specificity", percent(1-f.Named), "other samples refused"+couldBe(1-f.Named, f.Specimens))
		} else {
			s.add("Given a name", percent(f.Named), "ok, and so wrong"+couldBe(f.Named, f.Specimens))
		}
		s.add("Caught", percent(f.Mismatch), "mismatch, when declared as one of the model's classes")
		s.add("Labels", list(f.Labels, 8), "")
	case r.Evaluated != nil:
	case r.OutOfClass != nil && r.OutOfClass.Others > 0:
		s.add("Given a name", percent(r.OutOfClass.Named), fmt.Sprintf("of the %d spectra of other things in --others", r.OutOfClass.Others))
	case r.OutOfClass != nil:
		s.add("Given a name", "up to "+percent(r.OutOfClass.Named), "not refused as out of class, when a whole class was left out of training")
	case len(r.Classes) > 0:
		s.add("Given a name", "not measured", "too few classes to leave one out; evaluate the model on samples of other kinds")
	}
	return s
}

func (r *Report) verdicts() Section {
	s := Section{Title: "Verdicts on a declared name"}
	c := r.Figures.Classes
	if c == nil || r.Rows == 0 {
		return s
	}
	s.add("False mismatch", percent(c.FalseMismatch), "true declarations rejected"+couldBe(c.FalseMismatch, r.specimens()))
	if len(r.Classes) > 1 {
		s.add("False match", percent(c.FalseMatch), "false declarations, of another known class, confirmed")
		if len(r.Classes) > 2 {
			s.add("At worst", percent(c.NamedWrong), "the same, if each declares its sample's closest look-alike")
		}
		s.add("Caught", percent(c.TrueMismatch), "false declarations rejected")
	}
	return s
}

// TransferResults say how well a transferred model follows its first instrument.
func (r *Report) TransferResults() Section {
	t := r.Transferred
	if t == nil {
		return Section{}
	}
	s := Section{Title: fmt.Sprintf("Transfer: %s on both instruments, each held out in turn", count(t.Samples, "sample"))}
	switch len(r.Classes) {
	case 0:
		s.add("Difference", fmt.Sprintf("%.4g", t.After.Difference),
			fmt.Sprintf("root mean square, between the two instruments' values (%.4g without the transfer)", t.Before.Difference))
	case 1:
	default:
		s.add("Same class", percent(t.After.SameClass),
			fmt.Sprintf("first candidate as on the first instrument (%s without the transfer)", percent(t.Before.SameClass)))
	}
	s.add("Answered", percent(t.After.OK), fmt.Sprintf("ok on the second instrument (%s without the transfer)", percent(t.Before.OK)))
	for _, change := range t.Changes {
		s.add("Changed", change, "")
	}
	return s
}
