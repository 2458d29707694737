package overview

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"spectrad/internal/hub/database"
	"spectrad/internal/train/robust"
)

// An instrument stands out by its modified z-score (Iglewicz and Hoaglin, How to Detect and Handle Outliers, 1993).
const (
	// scoreLimit is theirs, and madOfNormal the median absolute deviation of a standard normal distribution.
	scoreLimit  = 3.5
	madOfNormal = 0.6745
	// shownDays are compared, and the last recentDays of them scored: whole weeks, so that each has every shift.
	shownDays  = 28
	recentDays = 7
	// minInstruments is the fewest whose median and MAD outlast two that are wrong.
	minInstruments = 5
	// minReadings is the fewest with which an instrument is scored, and minPerDay the fewest instruments whose median is not
	// that of a wrong one.
	minReadings = 3
	minPerDay   = 3
	// resolution is the fraction of the figures' size below which a difference may be the rounding of sums.
	resolution = 1e-6
)

// CompareQuery picks a series, and a page of its instruments.
type CompareQuery struct {
	database.Series
	Offset uint64 `json:"offset,omitempty"`
	// Station and Instrument name one that is listed in any case.
	Station    string `json:"station,omitempty"`
	Instrument string `json:"instrument,omitempty"`
}

// Comparison sets each instrument's daily means against the fleet's.
type Comparison struct {
	Days []time.Time `json:"days"`
	// Median is that of the instruments' means on each day.
	Median []*float64 `json:"median"`
	// Scored is set if there are enough instruments to say that one stands out.
	Scored   bool `json:"scored"`
	Total    int  `json:"total"`
	Outliers int  `json:"outliers"`
	// Instruments has the outliers first.
	Instruments []Compared `json:"instruments"`
}

// Compared is one instrument.
type Compared struct {
	database.Place
	Means []*float64 `json:"means"`
	// Count is that of its recent readings. Recent and Earlier are the mean differences from each day's median.
	Count     int64    `json:"count"`
	Recent    *float64 `json:"recent,omitempty"`
	Earlier   *float64 `json:"earlier,omitempty"`
	Score     *float64 `json:"score,omitempty"`
	StandsOut bool     `json:"stands_out"`

	recent, earlier differences
}

// differences are those of readings from their days' medians.
type differences database.Sum

func (d *differences) add(s database.Sum, median float64) {
	n := float64(s.Count)
	d.Count += s.Count
	d.Total += s.Total - n*median
	d.Squares += s.Squares - 2*median*s.Total + n*median*median
}

func (d differences) mean() *float64 {
	if d.Count == 0 {
		return nil
	}
	return new(d.Total / float64(d.Count))
}

// variance needs two readings.
func (d differences) variance() float64 {
	n := float64(d.Count)
	return max(d.Squares-d.Total*d.Total/n, 0) / (n - 1)
}

func firstDay(now time.Time) time.Time {
	return now.UTC().Truncate(database.Day).Add(-(shownDays - 1) * database.Day)
}

func (o *Overview) comparison(ctx context.Context, q CompareQuery) (Comparison, error) {
	now, err := o.snapshot(ctx)
	if err != nil {
		return Comparison{}, err
	}
	c, err := o.compare(ctx, q.Series, now)
	if err != nil {
		return Comparison{}, err
	}
	page := []Compared{}
	for i, in := range c.Instruments {
		if isOnPage(i, q.Offset) || in.Place == (database.Place{Station: q.Station, Instrument: q.Instrument}) {
			page = append(page, in)
		}
	}
	c.Instruments = page
	return c, nil
}

func (o *Overview) compare(ctx context.Context, series database.Series, now snapshot) (Comparison, error) {
	first := firstDay(now.Time)
	days, err := o.db.Days(ctx, series, first, now.Time)
	if err != nil {
		return Comparison{}, err
	}
	retired := map[string]bool{}
	for _, s := range now.Stations {
		retired[s.Station] = s.Presence == database.Retired
	}
	days = slices.DeleteFunc(days, func(d database.Daily) bool { return retired[d.Station] })
	return compare(days, first, series.Measure), nil
}

