package database

import (
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

const (
	// copyFrom is the number of rows from which COPY saves more than its further round trips cost.
	copyFrom = 256
	// copyPause is how long after a repeat more are expected, as they are beside another hub. A COPY fails on the first.
	copyPause = time.Minute
	// uniqueViolation is PostgreSQL's code for a key that is taken.
	uniqueViolation = "23505"
)

// insertMany is insert, by PostgreSQL's COPY where that is likely to succeed. It takes half the time.
func (t *transaction) insertMany(into Table, rows []Row) (added int64, err error) {
	if !t.db.IsFile() && len(rows) >= copyFrom && time.Since(t.db.repeatedAt) > copyPause {
		added, err = t.copy(into, rows)
		if added > 0 || err != nil {
			return added, err
		}
	}
	added, err = t.insert(into, rows...)
	if added < int64(len(rows)) {
		t.db.repeatedAt = time.Now()
	}
	return added, err
}

// copy adds all the rows, or none if a key is taken.
func (t *transaction) copy(into Table, rows []Row) (added int64, err error) {
	if err := t.exec(`SAVEPOINT copying`); err != nil {
		return 0, err
	}
	source := pgx.CopyFromSlice(len(rows), func(i int) ([]any, error) { return rows[i], nil })
	err = t.conn.Raw(func(conn any) (err error) {
		added, err = conn.(*stdlib.Conn).Conn().CopyFrom(t.ctx, pgx.Identifier{into.Name}, into.Columns, source)
		return err
	})
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == uniqueViolation {
		return 0, t.exec(`ROLLBACK TO copying`)
	}
	return added, err
}
