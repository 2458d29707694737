package e2e

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"spectrad/internal/e2e/testenv"
)

// fileCase is a file that was once misread, with a command and its right result.
type fileCase struct {
	Name, File string
	Before     [][]string
	Args       []string
	Right      struct {
		Refused string
		Spectra *rightSpectra
		Model   *struct {
			Classes        []string
			Rows, Channels int
		}
		Answers *struct{ Count, OK int }
	}
}

type rightSpectra struct {
	Count          int
	Channels       []int
	First, Last    float64
	Names          []string
	Unit, Quantity string
	// Values are pairs of a position and a value, by the number of the spectrum.
	Values map[string][][2]*float64
}

// spectrumWithGaps has nil for a missing value.
type spectrumWithGaps struct {
	Sample, Unit, Quantity string
	X                      []float64
	Y                      []*float64
	Columns                map[string]any
}

// spectrumCases returns the cases that are not pictures.
func spectrumCases(t *testing.T) []fileCase {
	text, err := os.ReadFile(testenv.Shared(t, "cases/cases.json"))
	check(t, err)
	var cases []fileCase
	check(t, json.Unmarshal(text, &cases))
	return slices.DeleteFunc(cases, func(c fileCase) bool { return slices.Contains([]string{".jpg", ".tif"}, filepath.Ext(c.File)) })
}

func TestFilesAsUsersHaveThem(t *testing.T) {
	t.Parallel()
	for _, c := range spectrumCases(t) {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			file := testenv.Shared(t, "cases/"+c.File)
			places := strings.NewReplacer("{file}", file, "{cases}", testenv.Shared(t, "cases"), "{tmp}", t.TempDir())
			fill := func(args []string) (filled []string) {
				for _, arg := range args {
					filled = append(filled, places.Replace(arg))
				}
				return filled
			}
			for _, args := range c.Before {
				spectrad(t, fill(args)...)
			}
			if c.Right.Refused == "" {
				c.check(t, spectrad(t, fill(c.Args)...))
				return
			}
			got := try(t, fill(c.Args)...)
			got.wantFailure(t, 1)
			if !regexp.MustCompile("(?i)" + c.Right.Refused).MatchString(strings.ReplaceAll(got.stderr, file, "")) {
				t.Errorf("%q does not match %s", got.stderr, c.Right.Refused)
			}
		})
	}
}

