package lot

import "testing"

func FuzzParseName(f *testing.F) {
	f.Add("41", "7", "red")
	f.Add("41.0", " 7", " long white ")
	f.Fuzz(func(t *testing.T, seq, kernel, name string) {
		if named, ok := ParseName(seq, kernel, name); ok && named.Name == "" {
			t.Error("a kernel is named nothing")
		}
	})
}
