package lot

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"spectrad/internal/record"
	"spectrad/internal/workflow"
	"spectrad/pipeline"
	"spectrad/store"
)

func named(sample *workflow.Sample, name string) *workflow.Sample {
	renamed := *sample
	renamed.Answer.Sample = name
	return &renamed
}

func TestNoVerdictRestsOnUnmeasuredTrays(t *testing.T) {
	model := goodModel()
	pure := trayOf(model, 490, 1, 0, 5, 4)
	mixed := trayOf(model, 400, 100)
	for name, c := range map[string]struct {
		good, bad *workflow.Sample
		lost      int
		limit     float64
		want      record.Verdict
	}{
		"pure, and all measured":           {pure, faulty(), 0, 0.9, record.Pass},
		"pure, with most trays faulty":     {pure, faulty(), 40, 0.9, record.Undecided},
		"pure, with triggers that failed":  {pure, lost(), 1, 0.9, record.Undecided},
		"pure enough whatever one tray is": {pure, faulty(), 1, 0.8, record.Pass},
		"mixed, and all measured":          {mixed, faulty(), 0, 0.9, record.Fail},
		"mixed, with most trays faulty":    {mixed, faulty(), 40, 0.9, record.Undecided},
		"too mixed whatever one tray is":   {mixed, faulty(), 1, 0.9, record.Fail},
	} {
		lot := summed(t, c.limit, append(slices.Repeat([]*workflow.Sample{c.good}, 6), slices.Repeat([]*workflow.Sample{c.bad}, c.lost)...)...)
		if lot.Verdict != c.want || (c.want == record.Undecided && !strings.Contains(lot.Reason, "were not measured")) {
			t.Errorf("%s: %s, as %s", name, lot.Verdict, lot.Reason)
		}
		if u := lot.Unmeasured; (u == nil) != (c.lost == 0) || (u != nil && (u.Scans != c.lost || u.Kernels != int64(500*c.lost))) {
			t.Errorf("%s: %+v", name, u)
		}
	}
}

func TestANameVouchesForARescanOnlyIfItIsTheSamplesOwn(t *testing.T) {
	good := trayOf(goodModel(), 100)
	// A capital letter is a good scan under that name, a small one a faulty scan, and a dash a faulty one without a name.
	for scans, want := range map[string]int{"AbBC": 0, "AbbB": 0, "AbC": 1, "AbcB": 2, "A-B": 1, "AaA": 1, "aAA": 1, "AbbbbbB": 2} {
		var samples []*workflow.Sample
		for _, letter := range strings.Split(scans, "") {
			name := strings.ToUpper(letter)
			switch letter {
			case "-":
				samples = append(samples, faulty())
			case name:
				samples = append(samples, named(good, name))
			default:
				samples = append(samples, named(faulty(), name))
			}
		}
		samples[0].Model = good.Model
		lot := summed(t, 0.9, samples...)
		if got := lot.LeftOut.BadScans - lot.LeftOut.Rescanned; got != want {
			t.Errorf("%s: %d scans are unmeasured, want %d", scans, got, want)
		}
	}
}

func TestAMeanAllowsForKernelsWithoutAValue(t *testing.T) {
	model := new(pipeline.Model)
	model.Target = "protein"
	model.Rules.Value = pipeline.Range{Low: 8, High: 16}
	model.Training.Specimens = 200
	model.Validation.Value = &pipeline.ValueFigures{SEP: 0.2, Slope: 1}
	valued := scanOf(model, record.Answer{Status: record.OK, Value: new(9.0)})
	unknown := scanOf(model, record.Answer{Status: record.Unknown, Estimate: &record.Estimate{Value: 12, Low: 11, High: 13}})
	for _, c := range []struct {
		atLeast float64
		lost    int
		want    record.Verdict
	}{
		{7.9, 0, record.Pass},
		{7.9, 5, record.Pass},
		{7.9, 40, record.Undecided},
		{3, 90, record.Undecided},
		{12, 5, record.Fail},
		{12, 40, record.Undecided},
		{25, 90, record.Undecided},
	} {
		for _, without := range []*workflow.Sample{unknown, faulty(), lost()} {
			tally, err := newTally(record.LotTerms{AtLeast: &c.atLeast}, model, false, time.Time{})
			if err != nil {
				t.Fatal(err)
			}
			for range 100 - c.lost {
				tally.add(valued)
			}
			for range c.lost {
				tally.add(without)
			}
			lot := tally.summary(record.Origin{}, time.Time{})
			if lot.Verdict != c.want || (c.lost > 0 && (lot.Unmeasured.Kernels != int64(c.lost) || len(lot.Notes) != 1)) {
				t.Errorf("%+v: %s, as %s; %+v, %q", c, lot.Verdict, lot.Reason, lot.Unmeasured, lot.Notes)
			}
		}
	}
}

func newTestBook(t *testing.T) *Book {
	s, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return NewBook(s, record.Origin{Instrument: "line"}, true)
}

func TestMissedTriggersAreStoredWithTheOpenLot(t *testing.T) {
	book := newTestBook(t)
	book.Miss(7)
	if _, err := book.Open(t.Context(), record.LotTerms{}, pipeline.Product{}); err != nil {
		t.Fatal(err)
	}
	book.Miss(2)
	book.Miss(1)
	book.Wait()
	lot, err := NewBook(book.store, book.origin, true).Close(t.Context(), "")
	if err != nil || lot.LeftOut.Failed != 3 {
		t.Errorf("got %+v, %v", lot.LeftOut, err)
	}
}

func TestClosedLotsOutlastTheirResultsWithinTheirRoom(t *testing.T) {
	const room = 64 << 10
	const lots = 300
	book := newTestBook(t)
	for i := range lots {
		if _, err := book.Open(t.Context(), record.LotTerms{Lot: fmt.Sprint(i)}, pipeline.Product{}); err != nil {
			t.Fatal(err)
		}
		if _, err := book.Close(t.Context(), ""); err != nil {
			t.Fatal(err)
		}
		if err := book.Trim(room); err != nil {
			t.Fatal(err)
		}
	}
	if deleted, err := book.store.Prune(time.Now().Add(time.Hour)); err != nil || deleted != lots-1 {
		t.Fatal(deleted, err)
	}
	kept := 0
	bytes := 0
	for i := range lots {
		if _, err := book.Show(fmt.Sprint(i)); err == nil {
			kept++
		} else if kept > 0 {
			t.Errorf("lot %d went before an older one: %v", i, err)
		}
	}
	lines, err := book.store.Journal(book.listJournal(), lots)
	for _, line := range lines {
		bytes += copies * len(line)
	}
	if err != nil || len(lines) != kept || bytes > room || bytes < room*9/10 {
		t.Errorf("%d names and %d lines take %d bytes: %v", kept, len(lines), bytes, err)
	}
	for range 5 {
		if err := book.Trim(0); err != nil {
			t.Fatal(err)
		}
	}
	if list, err := book.List(); err != nil || len(list) != listLength {
		t.Errorf("%d lots are listed: %v", len(list), err)
	}
	if _, err := book.Open(t.Context(), record.LotTerms{Lot: "0"}, pipeline.Product{}); err != nil {
		t.Error(err)
	}
}
