package session

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestZerosThatAPowerCutLeftAreAnEndAndNoDamage(t *testing.T) {
	var whole bytes.Buffer
	w := NewWriter(&whole, Header{})
	var ends []int
	for range 20 {
		w.Write(Item{Result: bytes.Repeat([]byte("r"), 700)})
		ends = append(ends, int(w.Size()))
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "cut")
	read := func(file []byte) (results int, damage error) {
		if err := os.WriteFile(path, file, 0o600); err != nil {
			t.Fatal(err)
		}
		for _, damage = range Results(path) {
			if damage == nil {
				results++
			}
		}
		return results, damage
	}
	for cut, want := 0, 0; cut < whole.Len()-2*sector; cut += sector {
		for ends[want] <= cut {
			want++
		}
		file := bytes.Clone(whole.Bytes())
		clear(file[cut:])
		if got, damage := read(file); got != want || damage != nil {
			t.Errorf("zeros from %d leave %d results, want %d: %v", cut, got, want, damage)
		}
		file[len(file)-1] = 'r'
		if _, damage := read(file); damage == nil {
			t.Errorf("zeros from %d with data after them are taken for an end", cut)
		}
	}
	file := bytes.Clone(whole.Bytes())
	clear(file[ends[3]:ends[5]])
	if _, damage := read(file); damage == nil {
		t.Error("zeros in the place of whole records are taken for an end")
	}
}
