package genicam

import (
	"context"
	"encoding/hex"
	"errors"
	"math"
	"strings"
	"testing"
)

type memory []byte

func (m memory) Read(_ context.Context, address uint32, n int) ([]byte, error) {
	if int64(address)+int64(n) > int64(len(m)) {
		return nil, errors.New("bad address")
	}
	return m[address:][:n], nil
}

func (m memory) Write(ctx context.Context, address uint32, data []byte) error {
	place, err := m.Read(ctx, address, len(data))
	copy(place, data)
	return err
}

func (m memory) ReadMemory(ctx context.Context, address uint32, n int) ([]byte, error) {
	return m.Read(ctx, address, n)
}

func (m memory) WriteMemory(ctx context.Context, address uint32, data []byte) error {
	return m.Write(ctx, address, data)
}

const description = "<?xml version='1.0' encoding='ISO-8859-1'?><R><Group>" + `
<Integer Name="Width"><ToolTip>` + "\xb5" + `</ToolTip><pValue>W</pValue><pValueCopy>Copy</pValueCopy>
  <Min>8</Min><pMax>Most</pMax><Inc>4</Inc></Integer>
<IntSwissKnife Name="Most"><Constant Name="S">2048</Constant><Expression Name="H">S/2</Expression><Formula>H+7/2</Formula></IntSwissKnife>
<IntReg Name="W"><Address>0</Address><Length>4</Length><Endianess>BigEndian</Endianess></IntReg>
<IntReg Name="Copy"><Address>4</Address><Length>4</Length></IntReg></Group>
<Integer Name="Selector"><Value>0</Value></Integer>
<MaskedIntReg Name="Signed"><Address>4</Address><pIndex Offset="4">Selector</pIndex><Length>4</Length><LSB>4</LSB><MSB>11</MSB>
  <Sign>Signed</Sign></MaskedIntReg>
<StructReg><Address>0x4</Address><Length>4</Length><Endianess>BigEndian</Endianess>
  <StructEntry Name="Top"><Bit>0</Bit></StructEntry><StructEntry Name="Low"><LSB>31</LSB><MSB>28</MSB></StructEntry></StructReg>
<Boolean Name="Switch"><pValue>Low</pValue><OnValue>5</OnValue><OffValue>2</OffValue></Boolean>
<Enumeration Name="Mode"><EnumEntry Name="A"><Value>1</Value></EnumEntry>
  <EnumEntry Name="B"><pIsImplemented>Selector</pIsImplemented><Value>3</Value></EnumEntry><pValue>Low</pValue></Enumeration>
<Converter Name="Time"><FormulaTo>FROM/4</FormulaTo><FormulaFrom>TO*4</FormulaFrom><pValue>Real</pValue></Converter>
<Float Name="Real"><pIndex>Selector</pIndex><pValueIndexed Index="1">Double</pValueIndexed><pValueDefault>Single</pValueDefault>
  <Min>0.25</Min><Max>100</Max></Float>
<FloatReg Name="Single"><Address>8</Address><Length>4</Length><Endianess>BigEndian</Endianess></FloatReg>
<FloatReg Name="Double"><IntSwissKnife Name="At"><Formula>2*2</Formula></IntSwissKnife><Length>8</Length></FloatReg>
<Integer Name="Circle"><pValue>Circle</pValue></Integer>
<Integer Name="Odd"><pValue>Blob</pValue></Integer><SmartFeature Name="Blob"/>
<Command Name="Go"><pValue>Blob</pValue><CommandValue>0x11</CommandValue></Command>
</R>` + "\x00\x00"

func parsed(t *testing.T) (*Features, memory) {
	t.Helper()
	m := make(memory, 12)
	f, err := Parse([]byte(description), m)
	if err != nil {
		t.Fatal(err)
	}
	return f, m
}

