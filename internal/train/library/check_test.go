package library

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"spectrad/internal/e2e/testenv"
	"spectrad/internal/formats"
	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/internal/vec"
)

func TestMain(m *testing.M) {
	vec.AccelerateGonum()
	os.Exit(m.Run())
}

// peaks makes two samples of each specimen. A species is a peak at its place, which wanders a little from one specimen to the next.
func peaks(places map[string]float64, specimens map[string]int) *spectrum.Table {
	random := rand.New(rand.NewPCG(1, 0))
	t := &spectrum.Table{Axis: spectrum.Even(spectrum.Nanometre, 400, 1, 100)}
	t.Columns = []spectrum.Column{{Name: "specimen"}, {Name: "species"}}
	for _, species := range slices.Sorted(maps.Keys(places)) {
		for n := range specimens[species] {
			place := places[species] + random.NormFloat64()
			gain := 1 + 0.1*random.NormFloat64()
			for scan := range 2 {
				row := spectrum.Row{Name: fmt.Sprintf("%s%d.%d", species, n, scan), Origin: fmt.Sprint("line ", len(t.Rows))}
				for j := range t.Axis.Len() {
					away := (float64(j) - place) / 12
					row.Y = append(row.Y, gain*(0.3+0.3*math.Exp(-away*away))+0.002*random.NormFloat64())
				}
				t.Rows = append(t.Rows, row)
				for k, text := range []string{fmt.Sprint(species, n), species} {
					t.Columns[k].Text = append(t.Columns[k].Text, text)
					t.Columns[k].Numbers = append(t.Columns[k].Numbers, math.NaN())
				}
			}
		}
	}
	return t
}

func relabel(t *spectrum.Table, specimen, label string) {
	specimens, _ := t.Column("specimen")
	labels, _ := t.Column("species")
	for i, name := range specimens.Text {
		if name == specimen {
			labels.Text[i] = label
		}
	}
}

