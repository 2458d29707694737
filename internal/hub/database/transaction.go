package database

import (
	"context"
	"database/sql"
	"strings"
	"time"
)

// transaction lasts no longer than its context.
type transaction struct {
	ctx  context.Context
	db   *DB
	conn *sql.Conn
	tx   *sql.Tx
	// now is when it began.
	now    time.Time
	writes bool
	// retired is set, for a writer, if the hub is.
	retired bool
}

// write commits all that do does, or nothing. Writers take turns, so what one reads stays true until it commits.
func (db *DB) write(ctx context.Context, do func(*transaction) error) error {
	if err := db.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer db.turn.Release(1)
	return db.transact(ctx, db.writer, nil, func(t *transaction) error {
		t.writes = true
		if err := t.row(`UPDATE archive SET writes = writes + 1 RETURNING retired IS NOT NULL`, nil, &t.retired); err != nil {
			return err
		}
		return do(t)
	})
}

// read sees the archive as of one moment, and holds up no writer.
func (db *DB) read(ctx context.Context, do func(*transaction) error) error {
	return db.transact(ctx, db.readers, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead}, do)
}

func (db *DB) transact(ctx context.Context, pool *sql.DB, options *sql.TxOptions, do func(*transaction) error) error {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	tx, err := conn.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // it does nothing after a commit
	if err := do(&transaction{ctx: ctx, db: db, conn: conn, tx: tx, now: time.Now()}); err != nil {
		return err
	}
	return tx.Commit()
}

// statement prepares a text once for each connection. Only writers use it, and only for a bounded set of texts.
func (t *transaction) statement(text string) (*sql.Stmt, error) {
	prepared, found := t.db.prepared.Load(text)
	if !found {
		fresh, err := t.db.writer.PrepareContext(t.ctx, text)
		if err != nil {
			return nil, err
		}
		prepared, _ = t.db.prepared.LoadOrStore(text, fresh)
	}
	return t.tx.StmtContext(t.ctx, prepared.(*sql.Stmt)), nil
}

// change returns how many rows a statement has changed.
func (t *transaction) change(text string, args ...any) (int64, error) {
	statement, err := t.statement(text)
	if err != nil {
		return 0, err
	}
	result, err := statement.ExecContext(t.ctx, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (t *transaction) exec(text string, args ...any) error {
	_, err := t.change(text, args...)
	return err
}

func (t *transaction) row(text string, args []any, into ...any) error {
	found := false
	if err := t.each(text, args, into, func() { found = true }); err != nil {
		return err
	}
	if !found {
		return sql.ErrNoRows
	}
	return nil
}

func (t *transaction) query(text string, args []any) (*sql.Rows, error) {
	if !t.writes {
		return t.tx.QueryContext(t.ctx, text, args...)
	}
	statement, err := t.statement(text)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(t.ctx, args...)
}

// each scans every row of a query into the same places, and then calls visit, which may put no query itself.
func (t *transaction) each(text string, args, into []any, visit func()) error {
	rows, err := t.query(text, args)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

// Row has a value for each of a table's columns.
type Row []any

// Table names the columns that rows are inserted into.
type Table struct {
	Name    string
	Columns []string
	// onConflict says what becomes of a row whose key is taken.
	onConflict string
}

// table passes over rows whose key is taken.
func table(name, columns string) Table {
	return Table{Name: name, Columns: strings.Fields(columns), onConflict: "DO NOTHING"}
}

// inChunks calls do with the arguments of up to 256 rows at a time. Chunks come in few sizes, so statements do too.
func inChunks(rows []Row, do func(count int, args []any) error) error {
	const largest = 256
	const step = 4
	var args []any
	for size := largest; size > 0; size /= step {
		for ; len(rows) >= size; rows = rows[size:] {
			args = args[:0]
			for _, row := range rows[:size] {
				args = append(args, row...)
			}
			if err := do(size, args); err != nil {
				return err
			}
		}
	}
	return nil
}

// tuples writes so many rows of placeholders, each in the place of a ? in a pattern.
func (db *DB) tuples(count int, pattern string) string {
	var text strings.Builder
	n := 0
	for row := range count {
		if row > 0 {
			text.WriteByte(',')
		}
		for i, part := range strings.Split(pattern, "?") {
			if i > 0 {
				n++
				text.WriteString(db.placeholder(n))
			}
			text.WriteString(part)
		}
	}
	return text.String()
}

// insertion is the key of an INSERT's text.
type insertion struct {
	table string
	rows  int
}

func (db *DB) insertText(into Table, rows int) string {
	key := insertion{table: into.Name, rows: rows}
	if text, found := db.insertions.Load(key); found {
		return text.(string)
	}
	pattern := "(?" + strings.Repeat(",?", len(into.Columns)-1) + ")"
	text := "INSERT INTO " + into.Name + " (" + strings.Join(into.Columns, ",") + ") VALUES " + db.tuples(rows, pattern) +
		" ON CONFLICT " + into.onConflict
	db.insertions.Store(key, text)
	return text
}

// insert returns how many rows it added or changed.
func (t *transaction) insert(into Table, rows ...Row) (added int64, err error) {
	err = inChunks(rows, func(count int, args []any) error {
		changed, err := t.change(t.db.insertText(into, count), args...)
		added += changed
		return err
	})
	return added, err
}
