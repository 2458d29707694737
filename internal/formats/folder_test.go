package formats

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spectrad/internal/spectrum"
)

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// ramp is a two-column export whose value is its position times slope.
func ramp(heading string, first, last, slope float64) string {
	text := heading + "\n"
	for x := first; x <= last; x++ {
		text += fmt.Sprintf("%g,%.6g\n", x, x*slope)
	}
	return text
}

func describeTable(t *spectrum.Table) string {
	var rows []string
	for i, row := range t.Rows {
		cells := []string{row.Name}
		for _, c := range t.Columns {
			cells = append(cells, c.Name+"="+filepath.Base(c.Text[i]))
		}
		rows = append(rows, fmt.Sprintf("%s %.4g", strings.Join(cells, " "), row.Y[0]))
	}
	return fmt.Sprintf("%s %s: %s", t.Axis, t.Quantity, strings.Join(rows, "; "))
}

func TestFolders(t *testing.T) {
	a, b := ramp("nm,%R", 400, 499, 0.1), ramp("nm,%R", 400, 499, 0.2)
	const axis = "400–499 nm (100 channels) reflectance%: "
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"subfolders": {
			map[string]string{"oak/a.csv": a, "紫檀/2026/b.001": b, "oak/.DS_Store": "", "oak/Thumbs.db": "", "README.md": ""},
			axis + "a label=oak 40; b.001 label=紫檀 80",
		},
		"one name in two subfolders": {map[string]string{"ash/1.csv": a, "oak/1.csv": b}, axis + "ash/1 label=ash 40; oak/1 label=oak 80"},
		"no labels":                  {map[string]string{"a.csv": a}, axis + "a 40"},
		"a list as Windows users type it": {
			map[string]string{
				"x/a.csv": a, "x/b.csv": b, "other.bin": "\x00",
				"Labels.CSV": "Wood\r\n\r\nFile;kind;wet\r\nX\\B.CSV;ash;1,5\r\nx/a;oak;2\r\n",
			},
			axis + "b File=X\\B.CSV kind=ash wet=1,5 80; a File=a kind=oak wet=2 40",
		},
		"a list with ids": {map[string]string{"a.csv": a, "labels.csv": "id,file\nS1,a.csv\n"}, axis + "S1 file=a.csv 40"},
		"repeats in one file": {
			map[string]string{"oak/a.csv": "nm,p,q\n400,1,2\n401,1,2\n", "ash/b.csv": "nm,r\n400,3\n401,3\n"},
			"400–401 nm (2 channels) : r label=ash specimen=b.csv 3; p label=oak specimen=a.csv 1; q label=oak specimen=a.csv 2",
		},
		"a fraction among percent, on a shifted axis": {
			map[string]string{"a.csv": ramp("nm,reflectance", 400.5, 499.5, 0.001), "b.csv": a, "c.csv": b},
			"401–499 nm (99 channels) reflectance%: a 40.1; b 40.1; c 80.2",
		},
	} {
		got, err := ReadTable(folderOf(t, c.files), Options{})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if text := describeTable(got); text != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, text, c.want)
		}
	}
}

func TestFoldersThatAreRefused(t *testing.T) {
	a := ramp("nm,%R", 400, 499, 0.1)
	for want, files := range map[string]map[string]string{
		"holds no files":                   {},
		"b.csv has no label":               {"oak/a.csv": a, "b.csv": a},
		`line 3: there is no file "b.csv"`: {"a.csv": a, "labels.csv": "file,kind\na.csv,oak\nb.csv,ash\n"},
		`there is no file "../a.csv"`:      {"a.csv": a, "labels.csv": "file,kind\n../a.csv,oak\n"},
		"line 3: a.csv is already listed":  {"a.csv": a, "labels.csv": "file,kind\na.csv,oak\nA.csv,ash\n"},
		"could be x/a.csv or y/a.csv":      {"x/a.csv": a, "y/a.csv": a, "labels.csv": "file,kind\na.csv,oak\n"},
		`no column named "file"`:           {"a.csv": a, "labels.csv": "name,kind\na.csv,oak\n"},
		"keep one":                         {"a.csv": a, "labels.csv": "", "labels.xlsx": ""},
		"c.csv, column 2 has 400–450 nm":   {"a.csv": a, "b.csv": a, "c.csv": ramp("nm,%R", 400, 450, 0.1)},
		"transmittance% cannot be convert": {"a.csv": a, "b.csv": ramp("nm,%T", 400, 499, 0.1)},
		"an unstated quantity cannot":      {"a.csv": a, "b.csv": ramp("nm,y", 400, 499, 0.1)},
		"b.csv holds no spectra":           {"a.csv": a, "b.csv": "id,wet\na,1\n"},
		`b.csv: line 3, column 2: "x" is`:  {"a.csv": a, "b.csv": "nm,%R\n400,1\n401,x\n402,1\n"},
	} {
		_, err := ReadTable(folderOf(t, files), Options{})
		wantError(t, err, want)
	}
}

func TestFolderWithALinkInACircle(t *testing.T) {
	dir := folderOf(t, map[string]string{"oak/a.csv": ramp("nm,%R", 400, 402, 0.1)})
	if err := os.Symlink("..", filepath.Join(dir, "oak", "up")); err != nil {
		t.Fatal(err)
	}
	_, err := ReadTable(dir, Options{})
	wantError(t, err, "circle")
}

// These two samples are one spectrum under one label, as a fraction and in percent.
func TestFolderOfFractionAndPercent(t *testing.T) {
	got, err := ReadTable(folderOf(t, map[string]string{
		"a.dx": string(sampleBytes(t, "jcamp/PE1800.DX")), "b.dx": string(sampleBytes(t, "jcamp/pacdec1.jdx")),
	}), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(got.Rows[0].Y, got.Rows[1].Y, func(a, b float64) bool { return max(a-b, b-a) < 1e-12 }) {
		t.Errorf("the rows differ: %s", describeTable(got))
	}
}