func checked(t *testing.T, table *spectrum.Table) *Findings {
	t.Helper()
	f, err := Check(t.Context(), table, dataset.Options{Label: "species"})
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestEachPlantedFaultIsFoundAsWhatItIs(t *testing.T) {
	t.Parallel()
	table := peaks(map[string]float64{"alder": 30, "birch": 45, "cedar": 60}, map[string]int{"alder": 14, "birch": 14, "cedar": 14})
	for j, v := range table.Rows[0].Y {
		table.Rows[2].Y[j] = spectrum.Round(v, 5)
		table.Rows[4].Y[j] = 0
		table.Rows[6].Y[j] /= 100
		table.Rows[8].Y[j] = 0.4 + 0.2*math.Sin(float64(j)/4)
	}
	table.Rows[12].Y[70] += 0.25
	relabel(table, "birch3", "cedar")
	relabel(table, "cedar5", "ceder")
	table.Columns[1].Text[11] = ""
	f := checked(t, table)
	var found []string
	for _, d := range f.Duplicates {
		found = append(found, d.Sample.Sample+" repeats "+d.Of.Sample)
	}
	for _, d := range f.DeadScans {
		found = append(found, d.Sample.Sample+" is dead")
	}
	for _, o := range f.Outliers {
		found = append(found, o.Sample.Sample+" is odd")
	}
	for _, s := range f.Suspects {
		found = append(found, s.Specimen+" is "+s.Likely)
	}
	want := []string{
		"alder1.0 repeats alder0.0", "alder2.0 is dead", "alder3.0 is dead", "alder4.0 is odd", "alder6.0 is odd",
		"cedar5 is cedar", "birch3 is birch",
	}
	if !slices.Equal(found, want) || len(f.Unlabelled) != 1 || len(f.Confusions) > 0 {
		t.Errorf("found %q, unlabelled %v, confused %v", found, f.Unlabelled, f.Confusions)
	}
}

func TestLookAlikesAreConfusedAndNotAccused(t *testing.T) {
	t.Parallel()
	places := map[string]float64{"alder": 30, "birch": 30, "cedar": 60, "elm": 80}
	f := checked(t, peaks(places, map[string]int{"alder": 20, "birch": 20, "cedar": 12, "elm": 4}))
	if len(f.Confusions) != 2 || f.Confusions[0].Label != f.Confusions[1].TakenAs || len(f.Suspects) > 2 {
		t.Errorf("confused %v, suspects %v", f.Confusions, f.Suspects)
	}
	at := slices.IndexFunc(f.Collect, func(n Need) bool { return n.Label == "elm" })
	if at < 0 || f.Collect[at].More != Goal-4 || slices.ContainsFunc(f.Collect, func(n Need) bool { return n.Label == "cedar" }) {
		t.Errorf("collect %+v", f.Collect)
	}
}

func TestNoLabelOfTwoSpecimensIsSuspected(t *testing.T) {
	t.Parallel()
	table := peaks(map[string]float64{"alder": 30, "birch": 45, "cedar": 60}, map[string]int{"alder": 9, "birch": 9, "cedar": 1})
	relabel(table, "alder0", "cedar")
	if f := checked(t, table); len(f.Suspects) > 0 || !slices.Equal(f.Unchecked, []string{"cedar"}) {
		t.Errorf("suspects %v, unchecked %v", f.Suspects, f.Unchecked)
	}
}

func TestTheCurveSaysHowManyToCollect(t *testing.T) {
	exponent := exponentOf([]CurvePoint{{Specimens: 4, Error: 0.2}, {Specimens: 16, Error: 0.1}})
	needs := needsOf([]string{"good", "near", "far"}, []int{20, 20, 20}, map[int]float64{0: 0.01, 1: 0.06, 2: 0.3}, exponent)
	if len(needs) != 2 || needs[0].Label != "far" || needs[0].More != 20 || needs[1].More != 9 {
		t.Errorf("at exponent %g: %+v", exponent, needs)
	}
	if flat := exponentOf([]CurvePoint{{Specimens: 4, Error: 0.2}, {Specimens: 16, Error: 0.19}}); flat != 0 {
		t.Errorf("a flat curve has the exponent %g", flat)
	}
}

// mislabel gives one specimen in twenty another class at random, and returns the true label of each specimen, and the changed ones.
func mislabel(table *spectrum.Table, seed uint64) (truth map[string]string, wrong []string) {
	specimens, _ := table.Column("specimen")
	labels, _ := table.Column("species")
	truth = map[string]string{}
	for i, name := range specimens.Text {
		truth[name] = labels.Text[i]
	}
	random := rand.New(rand.NewPCG(seed, 0))
	names := slices.Sorted(maps.Keys(truth))
	classes := slices.Compact(slices.Sorted(maps.Values(truth)))
	for _, i := range random.Perm(len(names))[:(len(names)+10)/20] {
		other := slices.Index(classes, truth[names[i]]) + 1 + random.IntN(len(classes)-1)
		relabel(table, names[i], classes[other%len(classes)])
		wrong = append(wrong, names[i])
	}
	return truth, wrong
}

func TestWrongLabelsAreFoundInRealLibraries(t *testing.T) {
	t.Parallel()
	for name, seeds := range map[string]uint64{"bark_outer_asd": 3, "lichen_svc": 1} {
		var planted, found, others, accused int
		for seed := range seeds {
			table, err := formats.ReadTable(testenv.Shared(t, "data/spectra/"+name+".csv"), formats.Options{})
			if err != nil {
				t.Fatal(err)
			}
			truth, wrong := mislabel(table, seed)
			planted += len(wrong)
			others += len(truth) - len(wrong)
			for _, s := range checked(t, table).Suspects {
				if slices.Contains(wrong, s.Specimen) {
					found++
				} else {
					accused++
				}
			}
		}
		if 100*found < 85*planted || 100*accused > 4*others {
			t.Errorf("%s: found %d of %d, and suspected %d of %d others", name, found, planted, accused, others)
		}
	}
}
