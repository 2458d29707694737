package datadir

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"

	"spectrad/internal/fsutil"
	"spectrad/internal/record"
	"spectrad/internal/replay"
	"spectrad/internal/workflow/evidence"
	"spectrad/store/session"
)

// keeping says which frames thinning leaves.
type keeping int

const (
	// keepOwed leaves those that are owed as evidence.
	keepOwed keeping = iota
	// keepNotOK also leaves those of scans that got no ok.
	keepNotOK
)

// thin takes frames out of files, oldest first, until there is room. A file that fails does not stop it.
func (t *tidying) thin(ctx context.Context, files []*session.Listed, rule keeping) error {
	owed, err := evidence.Owed(t.store)
	if err != nil {
		return err
	}
	unchanged := fingerprint(owed)
	var failures []error
	for _, file := range files {
		if !t.short() || ctx.Err() != nil {
			break
		}
		isDone := file.Thinned && (rule == keepNotOK || file.Size == 0)
		if isDone || t.pinned[file.Path] == unchanged {
			continue
		}
		before := file.Size
		failures = append(failures, t.thinFile(ctx, file, owed, rule))
		freed := before - file.Size
		t.frames -= freed
		t.free += freed
	}
	return errors.Join(failures...)
}

// fingerprint changes whenever other results are owed. It is never zero.
func fingerprint(owed []replay.Selection) (sum uint64) {
	const multiplier = 31 // that of a usual polynomial hash
	for _, selection := range owed {
		for _, seq := range selection.Seqs {
			sum = sum*multiplier + seq
		}
	}
	return sum<<1 | 1
}

// contents is what a session file has frames of.
type contents struct {
	keep replay.Selection
	// results counts all, and owed those among the kept that are owed as evidence.
	results, owed int
}

// survey finds which of a file's results keep their frames.
func (t *tidying) survey(file *session.Listed, owed []replay.Selection, rule keeping) (contents, error) {
	var c contents
	listedUpTo := file.After
	for text, err := range session.Results(file.Path) {
		// A file that cannot be read just now may hold evidence.
		if len(owed) > 0 && errors.As(err, new(*fs.PathError)) {
			return contents{}, err
		}
		var result record.Result
		if err != nil || json.Unmarshal(text, &result) != nil {
			break
		}
		c.results++
		listedUpTo = result.Seq
		switch {
		case slices.ContainsFunc(owed, func(s replay.Selection) bool { return s.Has(result) }):
			c.keep.Add(result)
			c.owed++
		case rule == keepNotOK && result.Status != record.OK:
			c.keep.Add(result)
		}
	}
	unlisted, err := t.unlisted(file, listedUpTo, owed)
	if err != nil {
		return contents{}, err
	}
	slices.SortFunc(unlisted, func(a, b record.Result) int { return cmp.Compare(a.Seq, b.Seq) })
	for _, result := range unlisted {
		c.keep.Add(result)
	}
	c.results += len(unlisted)
	c.owed += len(unlisted)
	return c, nil
}

// thinFile leaves the file's new name and size in its listing.
func (t *tidying) thinFile(ctx context.Context, file *session.Listed, owed []replay.Selection, rule keeping) error {
	c, err := t.survey(file, owed, rule)
	if err != nil {
		return err
	}
	kept := len(c.keep.Seqs)
	if kept == 0 {
		return t.remove(file)
	}
	if kept < c.results {
		// A file that cannot be cut down stays whole for now.
		if size, err := excerpt(ctx, file, c.keep); err == nil {
			file.Size = size
		}
	}
	thinned := file.ThinnedPath()
	if err := fsutil.Rename(file.Path, thinned); err != nil {
		return err
	}
	file.Path = thinned
	file.Thinned = true
	if c.owed == kept && ctx.Err() == nil {
		t.pinned[thinned] = fingerprint(owed)
	}
	return nil
}

func (t *tidying) remove(file *session.Listed) error {
	if err := os.Remove(file.Path); err != nil {
		return err
	}
	file.Size = 0
	file.Thinned = true
	delete(t.pinned, file.Path)
	return nil
}

// excerpt replaces a file with a smaller one that replays all the selected results.
func excerpt(ctx context.Context, file *session.Listed, keep replay.Selection) (size int64, err error) {
	err = fsutil.Replace(file.Path, 0o600, func(out *os.File) error {
		held, err := replay.File(file.Path).Excerpt(ctx, out, keep)
		if err != nil {
			return err
		}
		info, err := out.Stat()
		if err != nil {
			return err
		}
		size = info.Size()
		if len(held) != len(keep.Seqs) || size >= file.Size {
			return errors.New("an excerpt gains nothing")
		}
		return nil
	})
	return size, err
}
