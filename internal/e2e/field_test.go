package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spectrad/internal/e2e/testenv"
	"spectrad/internal/formats"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// publicRows are rows of a public table, to be divided, disturbed and written again.
type publicRows struct {
	*spectrum.Table
	places []int
}

func readPublicRows(t *testing.T, name string) publicRows {
	t.Helper()
	table, err := formats.ReadTable(testenv.Shared(t, "data/spectra/"+name+".csv"), formats.Options{})
	if err != nil {
		t.Fatal(err)
	}
	rows := publicRows{Table: table}
	for i := range table.Rows {
		rows.places = append(rows.places, i)
	}
	return rows
}

func (p publicRows) cell(column string, i int) string {
	c, _ := p.Column(column)
	return c.Text[p.places[i]]
}

// divide returns the rows whose cell passes a test, and the others.
func (p publicRows) divide(column string, passes func(cell string) bool) (in, out publicRows) {
	in.Table = p.Table
	out.Table = p.Table
	for i, place := range p.places {
		if passes(p.cell(column, i)) {
			in.places = append(in.places, place)
		} else {
			out.places = append(out.places, place)
		}
	}
	return in, out
}

// inTurn passes every so-manyth of the different cells that it is given.
func inTurn(every int) func(string) bool {
	var seen []string
	return func(cell string) bool {
		if !slices.Contains(seen, cell) {
			seen = append(seen, cell)
		}
		return slices.Index(seen, cell)%every == 0
	}
}

// A disturbance gives the value of a spectrum's channel in the field.
type disturbance func(x, y []float64, channel int) float64

func undisturbed(_, y []float64, j int) float64 { return y[j] }

func shiftedBy(channels int) disturbance {
	return func(_, y []float64, j int) float64 { return y[min(max(j+channels, 0), len(y)-1)] }
}

// waterDepth has other bands than those that training assumes.
func waterDepth(nm float64) float64 {
	band := func(centre, width float64) float64 {
		return math.Exp(-(nm - centre) * (nm - centre) / (2 * width * width))
	}
	return 0.12*band(1445, 45) + 0.04*band(1500, 60) + 0.22*band(1925, 45) + 0.08*band(1985, 65) + 0.2*band(2520, 150)
}

func (p publicRows) write(t *testing.T, disturb disturbance, columns ...string) string {
	t.Helper()
	var text strings.Builder
	text.WriteString(strings.Join(append([]string{"id"}, columns...), ","))
	for _, x := range p.Axis.X {
		fmt.Fprint(&text, ",", x)
	}
	for i, place := range p.places {
		fmt.Fprint(&text, "\nr", place)
		for _, column := range columns {
			text.WriteString("," + p.cell(column, i))
		}
		for j := range p.Axis.X {
			fmt.Fprintf(&text, ",%.7g", disturb(p.Axis.X, p.Rows[place].Y, j))
		}
	}
	return writeFile(t, t.TempDir(), "rows.csv", text.String()+"\n")
}

func (p publicRows) train(t *testing.T, columns []string, flags ...string) (model, summary string) {
	t.Helper()
	model = filepath.Join(t.TempDir(), "model")
	return model, spectrad(t, append([]string{"train", p.write(t, undisturbed, columns...), "--output", model, "--unit", "nm"}, flags...)...)
}

func (p publicRows) predict(t *testing.T, model string, disturb disturbance, flags ...string) []record.Answer {
	t.Helper()
	return jsonLines[record.Answer](t, spectrad(t, append([]string{"predict", model, p.write(t, disturb), "--json"}, flags...)...))
}

func fractionOfAnswers(answers []record.Answer, passes func(i int, a record.Answer) bool) (fraction float64) {
	for i, a := range answers {
		if passes(i, a) {
			fraction += 1 / float64(len(answers))
		}
	}
	return fraction
}

func isOK(_ int, a record.Answer) bool { return a.Status == record.OK }

func hasCondition(code record.Code) func(int, record.Answer) bool {
	return func(_ int, a record.Answer) bool {
		return slices.ContainsFunc(a.Conditions, func(c record.Condition) bool { return c.Code == code })
	}
}

