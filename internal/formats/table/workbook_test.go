package table

import (
	"bytes"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"spectrad/internal/spectrum"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func saved(t *testing.T, book *excelize.File) string {
	t.Helper()
	data, err := book.WriteToBuffer()
	must(t, err)
	return data.String()
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	must(t, book.SetSheetRow("Sheet1", "A1", &[]any{"Scans", 16}))
	fill := func(sheet string) {
		_, err := book.NewSheet(sheet)
		must(t, err)
		must(t, book.SetSheetRow(sheet, "A1", &[]any{"Leaves"}))
		must(t, book.SetSheetRow(sheet, "B3", &[]any{"id", "cut", 400.5, "401 nm", "note"}))
		must(t, book.SetSheetRow(sheet, "B4", &[]any{"紫檀", time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC), 0.123456789, 1.234}))
	}
	fill("Data")
	rounded, err := book.NewStyle(&excelize.Style{NumFmt: 10})
	must(t, err)
	must(t, book.SetCellStyle("Data", "D4", "E4", rounded))
	const want = "[400.5 401]nm | 紫檀 cut=03-04-26 note= [0.123456789 1.234]"
	wantTable(t, saved(t, book), want)

	fill("Copy")
	if _, err := Parse("f", []byte(saved(t, book))); err == nil || !strings.Contains(err.Error(), `"Data" and "Copy"`) {
		t.Errorf("two tables: got %v", err)
	}
	must(t, book.SetSheetVisible("Copy", false))
	wantTable(t, saved(t, book), want)

	must(t, book.SetSheetRow("Data", "B5", &[]any{"b", nil, "dry", 2}))
	if file, err := Parse("f", []byte(saved(t, book))); err == nil {
		t.Errorf("a word reads as %s", describe(file.Tables[0]))
	} else if !strings.Contains(err.Error(), `row 5, column D: "dry" is not a number`) {
		t.Errorf("a word: got %v", err)
	}
}

func TestSparseWorkbookIsRefused(t *testing.T) {
	var data bytes.Buffer
	w := NewWriter(&data, XLSX)
	must(t, w.Write(append(make([]any, excelize.MaxColumns-1), 1)...))
	for range 3000 {
		must(t, w.Write(1))
	}
	must(t, w.Close())
	if _, err := Parse("f", data.Bytes()); err == nil || !strings.Contains(err.Error(), "spans more than") {
		t.Errorf("got %v", err)
	}
}

func TestTextStaysText(t *testing.T) {
	cells := []any{"=1+1", "+cmd", "-a", "@x", "\t=1", "-5", "a,b", -0.5, 1234567.5, 3, math.NaN(), nil}
	written := func(format Format) *bytes.Buffer {
		var data bytes.Buffer
		w := NewWriter(&data, format)
		must(t, w.Write(cells...))
		must(t, w.Close())
		return &data
	}
	got := written(CSV).String()
	want := "'=1+1,'+cmd,'-a,'@x,'\t=1,-5,\"a,b\",-0.5,1234567.5,3,,\n"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	book, err := excelize.OpenReader(written(XLSX))
	must(t, err)
	formula, _ := book.GetCellFormula("Sheet1", "A1")
	if value, _ := book.GetCellValue("Sheet1", "A1"); formula != "" || value != "=1+1" {
		t.Errorf("A1 has the formula %q and the value %q", formula, value)
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	word := rapid.StringMatching(`['=+@-]{0,2}([a-z紫"][a-z,;" |0-9]{0,6}[a-z]|NA|#N/A)`)
	value := rapid.OneOf(rapid.Float64Range(-1e9, 1e9), rapid.Just(math.NaN()))
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 12).Draw(t, "channels")
		unit := rapid.SampledFrom([]spectrum.Unit{"", "nm"}).Draw(t, "unit")
		want := &spectrum.Table{
			Axis:     spectrum.Even(unit, 900, rapid.SampledFrom([]float64{-2, 0.125}).Draw(t, "step"), n),
			Quantity: rapid.SampledFrom([]spectrum.Quantity{"", spectrum.Reflectance}).Draw(t, "quantity"),
			Columns:  []spectrum.Column{{Name: "kind"}},
		}
		for range rapid.IntRange(1, 5).Draw(t, "rows") {
			name := rapid.OneOf(word, rapid.StringMatching(`\d{1,4}`)).Draw(t, "name")
			want.Rows = append(want.Rows, spectrum.Row{Name: name, Y: rapid.SliceOfN(value, n, n).Draw(t, "y")})
			c := &want.Columns[0]
			c.Text = append(c.Text, word.Draw(t, "kind"))
			c.Numbers = append(c.Numbers, math.NaN())
		}
		var data bytes.Buffer
		format := CSV
		precision := cmpopts.EquateApprox(0, 0)
		if rapid.IntRange(0, 3).Draw(t, "format") == 3 {
			format = XLSX
			precision = cmpopts.EquateApprox(1e-14, 0) // a spreadsheet keeps 15 digits
		}
		if err := WriteSamples(&data, format, want); err != nil {
			t.Fatal(err)
		}
		file, err := Parse("f", data.Bytes())
		if err != nil {
			t.Fatalf("%v in\n%.500s", err, &data)
		}
		if diff := cmp.Diff(want, file.Tables[0], cmpopts.EquateNaNs(), precision, cmpopts.IgnoreFields(spectrum.Row{}, "Origin")); diff != "" {
			t.Fatal(diff)
		}
	})
}
