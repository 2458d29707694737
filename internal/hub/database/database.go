// Package database is a hub's archive, in SQLite or PostgreSQL. The two share every query and migration; this file and
// copy.go have all that tells them apart.
package database

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	"golang.org/x/sync/semaphore"
	_ "modernc.org/sqlite" // registers the driver

	"spectrad/internal/config"
	"spectrad/internal/fsutil"
)

// FileName is the SQLite database's within a hub's data folder.
const FileName = "hub.db"

const (
	maxReaders     = 4
	connectTimeout = 10 * time.Second
	// migrationTimeout is how long a hub waits for another to migrate.
	migrationTimeout = 5 * time.Minute
)

const (
	sqliteSettings = "_pragma=busy_timeout(30000)"
	// The writer syncs each commit, since a receipt rests on it. Its cache holds the pages of a batch, and a checkpoint
	// once in 64 MB, not 4, writes those of the indexes less often.
	sqliteWriterSettings = "&_txlock=immediate&_pragma=journal_mode(wal)&_pragma=synchronous(full)&_pragma=temp_store(memory)" +
		"&_pragma=cache_size(-16384)&_pragma=wal_autocheckpoint(16384)&_pragma=journal_size_limit(134217728)"
)

// postgresSettings sync each commit too, and end the turn of a hub that has frozen. All queries go by an index, and
// a plan that was made while a table was small must not say otherwise.
const postgresSettings = `SET idle_in_transaction_session_timeout = '20s'; SET enable_seqscan = off; SET jit = off;
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`

//go:embed migrations/*.sql
var migrations embed.FS

// ErrUnfit means that the database can be reached, but cannot serve as it is.
var ErrUnfit = errors.New("the database is unfit")

// DB is an archive. It is safe for concurrent use, also by several processes.
type DB struct {
	// writer has connections of its own, so that no reader keeps it waiting. Only the holder of turn writes.
	readers, writer *sql.DB
	turn            *semaphore.Weighted
	// path is SQLite's file, and empty for PostgreSQL.
	path string
	// Name says where the archive is, without a password.
	Name string

	// repeatedAt is when rows were last found to be there already. It belongs to the holder of turn.
	repeatedAt time.Time
	// prepared has an *sql.Stmt for each text that a writer has used, and insertions the text of each insertion.
	prepared, insertions sync.Map
}

// Open makes no connection yet, and no file.
func Open(c config.Hub) (*DB, error) {
	open := openSQLite
	if c.Database != "" {
		open = openPostgres
	}
	db, err := open(c)
	if err != nil {
		return nil, err
	}
	db.turn = semaphore.NewWeighted(1)
	db.readers.SetMaxOpenConns(maxReaders)
	db.readers.SetMaxIdleConns(maxReaders)
	return db, nil
}

func openSQLite(c config.Hub) (*DB, error) {
	path := filepath.Join(string(c.DataDir), FileName)
	address := url.URL{Scheme: "file", Path: path, RawQuery: sqliteSettings}
	readers, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	writer, err := sql.Open("sqlite", address.String()+sqliteWriterSettings)
	if err != nil {
		return nil, err
	}
	return &DB{readers: readers, writer: writer, path: path, Name: path}, nil
}

func openPostgres(c config.Hub) (*DB, error) {
	settings, err := pgx.ParseConfig(c.Database)
	if err != nil {
		// The library leaves the password out of its message.
		return nil, fmt.Errorf("hub.database: %w", err)
	}
	if c.PasswordFile != "" {
		settings.Password, err = c.PasswordFile.Secret()
		if err != nil {
			return nil, fmt.Errorf("hub.password_file: %w", err)
		}
	}
	if settings.ConnectTimeout == 0 {
		settings.ConnectTimeout = connectTimeout
	}
	connector := stdlib.GetConnector(*settings, stdlib.OptionAfterConnect(prepareSession))
	name := fmt.Sprintf("postgres://%s:%d/%s", settings.Host, settings.Port, settings.Database)
	return &DB{readers: sql.OpenDB(connector), writer: sql.OpenDB(connector), Name: name}, nil
}

func prepareSession(ctx context.Context, conn *pgx.Conn) error {
	if encoding := conn.PgConn().ParameterStatus("server_encoding"); encoding != "UTF8" && encoding != "SQL_ASCII" {
		return fmt.Errorf("%w: its encoding is %s: make one with ENCODING 'UTF8'", ErrUnfit, encoding)
	}
	_, err := conn.Exec(ctx, postgresSettings)
	return err
}

// IsFile reports whether the archive is SQLite's, and so has no server that may be back in a while.
func (db *DB) IsFile() bool { return db.path != "" }

// placeholder is the nth of a long statement. SQLite looks each numbered one up in a list of them all.
func (db *DB) placeholder(n int) string {
	if db.IsFile() {
		return "?"
	}
	return "$" + strconv.Itoa(n)
}

// Migrate makes the tables, or brings them up to date. Of several hubs, one does so while the others wait.
func (db *DB) Migrate(ctx context.Context) error {
	if db.IsFile() {
		turn, err := fsutil.Lock(ctx, filepath.Dir(db.path), migrationTimeout)
		if err != nil {
			return err
		}
		defer turn.Close()
	}
	provider, err := db.migrator()
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("%s: %w", db.Name, err)
	}
	return db.Check(ctx)
}

func (db *DB) migrator() (*goose.Provider, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	if db.IsFile() {
		return goose.NewProvider(goose.DialectSQLite3, db.writer, files)
	}
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, uint64(migrationTimeout.Seconds())))
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(goose.DialectPostgres, db.writer, files, goose.WithSessionLocker(locker))
}

// Check returns an error unless the tables are those of this release. It makes nothing.
func (db *DB) Check(ctx context.Context) error {
	if _, err := os.Stat(db.path); db.IsFile() && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no archive at %s yet: `spectrad hub run` makes it", db.Name)
	}
	if err := db.readers.PingContext(ctx); err != nil {
		return fmt.Errorf("%s: %w", db.Name, err)
	}
	provider, err := db.migrator()
	if err != nil {
		return err
	}
	sources := provider.ListSources()
	wanted := sources[len(sources)-1].Version
	var version int64
	if err := db.readers.QueryRowContext(ctx, `SELECT max(version_id) FROM goose_db_version`).Scan(&version); err != nil {
		return fmt.Errorf("%s holds no archive yet: `spectrad hub run` makes it (%w)", db.Name, err)
	}
	switch {
	case version < wanted:
		return fmt.Errorf("the tables of %s are not up to date: `spectrad hub run` makes them so", db.Name)
	case version > wanted:
		return fmt.Errorf("%w: %s has the tables of version %d, and this spectrad knows %d: upgrade spectrad", ErrUnfit, db.Name, version, wanted)
	}
	return nil
}

// Pool is the writer's connections, for measuring the database without the hub.
func (db *DB) Pool() *sql.DB { return db.writer }

// Close ends the connections.
func (db *DB) Close() error {
	defer db.readers.Close()
	return db.writer.Close()
}
