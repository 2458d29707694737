package store_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"spectrad/internal/record"
	"spectrad/store"
)

func TestSearchFindsPartsOfNamesUnderAnyFilter(t *testing.T) {
	s, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	noon := time.Date(2027, 1, 12, 12, 0, 0, 0, time.UTC)
	for _, r := range []record.Result{
		{
			Instrument: "bench", Time: noon,
			Answer: record.Answer{Sample: "B-1182", Status: record.OK, Label: "Dalbergia retusa", Verdict: record.Match},
		},
		{
			Instrument: "bench2", Time: noon.Add(time.Hour),
			Answer: record.Answer{Sample: "紫檀 ７", Status: record.Unknown, Verdict: record.Mismatch},
		},
		// The clock has jumped back, and the name imitates the catalogue's marks.
		{
			Instrument: "bench", Time: noon.Add(-time.Hour),
			Answer: record.Answer{Sample: "\vok\v", Status: record.BadScan, Declared: "Dalbergia"},
		},
	} {
		change := store.Change{Instrument: r.Instrument, Result: func(uint64) ([]byte, error) { return json.Marshal(r) }}
		if _, err := s.Commit(change); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		query store.Query
		limit int
		want  []uint64
	}{
		{store.Query{}, 9, []uint64{3, 2, 1}},
		{store.Query{}, 2, []uint64{3, 2}},
		{store.Query{Before: 2}, 9, []uint64{1}},
		{store.Query{Before: 1}, 9, nil},
		{store.Query{Text: "dalberg"}, 9, []uint64{3, 1}},
		{store.Query{Text: "RETUSA 118"}, 9, []uint64{1}},
		{store.Query{Text: "檀7"}, 9, []uint64{2}},
		{store.Query{Text: "bench"}, 9, nil},
		{store.Query{Instrument: "Bench"}, 9, []uint64{3, 1}},
		{store.Query{Status: record.OK}, 9, []uint64{1}},
		{store.Query{Verdict: record.Match}, 9, []uint64{1}},
		{store.Query{Since: noon}, 9, []uint64{2, 1}},
		{store.Query{Until: noon}, 9, []uint64{3}},
	} {
		found, err := s.Search(t.Context(), c.query, c.limit)
		var got []uint64
		for _, entry := range found {
			got = append(got, entry.Seq)
		}
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%+v found %v (%v), want %v", c.query, got, err, c.want)
		}
	}
}

func TestAJournalsLinesComeWithTheirResultOrNotAtAll(t *testing.T) {
	s, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	commit := func(journal string, failure error) error {
		_, err := s.Commit(store.Change{
			Result: func(uint64) ([]byte, error) { return []byte("{}"), nil },
			Lines: func(result store.Entry) ([]store.Line, error) {
				return []store.Line{{Journal: journal, Text: fmt.Append(nil, result.Seq)}}, failure
			},
		})
		return err
	}
	if commit("a", errors.New("no")) == nil || s.Last() != 0 {
		t.Fatal("a result was stored without its lines")
	}
	if err := errors.Join(commit("a", nil), commit("a\x00", nil), commit("a", nil), commit("b", nil), commit("a", nil)); err != nil {
		t.Fatal(err)
	}
	for journal, want := range map[string]string{"a": "[3 5]", "a\x00": "[2]", "b": "[4]", "": "[]", "zz": "[]"} {
		if lines, err := s.Journal(journal, 2); err != nil || fmt.Sprintf("%s", lines) != want {
			t.Errorf("the journal %q has %s (%v), want %s", journal, lines, err, want)
		}
	}
}
