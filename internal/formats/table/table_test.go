package table

import (
	"bytes"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"spectrad/internal/spectrum"
)

// describe puts all of a table on one line.
func describe(t *spectrum.Table) string {
	text := fmt.Sprint(t.Axis.X, t.Axis.Unit, t.Quantity)
	for i, row := range t.Rows {
		text += " | " + row.Name
		for _, c := range t.Columns {
			text += " " + c.Name + "="
			if math.IsNaN(c.Numbers[i]) {
				text += c.Text[i]
			} else {
				text += fmt.Sprint(c.Numbers[i])
			}
		}
		text += fmt.Sprint(" ", row.Y)
	}
	return text
}

func wantTable(t *testing.T, data, want string) {
	t.Helper()
	file, err := Parse("f", []byte(data))
	if err != nil {
		t.Errorf("%.200q: %v", data, err)
	} else if got := describe(file.Tables[0]); got != want {
		t.Errorf("%.200q:\n got %s\nwant %s", data, got, want)
	}
}

func TestOneTableSavedInManyWays(t *testing.T) {
	const clean = "id,kind,wet,999.5,1000.5,1001.5\na,紫檀,12.5,0.1,0.25,1.5\nb,white oak,7,0.4,0.5,-0.6\n"
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(replaced(",", "\t", "\n", "\r\n"))
	header, rows, _ := strings.Cut(clean, "\n")
	for _, text := range []string{
		clean, utf16, "\uFEFF" + clean, strings.TrimSpace(clean),
		replaced("\n", "\r"), replaced(",", ";"), replaced(",", "|"), replaced(",", ", "), replaced("\n", ",,\n\n"),
		replaced(",", ";", ".", ","), replaced(",", "\t", ".", ","), replaced("id", " ID "), replaced("id", ""),
		`"` + strings.TrimSuffix(replaced(",", `","`, ".", ",", "\n", "\"\n\""), `"`),
		replaced("999.5", "X999.5", "100", "X100"), replaced("1000.5", `"1,000.5"`), replaced("-0.6", "−６e-1"),
		replaced(",", ";", "1000.5", "1\u00a0000,5", "1001.5", "1.001,5", ".", ","),
		"sep=;\n" + replaced(",", ";"), "Leaves,,,,,\n,,,,,\n" + clean, "# saved today\nOperator,Ann\n" + clean,
		"Leaves, lab 3, March, dried, ground, sieved, weighed\n" + clean, "Caf\xe9\n" + clean,
		clean + "Total,,19.5,0.5,0.75,0.9\n", header + "\n" + strings.Replace(rows, "\n", "\n"+header+"\n", 1),
		"," + strings.TrimSuffix(replaced("\n", "\n,"), ","), "," + replaced("\na", "\n0,a", "\nb", "\n1,b"),
		`id kind wet 999.5 1000.5 1001.5` + "\n" + `a 紫檀  12.5 0.1 0.25 1.5` + "\n" + `b "white oak" 7 0.4 0.5 -0.6`,
		"id,a,b\nkind,紫檀,white oak\nwet,12.5,7\n999.5,0.1,0.4\n1000.5,0.25,0.5\n1001.5,1.5,-0.6\n",
		"Leaves\n\nSample;a;b\nkind;紫檀;white oak\nwet;12,5;7\nX999,5;0,1;0,4\nX1000,5;0,25;0,5\nX1001,5;1,5;-0,6\n",
	} {
		wantTable(t, text, "[999.5 1000.5 1001.5] | a kind=紫檀 wet=12.5 [0.1 0.25 1.5] | b kind=white oak wet=7 [0.4 0.5 -0.6]")
	}
}

