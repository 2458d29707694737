package asd

import (
	"errors"
	"io"
	"math"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"spectrad/drivers"
	"spectrad/drivers/internal/drivertest"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/simulators"
	asdsim "spectrad/simulators/asd"
)

var (
	must      = drivertest.Must
	wantError = drivertest.WantError
)

// simulated opens a simulator that has a grey sample on its bench.
func simulated(t testing.TB, faults ...string) (*Spectrometer, *asdsim.Server, *simulators.Bench) {
	t.Helper()
	bench, err := simulators.NewBench(&spectrum.Table{
		Axis: spectrum.Even("", 350, 2150, 2), Quantity: spectrum.Reflectance, Rows: []spectrum.Row{{Y: []float64{0.5, 0.5}}},
	}, simulators.Options{Faults: faults})
	must(t, err)
	server, err := asdsim.Listen("127.0.0.1:0", bench)
	must(t, err)
	t.Cleanup(func() { server.Close() })
	s, err := Open(t.Context(), server.Address(), Options{Timeout: 30 * time.Second})
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s, server, bench
}

func read(t testing.TB, s *Spectrometer) record.Frame {
	t.Helper()
	frame, err := s.Read(t.Context())
	must(t, err)
	return frame
}

func TestButton(t *testing.T) {
	s, server, bench := simulated(t)
	must(t, server.Press())
	<-s.Pressed()
	wantError(t, server.Press(), "until the client arms it")

	must(t, s.Rearm(t.Context()))
	must(t, bench.Inject("press"))
	read(t, s)
	if len(s.Pressed()) != 1 {
		t.Fatal("a press during a scan was missed")
	}
	<-s.Pressed()

	server.Close()
	if _, open := <-s.Pressed(); open {
		t.Error("losing the connection looked like a press")
	}
}

func TestCoolerAlarm(t *testing.T) {
	s, _, _ := simulated(t, "cooler@3")
	if got := read(t, s).Alarm; got != "" {
		t.Errorf("early alarm %q", got)
	}
	if got := read(t, s).Alarm; !strings.Contains(got, "SWIR2 cooler") {
		t.Errorf("got the alarm %q", got)
	}
}

// The scheduler finds out that the shutter does nothing from the frames, so they must reach it.
func TestShutterThatDoesNothingGivesLitFrames(t *testing.T) {
	s, _, _ := simulated(t, "no-shutter")
	must(t, s.SetDark(t.Context(), true))
	if frame := read(t, s); frame.Stale || frame.Values[350] < *frame.DarkLevel+1000 {
		t.Errorf("stale %v, %v counts", frame.Stale, frame.Values[350])
	}
}

func TestSimulatedNoiseIsOfARealSize(t *testing.T) {
	s, _, bench := simulated(t)
	_, err := s.Optimise(t.Context())
	must(t, err)
	const channel = 1100
	const n = 300
	white := read(t, s).Values[channel]
	_, err = bench.Advance(t.Context())
	must(t, err)
	squares := 0.0
	for range n {
		squares += math.Pow((read(t, s).Values[channel]-read(t, s).Values[channel])/white, 2) / 2
	}
	if got := math.Sqrt(squares / n / 30); got < 0.7e-4 || got > 1.5e-4 {
		t.Errorf("30 scans have a standard error of %.2g, want about 1e-4", got)
	}
}

func TestSplicesAndDriftComeFromTheCalibration(t *testing.T) {
	c := calibration{serial: 18302, spans: [3]span{{350, 1000}, {1001, 1830}, {1831, 2500}}, darkOffset: 3}
	device, _, err := c.layout(Options{AddDrift: true})
	must(t, err)
	vnir := device.Detectors[0]
	swir2 := device.Detectors[2]
	if device.Axis.X[vnir.To-1] != 1000 || device.Axis.X[swir2.From] != 1831 || vnir.DriftWeight != -1 || vnir.DarkOffset != 3 {
		t.Errorf("got %+v", device.Detectors)
	}
	c.spans = [3]span{{350, 0}, {1, 0}, {1, 2500}}
	_, _, err = c.layout(Options{})
	wantError(t, err, "VNIR 350–0 nm")
}

func TestExposureRoundsToTheNearestStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := time.Duration(rapid.Int64Range(int64(8500*time.Microsecond), int64(9*time.Minute)).Draw(t, "time"))
		e, err := exposure{}.with(record.Exposure{Time: want})
		if ratio := float64(e.time()) / float64(want); err != nil || ratio > 1.4143 || ratio < 0.7071 {
			t.Fatalf("%v became %v, %v", want, e.time(), err)
		}
	})
}

func TestFailedOptimiseSaysWhatToCheck(t *testing.T) {
	s, _, _ := simulated(t, "blackout")
	_, err := s.Optimise(t.Context())
	wantError(t, err, "check the lamp")
	if !errors.Is(err, drivers.ErrRefused) {
		t.Error("it is not marked as a refusal")
	}
}

func TestOpenSaysWhatToMend(t *testing.T) {
	peer := func(greeting string) string {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		t.Cleanup(func() { listener.Close() })
		go func() {
			if conn, err := listener.Accept(); err == nil {
				defer conn.Close()
				_, _ = io.WriteString(conn, greeting)
				_, _ = io.Copy(io.Discard, conn)
			}
		}()
		return listener.Addr().String()
	}
	for address, phrase := range map[string]string{
		"127.0.0.1": "host:port", peer(""): "any other program", peer("220 mail\r\n"): "ASD instrument",
	} {
		_, err := Open(t.Context(), address, Options{Timeout: 500 * time.Millisecond})
		wantError(t, err, phrase)
	}
}

func TestNoCommandWritesTheFlash(t *testing.T) {
	files, err := filepath.Glob("*.go")
	must(t, err)
	writes := regexp.MustCompile(`SAVE|ERASE|INIT,[^0]`)
	for _, file := range files {
		source, err := os.ReadFile(file)
		must(t, err)
		if found := writes.Find(source); found != nil && !strings.HasSuffix(file, "_test.go") {
			t.Errorf("%s has %s", file, found)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	s, _, _ := simulated(b)
	for b.Loop() {
		read(b, s)
	}
}