func TestBarkIsNamedInTheFieldAndWhatIsWrongIsTold(t *testing.T) {
	t.Parallel()
	test, library := readPublicRows(t, "bark_inner_asd").divide("specimen", inTurn(4))
	model, _ := library.train(t, []string{"specimen", "species"}, "--label", "species", "--quantity", "reflectance")
	isRight := func(i int, a record.Answer) bool { return a.Label == test.cell("species", i) }
	clean := test.predict(t, model, undisturbed)
	if told := fractionOfAnswers(clean, func(_ int, a record.Answer) bool { return a.Conditions != nil }); told > 0.05 {
		t.Errorf("%.2f of the clean spectra have a condition", told)
	}
	for code, disturb := range map[record.Code]disturbance{
		record.SampleDamp:  func(x, y []float64, j int) float64 { return y[j] * math.Exp(-waterDepth(x[j])) },
		record.AxisShifted: shiftedBy(-3),
		record.DetectorSteps: func(x, y []float64, j int) float64 {
			if x[j] <= 1000 {
				return 0.88 * y[j] // the library itself has steps of up to 6%
			}
			return y[j]
		},
	} {
		answers := test.predict(t, model, disturb)
		right := fractionOfAnswers(answers, isRight)
		wrong := fractionOfAnswers(answers, isOK) - right
		told := fractionOfAnswers(answers, hasCondition(code))
		if right < 0.8*fractionOfAnswers(clean, isRight) || wrong > 0.02 || told < 0.9 {
			t.Errorf("%s: %.2f are named right and %.2f wrong, and the cause is told for %.2f", code, right, wrong, told)
		}
	}

	random := rand.New(rand.NewPCG(1, 0))
	noisy := test.predict(t, model, func(_, y []float64, j int) float64 { return y[j] + 0.02*random.NormFloat64() })
	refused := slices.IndexFunc(noisy, func(a record.Answer) bool { return a.Status != record.OK })
	wantText(t, noisy[refused].Reason, "noisy", "average more scans")

	const declared = "Swartzia reticulata"
	outer, _ := readPublicRows(t, "bark_outer_asd").divide("species", func(name string) bool { return name == declared })
	answers := outer.predict(t, model, undisturbed, "--declared", declared)
	accused := fractionOfAnswers(answers, func(_ int, a record.Answer) bool { return a.Verdict == record.Mismatch })
	if told := fractionOfAnswers(answers, hasCondition(record.OtherSurface)); accused > 0 || told < 0.9 {
		t.Errorf("of the outer bark, %.2f get mismatch, and %.2f are told to be another surface", accused, told)
	}
}

func TestALibraryOfTwoSpeciesRefusesMostOthers(t *testing.T) {
	t.Parallel()
	library, others := readPublicRows(t, "bark_inner_asd").divide("species", inTurn(6))
	test, library := library.divide("specimen", inTurn(3))
	columns := []string{"specimen", "species"}
	model, _ := library.train(t, columns, "--label", "species", "--quantity", "reflectance")
	known := fractionOfAnswers(test.predict(t, model, undisturbed), isOK)
	named := fractionOfAnswers(others.predict(t, model, undisturbed), isOK)
	if known < 0.6 || named > 0.15 {
		t.Errorf("%.2f of the known are named, and %.2f of the others", known, named)
	}

	// The library's own rows are no others, though they are in the file.
	all := readPublicRows(t, "bark_inner_asd").write(t, undisturbed, "species")
	for percent, least := range map[float64]float64{1: 0, 30: 0.25} {
		model, summary := library.train(t, columns, "--label", "species", "--quantity", "reflectance",
			"--others", all, "--strangers", fmt.Sprint(percent))
		wantText(t, summary, fmt.Sprintf("of the %d spectra of other things", len(others.places)), "labelled as one of the model's classes")
		if named := fractionOfAnswers(others.predict(t, model, undisturbed), isOK); named > percent/100 || named < least {
			t.Errorf("at %g%%, %.3f of the others are named", percent, named)
		}
	}
}

func TestOthersSetTheLimitOfOneClass(t *testing.T) {
	t.Parallel()
	test, library := readPublicRows(t, "oregano_ftnir").divide("set", func(set string) bool { return set == "test" })
	_, others := test.divide("label", func(label string) bool { return label == "Oregano" })
	model, summary := library.train(t, []string{"specimen", "label"}, "--label", "label", "--others", others.write(t, undisturbed))
	wantText(t, summary, "of the 49 spectra of other things")
	if named := fractionOfAnswers(others.predict(t, model, undisturbed), isOK); named > 0.1 {
		t.Errorf("%.2f of the others are ok", named)
	}
}

func TestAValueIsCorrectedOrRefusedButNeverBiased(t *testing.T) {
	t.Parallel()
	corn, _ := readPublicRows(t, "corn_3instruments_nir").divide("instrument", func(name string) bool { return name == "m5" })
	test, library := corn.divide("specimen", inTurn(4))
	model, _ := library.train(t, []string{"protein_pct", "moisture_pct"},
		"--value", "protein_pct", "--value", "moisture_pct", "--quantity", "absorbance")
	clean := test.predict(t, model, undisturbed)
	for i, a := range test.predict(t, model, shiftedBy(1)) {
		got := a.Values["protein_pct"]
		want := clean[i].Values["protein_pct"]
		if got.Status != want.Status || math.Abs(got.Estimate.Value-want.Estimate.Value) > 0.03 || !hasCondition(record.AxisShifted)(i, a) {
			t.Errorf("shifted by a channel, the protein is %+v for %+v", got.Estimate, want.Estimate)
		}
	}
	for _, a := range test.predict(t, model, shiftedBy(9)) {
		if a.Status == record.OK || a.Code != record.AxisShifted {
			t.Errorf("shifted by nine channels: %s %s", a.Status, a.Code)
		}
	}
	// Water is no nuisance to a model of moisture.
	for _, a := range test.predict(t, model, func(x, y []float64, j int) float64 { return y[j] + waterDepth(x[j])/math.Ln10 }) {
		if moisture := a.Values["moisture_pct"]; moisture.Status == record.OK {
			t.Errorf("a wet sample has a moisture of %g", *moisture.Value)
		}
	}
}