func TestLayouts(t *testing.T) {
	for text, want := range map[string]string{
		"nm,a,remark\n400,1,ok\n401,2,ok\n": "[400 401]nm | a [1 2]",
		"a,b,c,d,e\n110,230,350,700,900\n120,240,360,710,910\n120,240,360,710,910\n": "[] | 1 a=110 b=230 c=350 d=700 e=900 [] | " +
			"2 a=120 b=240 c=360 d=710 e=910 [] | 3 a=120 b=240 c=360 d=710 e=910 []",
		"1100,5;0,4321": "[1100.5] |  [0.4321]",
		"Lot 7, dried, ground\n1100,5;0,4321\n1101;1,234\n":            "[1100.5 1101] |  [0.4321 1.234]",
		"1100;1,234\n1102;1,345\n":                                     "[1100 1102] |  [1.234 1.345]",
		"350,1200\n351,1300\n352,1250\n":                               "[350 351 352] |  [1200 1300 1250]",
		"  4000.0   96.5\n  3999.5   96.25\n":                          "[4000 3999.5] |  [96.5 96.25]",
		"x,y\n2.5,0.1\n2.6,0.2\n":                                      "[2.5 2.6] |  [0.1 0.2]",
		"cm-1,A\n4000,0.1\n3999,0.2\n":                                 "[4000 3999]cm-1absorbance |  [0.1 0.2]",
		"Wavelength,A\n400,0.1\n401,0.2\n":                             "[400 401]nm | A [0.1 0.2]",
		"Wavelength (µm),%R\n1.001,5\n1.002,6\n":                       "[1001 1002]nmreflectance% |  [5 6]",
		"波长,吸光度\n400,0.1\n401,0.2\n":                                   "[400 401]nmabsorbance |  [0.1 0.2]",
		"Operator,Ann\nScans,16\nXYDATA\n400,0.1\n401,0.2\n\nGain,2\n": "[400 401] |  [0.1 0.2]",
		"Pixel,Wavelength,Counts\n0,400,7\n1,401,8\n":                  "[400 401]nmcounts |  [7 8]",
		"nm,Abs,nm,Abs,\n400,0.1,400,0.3,\n401,0.2,401,0.4,\n":         "[400 401]nmabsorbance |  [0.1 0.2] |  [0.3 0.4]",
		"Wavenumber,1,2\n4000,0.1,0.3\n3999,0.2,0.4\n":                 "[4000 3999]cm-1 | 1 [0.1 0.2] | 2 [0.3 0.4]",
		"nm,101,102\n400,0.1,0.3\n401,0.2,0.4\n":                       "[400 401]nm | 101 [0.1 0.2] | 102 [0.3 0.4]",
		",0\n400,0.1\n401,0.2\n":                                       "[400 401] | 0 [0.1 0.2]",
		",a,b\n400,0.1,0.3\n401,0.2,0.4\n":                             "[400 401] | a [0.1 0.2] | b [0.3 0.4]",
		"400,0.1,0.3\n401,0.2,0.4\n":                                   "[400 401] |  [0.1 0.2] |  [0.3 0.4]",
		"400,401,402\n0.1,0.2,0.3\n":                                   "[400 401 402] | 1 [0.1 0.2 0.3]",
		"400,401\n0.1,0.2\n0.3,0.4\n":                                  "[400 401] | 1 [0.1 0.2] | 2 [0.3 0.4]",
		"Wavelength,400,401\n1,0.1,0.2\n2,0.3,0.4\n":                   "[400 401] | 1 Wavelength=1 [0.1 0.2] | 2 Wavelength=2 [0.3 0.4]",
		"id,400,401\n101,0.1,0.2\n102,0.3,0.4\n":                       "[400 401] | 101 [0.1 0.2] | 102 [0.3 0.4]",
		"id,4000 cm⁻¹,3999cm-1\n007,1,2\n":                             "[4000 3999]cm-1 | 007 [1 2]",
		"id,unit,Quantity,400\na,nm,reflectance%,1\n":                  "[400]nmreflectance% | a [1]",
		"id,quantity,400\na,12,1\n":                                    "[400] | a quantity=12 [1]",
		"id,note,400\na,\"two\nlines\",1\n,5\" board; wet,2\n":         "[400] | a note=two\nlines [1] | line 4 note=5\" board; wet [2]",
		"id,area,length\n101,210,340\n102,220,330\n":                   "[] | 101 area=210 length=340 [] | 102 area=220 length=330 []",
		"kind,area,length\noak,210,340\nash,,n/a\n":                    "[] | 1 kind=oak area=210 length=340 [] | 2 kind=ash area= length= []",
		"Operator,Ann\nkind,area,length\noak,2.5,3\nash,2,3\n":         "[] | 1 kind=oak area=2.5 length=3 [] | 2 kind=ash area=2 length=3 []",
		"id,area,400\na,\"12,345\",0.5\nb,\"1,234,567\",0.5\n":         "[400] | a area=12345 [0.5] | b area=1.234567e+06 [0.5]",
	} {
		wantTable(t, text, want)
	}
}

