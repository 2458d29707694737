package lot

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// A round's sample is fixed when it is drawn, and a kernel without a name counts against either verdict. So the analyst
// may stop as soon as there is one, and gains nothing by choosing which kernels to name.

// The names that an analyst may give beside the model's.
const (
	// Other is any variety, or thing, that the model has no name for.
	Other = "other"
	// Missing is a kernel that could not be found or told.
	Missing = "missing"
)

// review is a lot's double sample.
type review struct {
	// Sizes counts the kernels of each stratum.
	Sizes  [strata]int `json:"sizes"`
	Rounds []round     `json:"rounds,omitempty"`
	Picks  []pick      `json:"picks,omitempty"`
	// Earlier has the kernels that were named in a review which no longer stands. They need not be named twice.
	Earlier []pick `json:"earlier,omitempty"`
}

// round adds kernels to the sample.
type round struct {
	// Looks is how many chances of a verdict the lot had had before.
	Looks      int  `json:"looks"`
	AnyVariety bool `json:"any_variety,omitempty"`
	Decisive   bool `json:"decisive,omitempty"`
}

// pick is a kernel of the sample. Rounds count from 1.
type pick struct {
	OfferedKernel
	Stratum int `json:"stratum"`
	Round   int `json:"round"`
}

// OfferedKernel says where an analyst finds a kernel, and what it was named. What the model made of it is withheld.
type OfferedKernel struct {
	// Tray counts the lot's good scans from 1. Store, Seq, Sample and Trigger are those of its result.
	Tray    int    `json:"tray"`
	Store   string `json:"store"`
	Seq     uint64 `json:"seq"`
	Sample  string `json:"sample"`
	Trigger uint16 `json:"trigger,omitempty"`
	// Kernel is its id in that result. X and Y are its centre, in pixels from the picture's top left corner.
	Kernel int `json:"kernel"`
	X      int `json:"x"`
	Y      int `json:"y"`

	Name  string    `json:"name,omitempty"`
	By    string    `json:"by,omitempty"`
	Named time.Time `json:"named,omitzero"`
}

func (k OfferedKernel) is(other OfferedKernel) bool {
	return k.Tray == other.Tray && k.Kernel == other.Kernel
}

func (r *review) drawn() (drawn [strata]int) {
	for _, p := range r.Picks {
		drawn[p.Stratum]++
	}
	return drawn
}

// isComplete reports whether the analyst has dealt with every kernel of so many rounds.
func (r *review) isComplete(rounds int) bool {
	return !slices.ContainsFunc(r.Picks, func(p pick) bool { return p.Round <= rounds && p.Name == "" })
}

// foundUntrained reports whether the analyst has seen a variety that a part's model lacks.
func (r *review) foundUntrained(p *part) bool {
	return slices.ContainsFunc(slices.Concat(r.Picks, r.Earlier), func(k pick) bool {
		return k.Name != "" && k.Name != Missing && p.classOf(k.Name) < 0
	})
}

// setAside ends a review whose sample is no longer one of the lot's kernels.
func (r *review) setAside() {
	named := slices.DeleteFunc(slices.Concat(r.Earlier, r.Picks), func(p pick) bool { return p.Name == "" })
	*r = review{Earlier: named[max(len(named)-maxDrawn, 0):]}
}

// withdraw takes a tray out. What is left of the sample is a random one of what is left of the lot.
func (r *review) withdraw(from *tray) {
	inTray := func(p pick) bool { return p.Tray == from.Number }
	r.Picks = slices.DeleteFunc(r.Picks, inTray)
	r.Earlier = slices.DeleteFunc(r.Earlier, inTray)
	if len(r.Rounds) == 0 {
		return
	}
	for in, places := range from.Places {
		r.Sizes[in] -= len(places)
	}
	if r.Sizes == [strata]int{} {
		r.setAside()
	}
}

// sample counts a sort among the kernels of so many rounds.
func (r *review) sample(of sort, declared string, rounds int) (s stratified) {
	for in, size := range r.Sizes {
		s.strata[in].size = float64(size)
	}
	for _, p := range r.Picks {
		if p.Round > rounds {
			continue
		}
		h := &s.strata[p.Stratum]
		h.drawn++
		switch {
		case p.Name == "" || p.Name == Missing:
			h.open++
		case spectrum.SameName(p.Name, of.label), of.label == "" && !spectrum.SameName(p.Name, declared):
			h.found++
		}
	}
	return s
}

