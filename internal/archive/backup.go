package archive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"spectrad/internal/api"
	"spectrad/internal/console"
	"spectrad/internal/evidence"
	"spectrad/internal/lineup"
	"spectrad/internal/rescue"
	"spectrad/store"
	"spectrad/store/session"
)

// Backup makes a new data folder with the store, the station's key, its users, its models
// and the session files. It appears under its name only when it is whole.
func (a Archive) Backup(ctx context.Context, target string) error {
	target = filepath.Clean(target)
	if _, err := os.Lstat(target); err == nil {
		return fmt.Errorf("%s is there already, and was left alone: name a new folder", target)
	}
	draft, err := os.MkdirTemp(filepath.Dir(target), ".backup")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	// The store goes first, so that the session files have the frames of all its results.
	if err := a.copyStore(ctx, filepath.Join(draft, store.FileName)); err != nil {
		return err
	}
	files, err := session.List(a.Dir)
	sessions, shelf := filepath.Join(draft, session.FolderName), filepath.Join(draft, lineup.ShelfFolder)
	if err := errors.Join(err, os.Mkdir(sessions, 0o700), os.Mkdir(shelf, 0o700)); err != nil {
		return err
	}
	// The store may say that a model on the shelf is the one in use.
	names, _ := fs.Glob(os.DirFS(a.Dir), lineup.ShelfFolder+"/*.model")
	names = append(names, evidence.KeyName, console.UsersFile)
	for _, file := range files {
		// The station may thin a file in the meantime.
		names = append(names, filepath.Join(session.FolderName, filepath.Base(file.Path)))
		if !file.Thinned {
			names = append(names, filepath.Join(session.FolderName, filepath.Base(file.ThinnedPath())))
		}
	}
	for _, name := range names {
		if err := errors.Join(ctx.Err(), copyIfThere(filepath.Join(a.Dir, name), filepath.Join(draft, name))); err != nil {
			return err
		}
	}
	if err := errors.Join(store.SyncDir(sessions), store.SyncDir(shelf), store.SyncDir(draft)); err != nil {
		return err
	}
	return errors.Join(os.Rename(draft, target), store.SyncDir(filepath.Dir(target)))
}

func (a Archive) copyStore(ctx context.Context, path string) error {
	stream, err := api.NewClient(a.Dir).Backup(ctx)
	if err == nil {
		return save(path, stream)
	}
	if !errors.Is(err, api.ErrNotRunning) {
		return err
	}
	results, err := store.OpenReadOnly(a.Dir)
	if err != nil {
		return err
	}
	defer results.Close()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(results.Backup(file), file.Sync(), file.Close())
}

func copyIfThere(from, to string) error {
	file, err := os.Open(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return save(to, file)
}

// save closes what it reads.
func save(path string, content io.ReadCloser) error {
	defer content.Close()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Sync(), file.Close())
}

// Health is what a check of a data folder found.
type Health struct {
	Results  uint64 `json:"results"`
	Sessions int    `json:"sessions"`
	// Damage has a sentence for each damaged file.
	Damage []string `json:"damage"`
}

// Verify checks the store's structure, and every record's checksum in it and in the session files.
func (a Archive) Verify(ctx context.Context, check rescue.Check) (health Health, err error) {
	health.Damage = []string{}
	if health.Results, err = a.checkStore(ctx, check); errors.Is(err, store.ErrDamaged) {
		health.Damage, err = append(health.Damage, err.Error()), nil
	}
	files, listErr := session.List(a.Dir)
	for _, file := range files {
		health.Sessions++
		for _, err := range session.Results(file.Path) {
			if ctx.Err() != nil {
				return health, ctx.Err()
			}
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				health.Damage = append(health.Damage, err.Error())
			}
		}
	}
	return health, errors.Join(err, listErr)
}

// checkStore checks a copy if the station holds the store.
func (a Archive) checkStore(ctx context.Context, check rescue.Check) (uint64, error) {
	stream, err := api.NewClient(a.Dir).Backup(ctx)
	if errors.Is(err, api.ErrNotRunning) {
		return check(ctx, filepath.Join(a.Dir, store.FileName))
	}
	if err != nil {
		return 0, err
	}
	dir, err := os.MkdirTemp("", "spectrad-verify")
	if err != nil {
		return 0, errors.Join(err, stream.Close())
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, store.FileName)
	if err := save(path, stream); err != nil {
		return 0, err
	}
	return check(ctx, path)
}