// Ids and a transposed table's axis look alike; the values tell them apart.
func TestIDsOrAxis(t *testing.T) {
	for _, spectra := range []bool{true, false} {
		text := "id,a,b\n"
		for i := range 40 {
			v := float64(i)
			if !spectra {
				v = float64(i * 17 % 40)
			}
			text += fmt.Sprintf("%d,%g,%g\n", 400+i, math.Sin(v/9), v/2)
		}
		file, err := Parse("f", []byte(text))
		if err != nil || (file.Tables[0].Axis.Len() == 40) != spectra {
			t.Errorf("spectra %v: got %v, %v", spectra, file, err)
		}
	}
}

func TestAnAxisAfterItsSpectraIsNoFeature(t *testing.T) {
	text := "a,b,c,d,e,Wavelength (nm)\n"
	for x := range longRun {
		text += fmt.Sprintf("0.1,0.2,0.3,0.4,0.5,%d\n", 400+x)
	}
	if _, err := Parse("f", []byte(text)); err == nil || !strings.Contains(err.Error(), "put it first") {
		t.Errorf("got %v", err)
	}
}

func TestMessages(t *testing.T) {
	for text, want := range map[string]string{
		"":                                                     "empty",
		"Dear Ann,\nthe samples are dry.\n":                    "no table of numbers",
		"id,400,401\n":                                         "no row of data below line 1",
		"id,400,401\na,1,1e999\n":                              `"1e999" is not a number`,
		"id,400,401\na,1,2\nb,1":                               "line 3, column 3: the line ends here",
		"id,400,401\na,0,5,0,6\n":                              "line 2, column 4: there are 5 cells",
		"id,400,400\na,1,2\n":                                  "line 1, column 3: 400 follows 400",
		"id,400,402,401\na,1,2,3\n":                            "column 4: 401 follows 402",
		"id,400 nm,401 cm-1\na,1,2\n":                          "column 3: \"401 cm-1\" is in another unit",
		"id,kind,Kind,400\na,b,c,1\n":                          "column 3: \"Kind\" is also the name of column 2",
		"id,kind,400\na,\xd7\xcf\xcc\xb4,1\n":                  "line 2, column 2: \"\\xd7\\xcf\u0334\" is not UTF-8",
		"id;400;401\na;0,5;0,6\nb;0.5;0,7\n":                   `line 3, column 2: "0.5" has a decimal point`,
		"id;400;401\na;0.5;1,234\n":                            `line 2, column 3: "1,234" could be 1.234 or 1234`,
		"id\t400\t401\na\t1,234\t2,345\n":                      `line 2, column 2: "1,234" could be`,
		"id;400;401\na;1.234;2.345\n":                          `line 2, column 2: "1.234" could be`,
		"id;wet;400\na;1.5;1\nb;2,5;1\nc;3.5;1\n":              `line 3, column 2: "2,5" has a decimal comma`,
		"id,400,note\na,1,\"open\nb,2,x\nc,3,y\n":              "line 2, column 3: a quotation mark",
		"id,quantity,400\na,absorbance,1\nb,counts,1\n":        `the quantity of sample "b" is "counts"`,
		"4000,00,96,36\n3999,00,96,37\n":                       "line 1: these commas may be decimal ones",
		"cm-1,%T\n4000,96,36\n3999,96,37\n":                    "line 2: these commas may be decimal ones",
		"400,401,402\n500,1.5,2\n600,3,4\n":                    "could each be the axis",
		"nm,a\n400,1\n4O1,2\n402,3\n":                          `line 3, column 1: "4O1" is not a number`,
		"nm,a\n400,1\n401,2\n,3\n":                             "line 4, column 1: the cell is empty",
		"nm,a,b\n400,1,2\n401,3,4\n402,5":                      "line 4, column 3: the line ends here",
		"nm,a\n400,1\n402,2\n401,3\n":                          "line 4, column 1: 401 follows 402",
		"nm,%T,Abs\n400,10,1\n401,10,1\n":                      `column 3: "Abs" is another quantity`,
		"nm,a,nm,b\n400,1,400,1\n401,2,402,2\n":                "line 3, column 3: this axis differs",
		"Raman shift (cm-1),y\n400,1\n401,2\n":                 "a Raman spectrum",
		"m/z,abundance\n41,1\n57,2\n":                          "a mass spectrum",
		"sample,wavelength,value\na,400,1\na,401,2\nb,400,1\n": "give each sample one column",
		"a,nm\n1,400\n2,401\n":                                 "put it first",
		"id,#REF!,401,402\na,1,2,3\n":                          `among the channels, but its heading "#REF!"`,
		"id,400,4O1,402\na,1,2,3\n":                            "column 3: this column of numbers",
		",0.1\n401,0.2\n402,0.3\n":                             "line 1, column 1: the cell is empty",
		"0.231\n0.243\n0.261\n":                                "only one column",
		"id,2019,400,401,402\na,5,1,2,3\n":                     "column 3: 400 follows 2019",
		"nm,a\n,1\n401,2\n402,3\n":                             "line 2, column 1: the cell is empty",
	} {
		if file, err := Parse("f", []byte(text)); err == nil {
			t.Errorf("%q reads as %s", text, describe(file.Tables[0]))
		} else if !strings.Contains(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func largeTable(rows, channels int) []byte {
	text := []byte("id,kind")
	for k := range channels {
		text = fmt.Appendf(text, ",%d", 400+k)
	}
	for i := range rows {
		text = fmt.Appendf(text, "\nsample-%d,class %d", i, i%7)
		for k := range channels {
			text = fmt.Appendf(text, ",0.%06d", (i*7919+k*104729)%1_000_000)
		}
	}
	return text
}

func TestMemoryGrowsWithTheFile(t *testing.T) {
	for _, size := range [][2]int{{20_000, 19}, {40, 20_000}} {
		text := largeTable(size[0], size[1])
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		file, err := Parse("f", text)
		runtime.ReadMemStats(&after)
		if err != nil || len(file.Tables[0].Rows) != size[0] || file.Tables[0].Axis.Len() != size[1] {
			t.Fatalf("%v: %v", size, err)
		}
		if ratio := (after.TotalAlloc - before.TotalAlloc) / uint64(len(text)); ratio > 25 {
			t.Errorf("%v: allocated %d times the file's size, garbage included", size, ratio)
		}
	}
}

func TestALineOfEndlessCells(t *testing.T) {
	if _, err := Parse("f", bytes.Repeat([]byte("1,"), 3<<20)); err == nil || !strings.Contains(err.Error(), "line 1 has more than") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkParse(b *testing.B) {
	for _, size := range [][2]int{{100_000, 19}, {500, 20_000}} {
		text := largeTable(size[0], size[1])
		b.Run(fmt.Sprint(size[0], "x", size[1]), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Parse("f", text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
