package database

import (
	"context"

	"spectrad/internal/record"
)

// RetireHub has every hub on the archive let the stations go, or takes that back.
func (db *DB) RetireHub(ctx context.Context, retired bool) error {
	return db.write(ctx, func(t *transaction) error { return t.exec(`UPDATE archive SET retired = $1`, t.nowIf(retired)) })
}

// RetireStation stops waiting for a station and for its missing results, or takes that back. Its results stay.
func (db *DB) RetireStation(ctx context.Context, station string, retired bool) error {
	return db.write(ctx, func(t *transaction) error {
		changed, err := t.change(`UPDATE stations SET retired = $2 WHERE station = $1`, clean(station), t.nowIf(retired))
		if err != nil {
			return err
		}
		if changed == 0 {
			return record.Problemf(record.NotFound, "the hub knows no station %q: `spectrad hub status` lists them", station)
		}
		return nil
	})
}

func (t *transaction) nowIf(so bool) any {
	if !so {
		return nil
	}
	return timestamp(t.now)
}