// declaredLabel is the model's label for the declared variety, which may have been declared by a synonym.
func (t *tally) declaredLabel() string {
	for _, p := range t.Parts {
		if p.Declared != "" {
			return p.Declared
		}
	}
	return t.Declared
}

func (t *tally) aidFor(r round) *part {
	if r.AnyVariety {
		return nil
	}
	return t.screenedPart()
}

// applyReview replaces the model's intervals by those of the latest round that is complete, or has a verdict already.
func (t *tally) applyReview(lot *record.Lot) {
	for i, r := range slices.Backward(t.Review.Rounds) {
		reviewed := *lot
		aid := t.aidFor(r)
		t.applySamples(&reviewed, aid, func(of sort) stratified {
			s := t.Review.sample(of, t.declaredLabel(), i+1)
			s.designEffect = t.designEffect()
			s.alpha = tailAfter(r.Looks)
			return s
		})
		verdict, _ := judgePurity(reviewed)
		if verdict == record.Undecided && !t.Review.isComplete(i+1) {
			continue
		}
		reviewed.Review = t.Review.summary(i + 1)
		reviewed.Review.AnyVariety = aid == nil
		*lot = reviewed
		t.alignVarieties(lot)
		return
	}
}

// alignVarieties gives the declared variety and the contaminants their reviewed fractions. No other can be more than all that is foreign.
func (t *tally) alignVarieties(lot *record.Lot) {
	for i := range lot.Varieties {
		v := &lot.Varieties[i]
		limited := slices.IndexFunc(lot.Contamination, func(c record.Contamination) bool { return spectrum.SameName(c.Label, v.Label) })
		switch {
		case spectrum.SameName(v.Label, t.declaredLabel()):
			v.Estimate = *lot.Purity
		case limited >= 0:
			v.Estimate = lot.Contamination[limited].Estimate
		default:
			v.Estimate = withinForeign(v.Estimate, *lot.Purity)
		}
	}
}

func (r *review) summary(rounds int) *record.Review {
	summary := &record.Review{Rounds: rounds, Names: map[string]int{}}
	for _, p := range r.Picks {
		if p.Round > rounds {
			continue
		}
		summary.Drawn++
		if p.Name != "" && p.Name != Missing {
			summary.Names[p.Name]++
		}
		if p.By != "" && !slices.Contains(summary.By, p.By) {
			summary.By = append(summary.By, p.By)
		}
	}
	return summary
}

// draw adds a round, from the trays whose answers count, and returns how many kernels it adds.
func (t *tally) draw(trays []*tray, anyVariety bool) (int, error) {
	now := t.summary(record.Origin{}, time.Time{})
	nothing := func(why string) error {
		return record.Problemf(record.NothingToReview, "the lot %q %s", t.Lot, why).With(record.Figures{"lot": t.Lot})
	}
	audit := anyVariety && now.Verdict == record.Pass && (now.Review == nil || !now.Review.AnyVariety)
	switch {
	case now.Purity == nil || len(now.Covers) == 0:
		return 0, nothing("has no purity to review")
	case now.Verdict != record.Undecided && !audit:
		return 0, nothing("has its verdict: " + string(now.Verdict))
	}
	frame := t.shuffled(trays)
	for in, kernels := range frame {
		t.Review.Sizes[in] = len(kernels)
	}
	asked := slices.ContainsFunc(t.Review.Rounds, func(r round) bool { return r.AnyVariety })
	next := round{Looks: t.Looks + 1, AnyVariety: anyVariety || asked}
	best, found := t.planRound(now, next)
	if !found && !next.AnyVariety {
		// The flagged kernels have told all that they can.
		next.AnyVariety = true
		best, found = t.planRound(now, next)
	}
	if !found {
		return 0, nothing("has no further kernel whose review would tell more: reopen it and measure more, or have a sample examined")
	}
	next.Decisive = best.decisive
	t.Looks = next.Looks
	t.Review.Rounds = append(t.Review.Rounds, next)
	before := len(t.Review.Picks)
	for in, have := range t.Review.drawn() {
		for _, kernel := range frame[in][have:best.drawn[in]] {
			t.Review.add(kernel, in)
		}
	}
	return len(t.Review.Picks) - before, nil
}

