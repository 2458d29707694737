package overview

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/connect/rollout"
	"spectrad/internal/hub/database"
	"spectrad/internal/spectrum"
)

const (
	// snapshotLife is for how long one reading of the fleet serves all callers.
	snapshotLife = time.Second
	// behindAfter is how long results may be missing, since a status can overtake those that it counts.
	behindAfter = 10 * time.Second
	// pageRows is how many stations, instruments or trials a reply lists.
	pageRows = 50
)

// Concern is why a station wants a look.
type Concern string

// The concerns.
const (
	// Silent is a station that is offline, or has not been heard for some minutes.
	Silent  Concern = "silent"
	InAlarm Concern = "alarm"
	// Behind is one whose results are missing, or that has not carried out an order about a model.
	Behind    Concern = "behind"
	StandsOut Concern = "stands_out"
)

// worstFirst has silence first, since it may hide any of the others.
var worstFirst = []Concern{Silent, InAlarm, Behind, StandsOut}

// FleetQuery picks a page of stations.
type FleetQuery struct {
	// Name is a part of a station's.
	Name    string  `json:"name,omitempty"`
	Concern Concern `json:"concern,omitempty"`
	Offset  uint64  `json:"offset,omitempty"`
	// Keep names up to pageRows stations that are listed in any case, since somebody is reading about them.
	Keep []string `json:"keep,omitempty"`
}

// Fleet is how the whole stands, with a page of its stations.
type Fleet struct {
	Time time.Time      `json:"time"`
	Hubs []database.Hub `json:"hubs"`
	database.Tally
	SetAside uint64 `json:"set_aside"`
	// Total counts all stations, Concerns those with each, and Picked those that the query picks on all its pages.
	Total    int             `json:"total"`
	Concerns map[Concern]int `json:"concerns"`
	Picked   int             `json:"picked"`
	Trials   []Trial         `json:"trials"`
	Rollouts []Rollout       `json:"rollouts"`
	Stations []Station       `json:"stations"`
}

// Station is how one stands. Its alarms and instruments are as of Reported, by its own clock.
type Station struct {
	Station  string            `json:"station"`
	Presence database.Presence `json:"presence"`
	Heard    time.Time         `json:"heard,omitzero"`
	Concerns []Concern         `json:"concerns"`
	database.Tally
	Version     string           `json:"version,omitempty"`
	Reported    time.Time        `json:"reported,omitzero"`
	Alarms      []api.Alarm      `json:"alarms,omitempty"`
	Instruments []api.Instrument `json:"instruments,omitempty"`
	Outliers    []Outlier        `json:"outliers,omitempty"`
	// Slots has the models of every product, if the station takes orders. Orders are the latest about each.
	Slots  []rollout.Slot   `json:"slots,omitempty"`
	Orders []database.Order `json:"orders,omitempty"`
}

// snapshot is never changed once it is made.
type snapshot struct {
	database.Fleet
	taken time.Time
	// missingSince says since when each station has lacked results. It is zero for those that did at the first look.
	missingSince map[string]time.Time
}

func (o *Overview) snapshot(ctx context.Context) (snapshot, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if time.Since(o.latest.taken) < snapshotLife {
		return o.latest, nil
	}
	fleet, err := o.db.Fleet(ctx)
	if err != nil {
		return snapshot{}, err
	}
	next := snapshot{Fleet: fleet, taken: time.Now(), missingSince: map[string]time.Time{}}
	for _, s := range fleet.Stations {
		if s.Missing == 0 {
			continue
		}
		since, known := o.latest.missingSince[s.Station]
		if !known {
			since = o.latest.taken
		}
		next.missingSince[s.Station] = since
	}
	o.latest = next
	return next, nil
}

func (now snapshot) describe(from database.Station, surveyed *survey) Station {
	s := Station{Station: from.Station, Presence: from.Presence, Heard: from.Heard, Tally: from.Tally, Concerns: []Concern{}}
	s.Outliers = surveyed.outliers[s.Station]
	s.Slots = surveyed.slots[s.Station]
	s.Orders = surveyed.orders[s.Station]
	if from.Status != nil {
		s.Version = from.Status.Version
		s.Reported = from.Status.Time
		s.Alarms = from.Status.Alarms
		s.Instruments = from.Status.Instruments
	}
	if s.Presence == database.Retired {
		return s
	}
	lacksResults := s.Missing > 0 && now.taken.Sub(now.missingSince[s.Station]) > behindAfter
	has := map[Concern]bool{
		Silent:    s.Presence != database.Online,
		InAlarm:   len(s.Alarms) > 0,
		Behind:    lacksResults || slices.ContainsFunc(s.Orders, isOpen),
		StandsOut: len(s.Outliers) > 0,
	}
	for _, concern := range worstFirst {
		if has[concern] {
			s.Concerns = append(s.Concerns, concern)
		}
	}
	return s
}

// gravity has a bit for each concern, the highest for the worst.
func (s Station) gravity() int {
	if s.Presence == database.Retired {
		return -1
	}
	gravity := 0
	for _, concern := range s.Concerns {
		gravity += 1 << (len(worstFirst) - slices.Index(worstFirst, concern))
	}
	return gravity
}

func (q FleetQuery) picks(s Station) bool {
	isNamed := strings.Contains(spectrum.Fold(s.Station), spectrum.Fold(q.Name))
	return isNamed && (q.Concern == "" || slices.Contains(s.Concerns, q.Concern))
}

func (o *Overview) fleet(ctx context.Context, q FleetQuery) (Fleet, error) {
	now, err := o.snapshot(ctx)
	if err != nil {
		return Fleet{}, err
	}
	surveyed := o.survey.Load()
	all := make([]Station, len(now.Stations))
	for i, s := range now.Stations {
		all[i] = now.describe(s, surveyed)
	}
	slices.SortStableFunc(all, func(a, b Station) int { return cmp.Compare(b.gravity(), a.gravity()) })

	fleet := Fleet{
		Time: now.Time, Hubs: now.Hubs, Tally: now.Tally, Total: len(all), Concerns: map[Concern]int{},
		Trials: trials(all), Rollouts: rollouts(all), Stations: []Station{},
	}
	for _, count := range now.SetAside {
		fleet.SetAside += count
	}
	keep := q.Keep[:min(len(q.Keep), pageRows)]
	for _, s := range all {
		for _, concern := range s.Concerns {
			fleet.Concerns[concern]++
		}
		isListed := slices.Contains(keep, s.Station)
		if q.picks(s) {
			isListed = isListed || isOnPage(fleet.Picked, q.Offset)
			fleet.Picked++
		}
		if isListed {
			fleet.Stations = append(fleet.Stations, s)
		}
	}
	return fleet, nil
}

func isOnPage(place int, offset uint64) bool {
	return uint64(place) >= offset && uint64(place)-offset < pageRows
}
