package session

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"

	"spectrad/store"
)

// FolderName is that of the session files' folder within a data folder.
const FolderName = "sessions"

// A name has a count that orders the files whatever the clock did, the
// instrument, and the seq after which the file's results come.
var fileName = regexp.MustCompile(`^(\d{10})-([\w-]+)\.after-(\d+)\` + Extension + `$`)

// Listed is a session file in a folder.
type Listed struct {
	Path       string
	Size       int64
	Instrument string
	// After is the store's last seq when the file began.
	After uint64

	number uint64
}

// List returns the session files of a data folder, oldest first.
func List(dataDir string) ([]Listed, error) {
	dir := filepath.Join(dataDir, FolderName)
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []Listed
	for _, entry := range entries {
		match := fileName.FindStringSubmatch(entry.Name())
		if info, err := entry.Info(); match != nil && err == nil {
			number, _ := strconv.ParseUint(match[1], 10, 64)
			after, _ := strconv.ParseUint(match[3], 10, 64)
			files = append(files, Listed{filepath.Join(dir, entry.Name()), info.Size(), match[2], after, number})
		}
	}
	return files, nil
}

// Folder makes the session files of a station's instruments, and keeps them
// within a size by deleting the oldest. It is safe for concurrent use.
type Folder struct {
	dataDir string
	maxSize int64

	mu   sync.Mutex
	open map[string]bool
}

// NewFolder manages the session files of a data folder.
func NewFolder(dataDir string, maxSize int64) *Folder {
	return &Folder{dataDir: dataDir, maxSize: maxSize, open: map[string]bool{}}
}

// File is a session file being written.
type File struct {
	*Writer
	file   *os.File
	folder *Folder
	// opening is the size of the header and the model.
	opening int64
}

// Create begins a file with its header and model, and makes room for it.
func (f *Folder) Create(header Header, model []byte) (*File, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	files, err := List(f.dataDir)
	if err != nil {
		return nil, err
	}
	var number uint64
	if len(files) > 0 {
		number = files[len(files)-1].number
	}
	dir := filepath.Join(f.dataDir, FolderName)
	if err := errors.Join(os.MkdirAll(dir, 0o700), f.prune(files)); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, fmt.Sprintf("%010d-%s.after-%d%s", number+1, header.Instrument, header.After, Extension))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	w := NewWriter(file, header)
	w.Write(Item{Model: model})
	if err := errors.Join(w.Flush(), store.SyncDir(dir)); err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(path))
	}
	f.open[path] = true
	return &File{Writer: w, file: file, folder: f, opening: w.Size()}, nil
}

// prune leaves room for every open file, and one more, to grow to its full size.
func (f *Folder) prune(files []Listed) error {
	total := f.fileSize()
	for _, file := range files {
		if total += file.Size; f.open[file.Path] {
			total += max(f.fileSize()-file.Size, 0)
		}
	}
	for _, file := range files {
		if total > f.maxSize && !f.open[file.Path] {
			if err := os.Remove(file.Path); err != nil {
				return err
			}
			total -= file.Size
		}
	}
	return nil
}

// fileSize is small enough to mail, and to prune in fine steps.
func (f *Folder) fileSize() int64 { return min(f.maxSize/16, 16<<20) }

// Full reports whether it is time for a new file. A large model is not repeated
// so often that it crowds out the frames.
func (f *File) Full() bool { return f.Size() >= max(f.folder.fileSize(), 2*f.opening) }

// Sync puts all that was written on the disk.
func (f *File) Sync() error {
	if err := f.Flush(); err != nil {
		return err
	}
	return f.file.Sync()
}

// Close ends the file, which may be pruned from then on.
func (f *File) Close() error {
	err := errors.Join(f.Sync(), f.file.Close())
	f.folder.mu.Lock()
	defer f.folder.mu.Unlock()
	delete(f.folder.open, f.file.Name())
	return err
}
