package train

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/models/split"
)

// Samples of one year or batch are more alike than those that a model will meet, so folds that mix them flatter it. Where a table
// says which rows belong together, whole batches are held out instead: block cross-validation (Roberts et al. 2017).

// NoBatch is the Options.Batch that leaves the folds to chance whatever the table's columns.
const NoBatch = "none"

// batchHeadings are the columns that are taken for batches unasked, those that span the most time first.
var batchHeadings = []string{
	"year", "crop year", "crop_year", "harvest year", "harvest_year", "年份", "season", "harvest", "campaign",
	"batch", "批次", "lot", "month", "date", "日期", "day", "time", "timestamp",
}

const (
	// Each fold must leave one specimen in keptOneIn of every class to train on, or it would test a much poorer model than the final one.
	keptOneIn = 3
	// minKeptSpecimens is the fewest that it may leave in all: any two lie on a line.
	minKeptSpecimens = 3
)

var errOneBatch = errors.New("all specimens begin in one batch")

// withoutBatch keeps the column that the user named as the batch from being taken for a feature.
func (opts *Options) withoutBatch(table *spectrum.Table) (*spectrum.Table, error) {
	if opts.Batch == "" || opts.Batch == NoBatch {
		return table, nil
	}
	if _, err := dataset.FindColumn(table, opts.Batch); err != nil {
		return nil, err
	}
	isBatch := func(name string) bool { return spectrum.SameName(name, opts.Batch) }
	if isBatch(opts.target()) {
		return nil, dataset.UsageError{Err: fmt.Errorf("%q is what is to be learnt, so it cannot be the batch", opts.Batch)}
	}
	if isBatch(opts.Group) || slices.ContainsFunc(opts.Features, isBatch) {
		return table, nil
	}
	part := *table
	part.Columns = slices.DeleteFunc(slices.Clone(table.Columns), func(c spectrum.Column) bool { return isBatch(c.Name) })
	return &part, nil
}

// foldAcrossBatches replaces the folds by at most as many that hold out whole batches, if the table has a column that allows it.
func (t *trainer) foldAcrossBatches(table *spectrum.Table) error {
	training := &t.spec.Training
	asked := t.opts.Batch != ""
	for _, name := range t.batchColumns() {
		column, _ := table.Column(name)
		folds, err := t.batchFolds(table, column)
		switch {
		case err == nil:
			t.folds = folds
			t.batch = column.Name
			training.Ignored = slices.DeleteFunc(training.Ignored, func(ignored string) bool { return ignored == column.Name })
			return nil
		case asked:
			return fmt.Errorf("cannot validate across %s, since %w; name another column, or leave out --batch", column.Name, err)
		case !errors.Is(err, errOneBatch):
			training.AddNote("not validated across %s, since %v", column.Name, err)
		}
	}
	return nil
}

// batchColumns names the columns to try.
func (t *trainer) batchColumns() []string {
	switch t.opts.Batch {
	case NoBatch:
		return nil
	case "":
		return slices.DeleteFunc(slices.Clone(batchHeadings), func(heading string) bool {
			return !slices.ContainsFunc(t.spec.Training.Ignored, func(name string) bool { return spectrum.SameName(name, heading) })
		})
	}
	return []string{t.opts.Batch}
}

func (t *trainer) batchFolds(table *spectrum.Table, column spectrum.Column) ([]split.Fold, error) {
	d := t.data
	ranks, ordered := rankBatches(column)
	rankOf := make(map[*spectrum.Row]int, len(ranks))
	for i, rank := range ranks {
		rankOf[&table.Rows[i]] = rank
	}
	batches := make([]int, d.Rows())
	for i, row := range d.Source {
		batches[i] = rankOf[row]
	}
	if !ordered && t.opts.Batch == "" && 2*split.CountGroups(batches) > d.Specimens() {
		return nil, errors.New("its batches have under two specimens each")
	}
	folds := split.Blocks(d.Group, batches, len(t.folds))
	if len(folds) < 2 {
		return nil, errOneBatch
	}
	for _, fold := range folds {
		if err := t.checkEnoughKept(fold.Train); err != nil {
			return nil, err
		}
	}
	return folds, nil
}

func (t *trainer) checkEnoughKept(train []int) error {
	d := t.data
	kept := split.CountGroups(split.Pick(d.Group, train))
	if kept < minKeptSpecimens || keptOneIn*kept < d.Specimens() {
		return fmt.Errorf("holding out one batch leaves %d of the %d specimens", kept, d.Specimens())
	}
	groups := make([][]int, d.Classes)
	if d.Class != nil {
		for _, row := range train {
			groups[d.Class[row]] = append(groups[d.Class[row]], d.Group[row])
		}
	}
	for i, class := range t.spec.Classes {
		if kept := split.CountGroups(groups[i]); keptOneIn*kept < class.Specimens {
			return fmt.Errorf("holding out one batch leaves %d of the %d specimens of %s", kept, class.Specimens, class.Label)
		}
	}
	return nil
}

// rankBatches numbers each cell's batch, in order of time, number or else name. A day's times are one batch, and so are
// the empty cells, which come last. ordered is set if all the others are dates or numbers.
func rankBatches(column spectrum.Column) (ranks []int, ordered bool) {
	type batch struct {
		place float64
		name  string
	}
	ordered = true
	batches := make([]batch, len(column.Text))
	rankOf := map[batch]int{}
	for i, cell := range column.Text {
		date, isDate := parseDate(cell)
		switch {
		case isDate:
			batches[i].place = float64(date.Unix())
		case i < len(column.Numbers) && !math.IsNaN(column.Numbers[i]):
			batches[i].place = column.Numbers[i]
		case cell == "":
			batches[i].place = math.Inf(1)
		default:
			batches[i] = batch{place: math.MaxFloat64, name: spectrum.Fold(cell)}
			ordered = false
		}
		rankOf[batches[i]] = 0
	}
	inOrder := func(a, b batch) int { return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.name, b.name)) }
	for rank, b := range slices.SortedFunc(maps.Keys(rankOf), inOrder) {
		rankOf[b] = rank
	}
	for _, b := range batches {
		ranks = append(ranks, rankOf[b])
	}
	return ranks, ordered
}
