package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path"
	"slices"

	"spectrad/internal/connect/rollout"
	"spectrad/internal/record"
)

// recordingsKept bounds them at 3.2 GiB. One of a spectrum takes little more than its model.
const recordingsKept = 50

// AskForRecording orders that of a result in a station's present store, unless the hub has it or has asked already.
func (db *DB) AskForRecording(ctx context.Context, station string, seq uint64, signer Signer) (order Order, err error) {
	err = db.write(ctx, func(t *transaction) error {
		var store string
		err := t.row(`SELECT store FROM stations WHERE station = $1 AND store IS NOT NULL`, []any{short(station)}, &store)
		if errors.Is(err, sql.ErrNoRows) {
			return record.Problemf(record.NotFound, "the hub knows no station %.64q: `spectrad hub status` lists them", station)
		}
		if err != nil {
			return err
		}
		earlier, err := t.orders(`WHERE station = $1 AND action = 'recording' AND (state = 'waiting' OR (state = 'done' AND file IS NOT NULL))`,
			station)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(earlier, func(o Order) bool { return o.Store == store && o.Seq == seq }); i >= 0 {
			order = earlier[i]
			return nil
		}
		order, err = t.addOrder(signer, rollout.Order{Station: station, Action: rollout.Recording, Store: store, Seq: seq})
		return err
	})
	return order, err
}

// addRecorded keeps a piece only if it is the next of a recording that was asked for.
func (t *transaction) addRecorded(station string, piece *rollout.Transfer) error {
	asked, err := t.orders(`WHERE station = $1 AND id = $2 AND action = 'recording' AND state = 'waiting'`, station, short(piece.ID))
	if err != nil || len(asked) == 0 {
		return err
	}
	order := asked[0]
	file := fmt.Sprintf("%s/%d/%s", station, order.Number, piece.Digest)
	if file != order.file {
		if err := t.beginRecording(order, file); err != nil {
			return err
		}
	}
	size, err := t.fileSize(file)
	if err != nil || size != piece.Offset {
		return err
	}
	return t.addPiece(file, size, piece.Data)
}

func (t *transaction) beginRecording(order Order, file string) error {
	// SQLite wants a limit beside an offset.
	oldest, err := t.orders(`WHERE file IS NOT NULL AND state <> 'waiting' ORDER BY given DESC LIMIT $1 OFFSET $1`, recordingsKept)
	if err != nil {
		return err
	}
	for _, old := range append(oldest, order) {
		if err := t.dropRecording(old); err != nil {
			return err
		}
	}
	return t.exec(`UPDATE orders SET file = $3 WHERE station = $1 AND number = $2`, order.Station, order.Number, file)
}

func (t *transaction) dropRecording(order Order) error {
	if err := t.deleteFile(order.file); err != nil {
		return err
	}
	return t.exec(`UPDATE orders SET file = NULL WHERE station = $1 AND number = $2`, order.Station, order.Number)
}

// Recording is the session file that an order has brought. One that is not whole is dropped, so that it can be asked for anew.
func (db *DB) Recording(ctx context.Context, done Order) (file []byte, err error) {
	err = db.read(ctx, func(t *transaction) error {
		file, err = t.wholeFile(done.file)
		return err
	})
	if err != nil || rollout.Digest(file) == path.Base(done.file) {
		return file, err
	}
	if err := db.write(ctx, func(t *transaction) error { return t.dropRecording(done) }); err != nil {
		return nil, err
	}
	return nil, record.Problemf(record.TransferDamaged, "the hub does not have the whole recording: ask again")
}