// compare takes the sums of shownDays, from a first day on.
func compare(days []database.Daily, first time.Time, measure database.Measure) Comparison {
	var c Comparison
	for n := range shownDays {
		c.Days = append(c.Days, first.Add(time.Duration(n)*database.Day))
	}
	dayOf := func(d database.Daily) int { return int(d.Day.Sub(first) / database.Day) }
	meanOf := func(d database.Daily) float64 { return d.Total / float64(d.Count) }
	means := make([][]float64, shownDays)
	for _, d := range days {
		means[dayOf(d)] = append(means[dayOf(d)], meanOf(d))
	}
	c.Median = medians(means)

	places := map[database.Place]int{}
	for _, d := range days {
		if _, known := places[d.Place]; !known {
			places[d.Place] = len(c.Instruments)
			c.Instruments = append(c.Instruments, Compared{Place: d.Place, Means: make([]*float64, shownDays)})
		}
		in := &c.Instruments[places[d.Place]]
		day := dayOf(d)
		in.Means[day] = new(meanOf(d))
		period := &in.earlier
		if day >= shownDays-recentDays {
			period = &in.recent
		}
		period.add(d.Sum, *c.Median[day])
	}
	for i := range c.Instruments {
		in := &c.Instruments[i]
		in.Count = in.recent.Count
		in.Recent = in.recent.mean()
		in.Earlier = in.earlier.mean()
	}
	c.Total = len(c.Instruments)
	c.score(measure)
	slices.SortFunc(c.Instruments, furthestFirst)
	return c
}

// medians gives a day on which few instruments worked the median of all days.
func medians(means [][]float64) []*float64 {
	medians := make([]*float64, len(means))
	all := slices.Concat(means...)
	if len(all) == 0 {
		return medians
	}
	overall := robust.Median(all)
	for day, some := range means {
		switch {
		case len(some) >= minPerDay:
			medians[day] = new(robust.Median(some))
		case len(some) > 0:
			medians[day] = &overall
		}
	}
	return medians
}

// score takes as its scale the spread between instruments, but no less than an instrument's own standard error, so that
// one with few readings does not stand out by chance. That error is from its own variance, or the typical one if that is larger.
func (c *Comparison) score(measure database.Measure) {
	var scored []*Compared
	var offsets, variances []float64
	size := 0.0
	for i := range c.Instruments {
		in := &c.Instruments[i]
		if in.Count < minReadings {
			continue
		}
		scored = append(scored, in)
		offsets = append(offsets, *in.Recent)
		variances = append(variances, in.recent.variance())
		size = max(size, math.Abs(*in.Recent))
	}
	c.Scored = len(scored) >= minInstruments
	if !c.Scored {
		return
	}
	for _, median := range c.Median {
		size = max(size, magnitude(median))
	}
	centre := robust.Median(offsets)
	spread := max(robust.Median(robust.Deviations(offsets, centre))/madOfNormal, resolution*size, math.SmallestNonzeroFloat64)
	typical := robust.Median(variances)
	onlyHighIsBad := measure == database.NotOK || measure == database.ControlDeviation
	for i, in := range scored {
		standardError := math.Sqrt(max(variances[i], typical) / float64(in.Count))
		score := (offsets[i] - centre) / max(spread, standardError)
		in.Score = &score
		in.StandsOut = score > scoreLimit || (score < -scoreLimit && !onlyHighIsBad)
		if in.StandsOut {
			c.Outliers++
		}
	}
}

func magnitude(x *float64) float64 {
	if x == nil {
		return 0
	}
	return math.Abs(*x)
}

func furthestFirst(a, b Compared) int {
	switch {
	case a.StandsOut && !b.StandsOut:
		return -1
	case b.StandsOut && !a.StandsOut:
		return 1
	}
	return cmp.Or(cmp.Compare(magnitude(b.Score), magnitude(a.Score)), cmp.Compare(magnitude(b.Recent), magnitude(a.Recent)),
		cmp.Compare(a.Station, b.Station), cmp.Compare(a.Instrument, b.Instrument))
}
