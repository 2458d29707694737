package spectrum

import "testing"

func TestGenusComesOnlyFromALatinName(t *testing.T) {
	for label, want := range map[string]string{
		"Dalbergia retusa": "Dalbergia", "Quercus robur L.": "Quercus", "Abies_concolor": "Abies", "Populus × canadensis": "Populus",
		"Acer sp.": "Acer", "Fagus sylvatica": "Fagus", "Juglans nigra": "Juglans",
		"Red pine": "", "Burma teak": "", "Not Strawberry": "", "Silver birch": "", "Basmati": "", "class 1": "",
	} {
		if got := GenusOf(label); got != want {
			t.Errorf("%q gives %q, want %q", label, got, want)
		}
	}
}
