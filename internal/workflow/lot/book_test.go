package lot

import (
	"testing"
	"time"

	"spectrad/pipeline"

	"github.com/google/go-cmp/cmp"

	"spectrad/internal/record"
)

func TestEachRefusalHasItsCode(t *testing.T) {
	book := newTestBook(t)
	want := func(err error, code record.Code, figures record.Figures) {
		t.Helper()
		if diff := cmp.Diff(record.Cause{Code: code, Figures: figures}, record.CauseOf(err)); diff != "" {
			t.Errorf("%v: %s", err, diff)
		}
	}
	ctx := t.Context()
	_, err := book.Close(ctx, "")
	want(err, record.NoOpenLot, record.Figures{"instrument": "line"})
	_, err = book.Show("")
	want(err, record.NoSuchLot, record.Figures{"instrument": "line"})

	if _, err := book.Open(ctx, record.LotTerms{Lot: "A"}, pipeline.Product{}); err != nil {
		t.Fatal(err)
	}
	_, err = book.Show("B")
	want(err, record.NoSuchLot, record.Figures{"instrument": "line", "wanted": "B"})
	_, err = book.Open(ctx, record.LotTerms{Lot: "B"}, pipeline.Product{})
	want(err, record.LotStillOpen, record.Figures{"lot": "A"})
	_, err = book.Close(ctx, "B")
	want(err, record.OtherLotOpen, record.Figures{"lot": "A", "wanted": "B"})

	closed, err := book.Close(ctx, "")
	if err != nil {
		t.Fatal(err)
	}
	_, err = book.Open(ctx, record.LotTerms{Lot: "a"}, pipeline.Product{})
	want(err, record.LotNameTaken, record.Figures{"lot": "A", "date": closed.Time.Format(time.DateOnly)})
}
