package database

import (
	"context"
	"slices"
	"strings"

	"spectrad/internal/config"
	"spectrad/internal/record"
)

const maxGroups = 1000

// Target is a station, or one of its instruments.
type Target struct {
	Station    string `json:"station"`
	Instrument string `json:"instrument,omitempty"`
}

func (t Target) String() string { return strings.TrimSuffix(t.Station+"/"+t.Instrument, "/") }

// Group is a name for some targets.
type Group struct {
	Name    string   `json:"name"`
	Members []Target `json:"members"`
}

// SetGroup replaces a group's members by those that some names stand for. Without any it deletes the group.
func (db *DB) SetGroup(ctx context.Context, name string, members []string) error {
	if !config.IsName(name) {
		return record.Problemf(record.Invalid, "a group's name must be 1 to 64 letters, digits, _ or -")
	}
	return db.write(ctx, func(t *transaction) error {
		targets, err := t.resolve(members)
		if err != nil {
			return err
		}
		deleted, err := t.change(`DELETE FROM group_members WHERE name = $1`, name)
		if err != nil {
			return err
		}
		if len(members) == 0 && deleted == 0 {
			return record.Problemf(record.NotFound, "there is no group %s", name)
		}
		if len(members) == 0 {
			return nil
		}
		return t.addGroup(name, targets)
	})
}

func (t *transaction) addGroup(name string, members []Target) error {
	var namesakes, groups int
	err := t.row(`SELECT (SELECT count(*) FROM stations WHERE station = $1), (SELECT count(DISTINCT name) FROM group_members)`,
		[]any{name}, &namesakes, &groups)
	switch {
	case err != nil:
		return err
	case namesakes > 0:
		return record.Problemf(record.Invalid, "%s is a station's name", name)
	case groups >= maxGroups:
		return record.Problemf(record.Invalid, "the hub keeps at most %d groups", maxGroups)
	}
	var rows []Row
	for _, member := range members {
		rows = append(rows, Row{name, member.Station, member.Instrument})
	}
	_, err = t.insert(table("group_members", "name station instrument"), rows...)
	return err
}

// groups leaves out the stations that are retired.
func (t *transaction) groups() ([]Group, error) {
	groups := []Group{}
	var name string
	var member Target
	const query = `SELECT name, station, instrument FROM group_members JOIN stations USING (station)
		WHERE retired IS NULL ORDER BY name, station, instrument`
	err := t.each(query, nil, []any{&name, &member.Station, &member.Instrument}, func() {
		if len(groups) == 0 || groups[len(groups)-1].Name != name {
			groups = append(groups, Group{Name: name})
		}
		last := &groups[len(groups)-1]
		last.Members = append(last.Members, member)
	})
	return groups, err
}

// resolve gives, once each, the targets of names that are GROUP, STATION or STATION/INSTRUMENT.
func (t *transaction) resolve(names []string) (targets []Target, err error) {
	groups, err := t.groups()
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		name = strings.TrimSpace(name)
		if i := slices.IndexFunc(groups, func(g Group) bool { return g.Name == name }); i >= 0 {
			targets = append(targets, groups[i].Members...)
			continue
		}
		station, instrument, _ := strings.Cut(name, "/")
		var known int
		if err := t.row(`SELECT count(*) FROM stations WHERE station = $1 AND retired IS NULL`, []any{short(station)}, &known); err != nil {
			return nil, err
		}
		if known == 0 || (instrument != "" && !config.IsName(instrument)) {
			return nil, record.Problemf(record.NotFound,
				"%.130q is no group, and no station in service: `spectrad hub status` lists the stations", name)
		}
		targets = append(targets, Target{Station: station, Instrument: instrument})
	}
	slices.SortFunc(targets, func(a, b Target) int { return strings.Compare(a.String(), b.String()) })
	return slices.Compact(targets), nil
}