func (c fileCase) check(t *testing.T, output string) {
	switch {
	case c.Right.Spectra != nil:
		c.Right.Spectra.check(t, jsonLines[spectrumWithGaps](t, output))
	case c.Right.Answers != nil:
		if strings.Count(output, "\n") != c.Right.Answers.Count || strings.Count(output, `"status":"ok"`) != c.Right.Answers.OK {
			t.Errorf("got %s", output)
		}
	default:
		got := jsonLines[struct {
			Classes  []struct{ Label string }
			Training struct{ Rows int }
			Channels int
		}](t, output)[0]
		var classes []string
		for _, class := range got.Classes {
			classes = append(classes, class.Label)
		}
		if want := c.Right.Model; !slices.Equal(classes, want.Classes) || got.Training.Rows != want.Rows || got.Channels != want.Channels {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func (want rightSpectra) check(t *testing.T, got []spectrumWithGaps) {
	if len(got) != want.Count {
		t.Fatalf("%d spectra, want %d", len(got), want.Count)
	}
	near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-5*math.Abs(b)+1e-9 }
	for i, s := range got {
		if i < len(want.Names) && s.Sample != want.Names[i] && s.Sample != want.Names[i]+".asd" {
			t.Errorf("named %q, want %q", s.Sample, want.Names[i])
		}
		if (want.Unit != "" && s.Unit != want.Unit) || (want.Quantity != "" && s.Quantity != want.Quantity) {
			t.Errorf("%s over %s, want %s over %s", s.Quantity, s.Unit, want.Quantity, want.Unit)
		}
		n := len(s.X)
		if n < want.Channels[0] || n > slices.Max(want.Channels) || !near(s.X[0], want.First) || !near(s.X[n-1], want.Last) {
			t.Fatalf("the axis is %v", s.X)
		}
		for _, point := range want.Values[strconv.Itoa(i)] {
			at := slices.IndexFunc(s.X, func(x float64) bool { return near(x, *point[0]) })
			if at < 0 || !cmp.Equal(s.Y[at], point[1], cmpopts.EquateApprox(1e-4, 1e-9)) {
				t.Errorf("spectrum %d is wrong at %g", i, *point[0])
			}
		}
	}
}

func spectraOf(t *testing.T, path string, flags ...string) []spectrumWithGaps {
	t.Helper()
	return jsonLines[spectrumWithGaps](t, spectrad(t, append([]string{"convert", "--json", path}, flags...)...))
}

func TestWhatConvertWritesReadsBack(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"na-values.csv", "na-label.csv", "sample-names.csv", "gap.jdx", "library.sli", "nirscan"} {
		source := testenv.Shared(t, "cases/"+name)
		want := spectraOf(t, source, "--unit", "nm")
		for _, extension := range []string{".csv", ".xlsx", ".jdx"} {
			output := filepath.Join(t.TempDir(), "out"+extension)
			spectrad(t, "convert", source, "--unit", "nm", "--output", output)
			options := []cmp.Option{cmpopts.EquateApprox(1e-13, 0)}
			if extension == ".jdx" {
				options = append(options, cmpopts.IgnoreFields(spectrumWithGaps{}, "Columns"))
			}
			if diff := cmp.Diff(want, spectraOf(t, output), options...); diff != "" {
				t.Errorf("%s as %s: %.1000s", name, extension, diff)
			}
		}
	}
}

func TestWhatExportWritesReadsBack(t *testing.T) {
	t.Parallel()
	s := newSite(t, simulated("bench", "asd", testenv.Shared(t, "cases/leaf.sed"), "reflectance%", "scans = 2", "loops = 0"))
	s.start()
	names := []string{"=1+1", "NA", "007", "紫檀; 5\" board"}
	for _, name := range names {
		s.scan("--sample", name)
	}
	s.do("label", "--seq", "1", "species=NA")
	s.do("label", "--seq", "2", "species=oak")
	for _, extension := range []string{".csv", ".xlsx"} {
		export := func(what string) string {
			path := filepath.Join(s.dir, what+extension)
			s.do("export", what, "--output", path)
			return path
		}
		var got []string
		for _, spectrum := range spectraOf(t, export("spectra")) {
			got = append(got, spectrum.Sample)
		}
		if !slices.Equal(got, names) {
			t.Errorf("the spectra in %s are %q", extension, got)
		}
		if training := spectraOf(t, export("training")); len(training) != 2 || training[0].Columns["species"] != "NA" {
			t.Errorf("the first training sample in %s has %v", extension, training[0].Columns)
		}
		results := export("results")
		try(t, "convert", results, "--json").wantFailure(t, 1, "holds no spectra")
		if text := spectrad(t, "convert", results, "--output", "/dev/stdout"); !strings.Contains(text, "\n007,3,") {
			t.Errorf("the results in %s read as\n%s", extension, text)
		}
	}
}

func TestFeaturesNeverPassAsSpectra(t *testing.T) {
	t.Parallel()
	features := writeFile(t, t.TempDir(), "a.csv", "kind,V1,V2\noak,0.1,0.2\nash,0.3,0.4\n")
	try(t, "convert", features, "--json").wantFailure(t, 1, "holds no spectra")
	try(t, "train", features, "--label", "kind", "--unit", "nm", "--output", features+".model").wantFailure(t, 1, "holds no spectra")
}

func TestExportedKernelsReadBack(t *testing.T) {
	t.Parallel()
	s := newSite(t, line(trays(t, "trays = 1"), "", ""))
	s.start()
	s.do("scan", "--declared", "NA")
	var tables [][]spectrumWithGaps
	for _, name := range []string{"kernels.csv", "kernels.xlsx"} {
		path := filepath.Join(s.dir, name)
		s.do("export", "kernels", "--output", path)
		tables = append(tables, spectraOf(t, path))
	}
	if diff := cmp.Diff(tables[0], tables[1], cmpopts.EquateApprox(1e-13, 0)); diff != "" || tables[0][0].Columns["declared"] != "NA" {
		t.Errorf("the first kernel has %v; the workbook differs by %.1000s", tables[0][0].Columns, diff)
	}
}
