package database

import (
	"context"
	"math"
	"time"

	"spectrad/internal/record"
)

const (
	// Day is the period of a sum. Days begin at midnight UTC.
	Day = 24 * time.Hour
	// maxSummed leaves out a number whose square could overflow a sum.
	maxSummed = 1e100
	// MaxSeries is the most that are listed.
	MaxSeries = 500
)

// Measure is what instruments are compared by.
type Measure string

// The measures.
const (
	// Value is a number in a result, where that is ok.
	Value Measure = "value"
	// NotOK is 1 for a result that is not ok, and otherwise 0.
	NotOK Measure = "not_ok"
	// ControlDeviation is that of a control sample's spectrum, and ControlValue how far a value of it is from the registered one.
	ControlDeviation Measure = "control_deviation"
	ControlValue     Measure = "control_value"
)

// Series names figures that can be compared between instruments.
type Series struct {
	Measure Measure `json:"measure"`
	Product string  `json:"product,omitempty"`
	// Model tells the goods apart where results name no product.
	Model string `json:"model,omitempty"`
	Name  string `json:"name,omitempty"`
}

// Place names an instrument within the fleet.
type Place struct {
	Station    string `json:"station"`
	Instrument string `json:"instrument"`
}

// Sum is enough for the mean and the variance of some numbers.
type Sum struct {
	Count          int64
	Total, Squares float64
}

// Daily is the sum of one instrument's day.
type Daily struct {
	Place
	Day time.Time
	Sum
}

var (
	dailyTable = Table{
		Name: "daily", Columns: []string{"measure", "product", "model", "name", "day", "station", "instrument", "count", "total", "squares"},
		onConflict: `(measure, product, model, name, day, station, instrument) DO UPDATE
			SET count = daily.count + excluded.count, total = daily.total + excluded.total, squares = daily.squares + excluded.squares`,
	}
	seriesTable = Table{
		Name: "daily_series", Columns: []string{"measure", "product", "model", "name", "unit", "latest"},
		onConflict: `(measure, product, model, name) DO UPDATE SET unit = excluded.unit, latest = excluded.latest
			WHERE excluded.latest > daily_series.latest`,
	}
)

type sumKey struct {
	Series
	Place
	day time.Time
}

// sums are yet to be added to the table daily.
type sums struct {
	byKey map[sumKey]Sum
	units map[Series]string
}

func newSums() sums { return sums{byKey: map[sumKey]Sum{}, units: map[Series]string{}} }

func (s sums) add(series Series, unit string, place Place, at time.Time, x float64) {
	if math.Abs(x) > maxSummed {
		return
	}
	series.Product = short(series.Product)
	series.Model = short(series.Model)
	series.Name = short(series.Name)
	place.Instrument = short(place.Instrument)
	key := sumKey{Series: series, Place: place, day: at.UTC().Truncate(Day)}
	if key.day.IsZero() {
		return
	}
	sum := s.byKey[key]
	s.byKey[key] = Sum{Count: sum.Count + 1, Total: sum.Total + x, Squares: sum.Squares + x*x}
	s.units[series] = short(unit)
}

func (t *transaction) addSums(s sums) error {
	var daily, series []Row
	latest := map[Series]time.Time{}
	for k, sum := range s.byKey {
		daily = append(daily, Row{
			string(k.Measure), k.Product, k.Model, k.Name, timestamp(k.day), k.Station, k.Instrument, sum.Count, sum.Total, sum.Squares,
		})
		if k.day.After(latest[k.Series]) {
			latest[k.Series] = k.day
		}
	}
	for k, day := range latest {
		series = append(series, Row{string(k.Measure), k.Product, k.Model, k.Name, s.units[k], timestamp(day)})
	}
	if _, err := t.insert(dailyTable, daily...); err != nil {
		return err
	}
	_, err := t.insert(seriesTable, series...)
	return err
}

// addControl stores and sums a reading once, though every status repeats it.
func (t *transaction) addControl(place Place, c record.ControlReading) error {
	row := Row{place.Station, place.Instrument, timestamp(c.Time), text(c.Name), c.Deviation, c.Shift, text(c.Problem)}
	added, err := t.insert(controlsTable, row)
	if err != nil || added == 0 {
		return err
	}
	s := newSums()
	s.add(Series{Measure: ControlDeviation}, "", place, c.Time, c.Deviation)
	for _, v := range c.Values {
		s.add(Series{Measure: ControlValue, Product: v.Product, Name: v.Column}, v.Unit, place, c.Time, v.Value-v.Registered.Value)
	}
	return t.addSums(s)
}

// Listed is a series with its unit.
type Listed struct {
	Series
	Unit string `json:"unit,omitempty"`
}

// SeriesSince lists those with figures from a day on.
func (db *DB) SeriesSince(ctx context.Context, since time.Time) (list []Listed, err error) {
	const query = `SELECT measure, product, model, name, unit FROM daily_series WHERE latest >= $1
		ORDER BY latest DESC, product, model, measure, name LIMIT $2`
	var s Listed
	err = db.read(ctx, func(t *transaction) error {
		return t.each(query, []any{timestamp(since), MaxSeries}, []any{&s.Measure, &s.Product, &s.Model, &s.Name, &s.Unit},
			func() { list = append(list, s) })
	})
	return list, err
}

// Days returns a series' sums from one day to another, with both ends.
func (db *DB) Days(ctx context.Context, s Series, first, last time.Time) (days []Daily, err error) {
	const query = `SELECT station, instrument, day, count, total, squares FROM daily
		WHERE measure = $1 AND product = $2 AND model = $3 AND name = $4 AND day >= $5 AND day <= $6`
	args := []any{short(string(s.Measure)), short(s.Product), short(s.Model), short(s.Name), timestamp(first), timestamp(last)}
	var d Daily
	err = db.read(ctx, func(t *transaction) error {
		return t.each(query, args, []any{&d.Station, &d.Instrument, scannedTime{&d.Day}, &d.Count, &d.Total, &d.Squares},
			func() { days = append(days, d) })
	})
	return days, err
}
