package store

import (
	"fmt"
	"testing"

	bolt "go.etcd.io/bbolt"

	"spectrad/internal/record"
)

// BenchmarkSearchAMillion looks for the very first of a million results, and so reads the whole catalogue.
func BenchmarkSearchAMillion(b *testing.B) {
	s, err := Open(b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	defer s.Close()
	const batch = 50_000
	for first := uint64(1); first <= 1_000_000 && err == nil; first += batch {
		err = s.db.Update(func(tx *bolt.Tx) (err error) {
			for seq := first; seq < first+batch && err == nil; seq++ {
				entry := Entry{seq, "bench", fmt.Appendf(nil, `{"time":"2027-01-12T08:15:02Z","sample":"B-%07d","status":"ok",`+
					`"label":"Dalbergia retusa","declared":"Pterocarpus tinctorius","verdict":"mismatch"}`, seq)}
				if err = tx.Bucket(resultsBucket).Put(seqKey(seq), entry.encode()); err == nil {
					err = catalogue(tx, entry)
				}
			}
			return err
		})
	}
	if err != nil {
		b.Fatal(err)
	}
	s.last.Store(1_000_000)
	filter := record.Filter{Words: []string{"b-0000001"}, Statuses: []record.Status{record.OK}, Last: 50}
	for b.Loop() {
		if found, err := s.find(b.Context(), filter); err != nil || len(found) != 1 {
			b.Fatalf("found %d: %v", len(found), err)
		}
	}
}
