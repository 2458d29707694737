package ftir

import (
	"os"
	"strings"
	"testing"
	"time"

	"spectrad/internal/e2e/testenv"
)

func TestAnOPUSFileThatIsSavedAgainGivesOneResult(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "instruments/ftir-asd/files/opus/test_spectra.0"))
	if err != nil {
		t.Fatal(err)
	}
	const firstValue = 20856
	scan := string(data)
	processed := scan[:firstValue] + "\x01\x02" + scan[firstValue+2:]
	inLab(t, Options{}, func(l lab) {
		l.save("a.0", scan)
		first := l.one(time.Second)
		l.save("a.0", scan+"more history")
		l.none(time.Minute)
		l.must(l.options.Ledger.Record(first.File.Key))
		l.none(time.Minute)

		l.Feed = New(l.options)
		l.must(l.Connect(l.Context()))
		l.save("copy.0", scan+"yet more history")
		l.save("a.0", processed)
		l.none(time.Minute)

		l.save("a.0", strings.ReplaceAll(scan, "09:09:55.555", "09:11:02.104"))
		l.one(time.Minute)
	})
}

func TestAScanIsNotKnownBeforeItsResultIsStored(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "instruments/ftir-asd/files/opus/test_spectra.0"))
	if err != nil {
		t.Fatal(err)
	}
	inLab(t, Options{}, func(l lab) {
		l.save("a.0", string(data))
		l.one(time.Second)
		l.save("a.0", string(data)+"more history")
		l.none(time.Minute)

		l.Feed = New(l.options)
		l.must(l.Connect(l.Context()))
		l.one(time.Minute)
	})
}

func TestAnInstrumentsExportGivesItsSampleAndNotItsReference(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "cases/nirscan/aspen/aspen-1.csv"))
	if err != nil {
		t.Fatal(err)
	}
	inLab(t, Options{}, func(l lab) {
		l.save("aspen-1.csv", string(data))
		if frame := l.one(time.Minute); frame.Alarm != "" || frame.File.Quantity != "absorbance" || frame.Values[0] != 0.234788 {
			t.Errorf("got %+v, %q", frame.File, frame.Alarm)
		}
	})
}
