package spectrum

import "testing"

func TestNamesAsPapersGiveThem(t *testing.T) {
	for text, want := range map[string]string{
		"Dalbergia retusa Hemsl.":                   "Dalbergia retusa",
		"Swietenia mahagoni (L.) Jacq. ex Lam.":     "Swietenia mahagoni",
		"Pterocarpus santalinus L.f.":               "Pterocarpus santalinus",
		"Shorea robusta Hook. f. & Thomson":         "Shorea robusta",
		"Loxodonta africana (Blumenbach, 1797)":     "Loxodonta africana",
		"DALBERGIA RETUSA HEMSL":                    "DALBERGIA RETUSA",
		"Dalbergia_retusa":                          "Dalbergia retusa",
		"D.retusa":                                  "D. retusa",
		"Populus ×canadensis Moench":                "Populus x canadensis",
		"Pinus nigra J.F.Arnold ssp. laricio Maire": "Pinus nigra subsp. laricio",
		"Dalbergia spp.":                            "Dalbergia",
		"Dalbergia L.f.":                            "Dalbergia",
		"Dalbergia cf. retusa":                      "Dalbergia",
		"Dalbergia retusa, Dalbergia nigra":         "",
		"DALBERGIA RETUSA, DALBERGIA NIGRA":         "",
		"Dalbergia retusa / Cocobolo":               "",
		"Quercus robur x petraea":                   "",
		"Dalbergia retusa D. nigra":                 "",
		" ":                                         "",
	} {
		taxon, ok := ParseTaxon(text)
		if ok != (want != "") || (ok && taxon.Name() != want) {
			t.Errorf("%q is read as %q (%v), want %q", text, taxon.Name(), ok, want)
		}
	}
}

func TestOnlyANearNameIsATypo(t *testing.T) {
	for name, want := range map[string]bool{
		"Dalbergia retsua": true, "Dalberga retusa": true, "dalbergia retusa": false, "Dalbergia nigra": false,
	} {
		if IsTypo(name, "Dalbergia retusa") != want {
			t.Errorf("%q: want %v", name, want)
		}
	}
}

func FuzzParseTaxon(f *testing.F) {
	f.Add("Pinus nigra J.F.Arnold ssp. laricio Maire")
	f.Add("Dalbergia cf.")
	f.Fuzz(func(t *testing.T, text string) {
		if taxon, ok := ParseTaxon(text); ok && taxon.Genus == "" {
			t.Errorf("%q has no genus", text)
		}
	})
}