func (r *review) add(kernel OfferedKernel, stratum int) {
	if i := slices.IndexFunc(r.Earlier, func(p pick) bool { return p.is(kernel) }); i >= 0 {
		kernel = r.Earlier[i].OfferedKernel
		r.Earlier = slices.Delete(r.Earlier, i, i+1)
	}
	r.Picks = append(r.Picks, pick{OfferedKernel: kernel, Stratum: stratum, Round: len(r.Rounds)})
}

// shuffled has each stratum in a random order that is the lot's own, so that asking again draws no luckier sample.
func (t *tally) shuffled(trays []*tray) (frame [strata][]OfferedKernel) {
	type keyed struct {
		key    [sha256.Size]byte
		kernel OfferedKernel
	}
	for in := range frame {
		var all []keyed
		for _, r := range trays {
			for _, at := range r.Places[in] {
				all = append(all, keyed{
					key: sha256.Sum256(fmt.Append(nil, t.Opened.UnixMilli(), r.Number, at[0])),
					kernel: OfferedKernel{
						Tray: r.Number, Store: r.Store, Seq: r.Seq, Sample: r.Sample, Trigger: r.Trigger, Kernel: at[0], X: at[1], Y: at[2],
					},
				})
			}
		}
		slices.SortFunc(all, func(a, b keyed) int { return bytes.Compare(a.key[:], b.key[:]) })
		for _, k := range all {
			frame[in] = append(frame[in], k.kernel)
		}
	}
	return frame
}

// offered lists the sample tray by tray, which hides the strata.
func (r *review) offered() []OfferedKernel {
	kernels := []OfferedKernel{}
	for _, p := range r.Picks {
		kernels = append(kernels, p.OfferedKernel)
	}
	slices.SortFunc(kernels, func(a, b OfferedKernel) int {
		return cmp.Or(cmp.Compare(a.Tray, b.Tray), cmp.Compare(a.Kernel, b.Kernel))
	})
	return kernels
}

// names lists those that an analyst may give.
func (t *tally) names() (names []string) {
	add := func(name string) {
		if !slices.ContainsFunc(names, func(known string) bool { return spectrum.SameName(known, name) }) {
			names = append(names, name)
		}
	}
	for _, p := range t.Parts {
		if p.Declared == "" {
			continue
		}
		for _, label := range p.Confusions.Labels {
			add(label)
		}
	}
	add(Other)
	add(Missing)
	return names
}

// name records an analyst's name for a kernel. Changing one goes into the lot's history.
func (t *tally) name(given KernelName, by string, at time.Time) error {
	names := t.names()
	known := slices.IndexFunc(names, func(name string) bool { return spectrum.SameName(name, given.Name) })
	if known < 0 {
		nearest := spectrum.Nearest(given.Name, names)
		return record.Problemf(record.VarietyNotKnown, "the model does not know %q: its nearest names are %s; for any other variety say %q",
			given.Name, list(nearest), Other).With(record.Figures{"declared": given.Name, "nearest": nearest})
	}
	i := slices.IndexFunc(t.Review.Picks, func(p pick) bool {
		return p.Seq == given.Seq && p.Kernel == given.Kernel && (given.Store == "" || given.Store == p.Store)
	})
	if i < 0 {
		return record.Problemf(record.KernelNotOffered, "kernel %d of result %d was not drawn, and only a random sample can count",
			given.Kernel, given.Seq).With(record.Figures{"seq": given.Seq, "kernel": given.Kernel})
	}
	p := &t.Review.Picks[i]
	if p.Name == names[known] {
		return nil
	}
	if p.Name != "" {
		entry := record.LotEntry{
			Kind: record.KernelRenamed, Time: at, By: by, Store: p.Store, Seq: p.Seq, Kernel: p.Kernel, From: p.Name, To: names[known],
		}
		if err := t.enter(entry); err != nil {
			return err
		}
	}
	p.Name = names[known]
	p.By = by
	p.Named = at
	return nil
}
