package folder

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"spectrad/drivers/link"
	"spectrad/internal/panics"
)

// tappedFiles is how many of the newest files a tap is shown: enough for a background and some samples.
const tappedFiles = 5

// show lets a tap see the newest files. It gets the content only of those that decode,
// since any other might be somebody's private file. Nothing is delivered by this.
func (w *Watcher[T]) show(ctx context.Context, tap link.Tap) {
	entries := slices.DeleteFunc(slices.Collect(maps.Values(w.entries)), func(e *entry) bool { return e.state == ignored })
	slices.SortFunc(entries, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(b.stamp.modified, a.stamp.modified), cmp.Compare(b.name, a.name))
	})
	for _, e := range entries[:min(len(entries), tappedFiles)] {
		file := link.SavedFile{Name: e.name, Size: e.stamp.size, Modified: time.Unix(0, e.stamp.modified).UTC()}
		data, value, err := w.peek(ctx, e)
		if err == nil {
			file.Data = data
			file.Decoded = value
		}
		if !errors.Is(err, ErrPassOver) {
			tap.File(file)
		}
	}
}

func (w *Watcher[T]) peek(ctx context.Context, e *entry) (data []byte, value T, err error) {
	if e.stamp.size > min(heldSize, w.options.MaxSize) {
		return nil, value, errors.New("it is too large")
	}
	read, err := w.disk.read(ctx, e.name, e.stamp.size)
	if err != nil {
		return nil, value, err
	}
	value, err = panics.CatchValue(func() (T, error) { return w.options.Decode(w.file(e, read.data, w.options.Timing.FaultTimeout)) })
	return read.data, value, err
}
