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
	"spectrad/internal/datadir"
	"spectrad/internal/datadir/outfile"
	"spectrad/internal/fsutil"
	"spectrad/internal/modelstore"
	"spectrad/internal/workflow/evidence"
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
	if err := outfile.CheckPlace(target); err != nil {
		return err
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
	if err := a.copyFiles(ctx, draft); err != nil {
		return err
	}
	return fsutil.Rename(draft, target)
}

// copyFiles copies all that a backup has beside the store.
func (a Archive) copyFiles(ctx context.Context, draft string) error {
	names, err := a.filesToCopy()
	if err != nil {
		return err
	}
	folders := []string{session.FolderName, modelstore.FolderName}
	for _, folder := range folders {
		if err := os.Mkdir(filepath.Join(draft, folder), 0o700); err != nil {
			return err
		}
	}
	for _, name := range names {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := copyIfThere(filepath.Join(a.Dir, name), filepath.Join(draft, name)); err != nil {
			return err
		}
	}
	for _, folder := range folders {
		if err := fsutil.SyncDir(filepath.Join(draft, folder)); err != nil {
			return err
		}
	}
	return nil
}

// filesToCopy names files within the data folder, some of which may not be there.
func (a Archive) filesToCopy() ([]string, error) {
	// The store may say that one of these models is the one in use.
	names, err := fs.Glob(os.DirFS(a.Dir), modelstore.FolderName+"/*.model")
	if err != nil {
		return nil, err
	}
	names = append(names, evidence.KeyName, datadir.UsersFile)
	sessions, err := session.List(a.Dir)
	if err != nil {
		return nil, err
	}
	for _, file := range sessions {
		names = append(names, filepath.Join(session.FolderName, filepath.Base(file.Path)))
		// The station may thin a file in the meantime.
		if !file.Thinned {
			names = append(names, filepath.Join(session.FolderName, filepath.Base(file.ThinnedPath())))
		}
	}
	return names, nil
}

func (a Archive) copyStore(ctx context.Context, path string) error {
	return a.either(
		func(client *api.Client) error { return download(ctx, client, path) },
		func() error { return a.read(func(s *store.Store) error { return writeNew(path, s.Backup) }) },
	)
}

// download saves a copy of a running station's store.
func download(ctx context.Context, client *api.Client, path string) error {
	stream, err := api.Routes.Backup.Call(ctx, client, api.None{})
	if err != nil {
		return err
	}
	defer stream.Close()
	return save(path, stream)
}

func copyIfThere(from, to string) error {
	file, err := os.Open(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	return save(to, file)
}

func save(path string, content io.Reader) error {
	return writeNew(path, func(file *os.File) error {
		_, err := io.Copy(file, content)
		return err
	})
}

// writeNew leaves no file if it fails, so that the copy can be begun again.
func writeNew(path string, write func(*os.File) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := write(file); err != nil {
		_ = os.Remove(path)
		return err
	}
	return file.Sync()
}