// The expected bytes are worked out by hand. 1.5 is 0x3FC00000 as a float32, and 0x3FF8… as a float64.
func TestFeaturesReachTheirBits(t *testing.T) {
	for settings, want := range map[string]string{
		"Width=259":            "00000104 04010000 00000000",
		"Signed=-2":            "00000000 e00f0000 00000000",
		"Selector=1 Signed=3":  "00000000 00000000 30000000",
		"Top=1 Switch=true":    "00000000 80000005 00000000",
		"Top=1 Low=15 Mode=a":  "00000000 80000001 00000000",
		"Selector=1 Mode=B":    "00000000 00000003 00000000",
		"Time=6":               "00000000 00000000 3fc00000",
		"Selector=1 Time=6.0 ": "00000000 00000000 0000f83f",
	} {
		f, m := parsed(t)
		for setting := range strings.FieldsSeq(settings) {
			name, value, _ := strings.Cut(setting, "=")
			if err := f.Set(t.Context(), name, value); err != nil {
				t.Fatal(err)
			}
			got, err := f.Get(t.Context(), name)
			if want, notNumber := parseNumber(value); err != nil || (notNumber == nil && name != "Width" && got != want) {
				t.Errorf("%s reads back as %g, %v", setting, got, err)
			}
		}
		if got := hex.EncodeToString(m); got != strings.ReplaceAll(want, " ", "") {
			t.Errorf("%s gave %s, want %s", settings, got, want)
		}
	}
}

func TestWhatCannotBeDoneIsNamed(t *testing.T) {
	f, _ := parsed(t)
	for setting, says := range map[string]string{
		"Width=2000": "not from 8 to 1027", "Time=0.5": "not from 1 to 400", "Mode=B": "only A", "Low=16": "does not fit the 4 bits",
		"Circle=1": "without end", "Odd=1": "the node Blob is a SmartFeature", "Most=1": "not supported", "Width=wide": "not a number",
	} {
		name, value, _ := strings.Cut(setting, "=")
		if err := f.Set(t.Context(), name, value); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s gave %v, want %q", setting, err, says)
		}
	}
}

func TestOverrides(t *testing.T) {
	f, m := parsed(t)
	err := errors.Join(f.Override("Go=0x0"), f.Override("Mode = 4"), f.Override("Exposure=0x8:Float"),
		f.Run(t.Context(), "Go", m), f.Set(t.Context(), "Mode", "A"), f.Set(t.Context(), "Exposure", "1.5"))
	if got := hex.EncodeToString(m); err != nil || got != "00000011000000013fc00000" {
		t.Errorf("got %s, %v", got, err)
	}
	for _, bad := range []string{"Go", "=4", "Go=5", "Go=-4", "Go=0x100000000"} {
		if f.Override(bad) == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestFormulas(t *testing.T) {
	variable := func(name string) (float64, error) {
		if name != "X.Y" {
			return 0, errors.New("unreadable")
		}
		return 6, nil
	}
	for formula, want := range map[string]float64{
		"1+2*3": 7, "(1+2)*3": 9, "7/2": 3.5, "8-3-2": 3, "2**3*2": 16, "-X.Y%4": -2, "010+0x1F": 41, "1.5e2": 150,
		"1<<4|3&1": 17, "~0&0xF^1": 14, "10**(LG(ABS(-100)))": 100, "TRUNC(PI)+SGN(-3)": 2,
		"X.Y=6 ? 1 : BROKEN": 1, "X.Y<>6 ? BROKEN : X.Y>=7 ? 2 : 3": 3, "1<2 && 0 || 2<=2": 1,
	} {
		if got, err := evaluate(formula, false, variable); err != nil || math.Abs(got-want) > 1e-9 {
			t.Errorf("%s gave %g, %v", formula, got, err)
		}
	}
	if got, _ := evaluate("7/2*2", true, variable); got != 6 {
		t.Errorf("in whole numbers 7/2*2 gave %g", got)
	}
	for _, bad := range []string{"", "1+", "(1", "1 2", "1?2", "BROKEN", "$", strings.Repeat("(", maxFormula+1)} {
		if _, err := evaluate(bad, false, variable); err == nil {
			t.Errorf("%.20q was accepted", bad)
		}
	}
}

func FuzzDescription(f *testing.F) {
	f.Add(description, "1+2")
	f.Fuzz(func(t *testing.T, text, formula string) {
		_, _ = evaluate(formula, true, func(string) (float64, error) { return 3, nil })
		features, err := Parse([]byte(text), make(memory, 12))
		if err != nil {
			return
		}
		for name := range features.nodes {
			if err := features.Set(t.Context(), name, "1"); err != nil && !strings.Contains(err.Error(), name) {
				t.Errorf("%v does not name %q", err, name)
			}
		}
	})
}
