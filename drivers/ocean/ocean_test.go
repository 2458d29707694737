package ocean

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"spectrad/drivers"
	"spectrad/drivers/internal/drivertest"
	"spectrad/drivers/link"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/simulators"
	oceansim "spectrad/simulators/ocean"
)

var (
	must      = drivertest.Must
	wantError = drivertest.WantError
)

// hub is a bus with several simulated units, which notes what is done to them.
type hub struct {
	units         []link.Bus
	extra         []link.USBDevice
	opens, resets int
	sent          []string // as "unit: bytes in hex"
}

func (h *hub) plug(t *testing.T, model string, faults ...string) *simulators.Bench {
	bench, err := simulators.NewBench(&spectrum.Table{
		Axis: spectrum.Even("", 900, 800, 2), Quantity: spectrum.Reflectance, Rows: []spectrum.Row{{Y: []float64{0.5, 0.5}}},
	}, simulators.Options{Faults: faults})
	must(t, err)
	unit, err := oceansim.Plug(bench, oceansim.Options{Model: model})
	must(t, err)
	t.Cleanup(func() { unit.Close() })
	h.units = append(h.units, unit)
	return bench
}

func (h *hub) Devices(vendor uint16) ([]link.USBDevice, error) {
	if vendor != vendorID {
		return nil, nil
	}
	all := slices.Clone(h.extra)
	for i, unit := range h.units {
		devices, _ := unit.Devices(vendor)
		device := devices[0]
		device.Open = func() (link.Bulk, error) {
			h.opens++
			bulk, err := devices[0].Open()
			return tap{bulk, h, i}, err
		}
		all = append(all, device)
	}
	return all, nil
}

type tap struct {
	link.Bulk
	hub  *hub
	unit int
}

func (t tap) Transfer(ctx context.Context, endpoint byte, p []byte) (int, error) {
	if endpoint == commandEndpoint {
		t.hub.sent = append(t.hub.sent, fmt.Sprintf("%d: % X", t.unit, p))
	}
	return t.Bulk.Transfer(ctx, endpoint, p)
}

func (t tap) Reset() error {
	t.hub.resets++
	return t.Bulk.Reset()
}

func (h *hub) open(t *testing.T, options Options) drivers.Scanner {
	t.Helper()
	options.Timeout = cmp.Or(options.Timeout, 30*time.Second)
	s, err := Open(t.Context(), h, "sim00001", options)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func read(t *testing.T, s drivers.Scanner) record.Frame {
	t.Helper()
	frame, err := s.Read(t.Context())
	must(t, err)
	return frame
}

// The expected bytes follow from SeaBreeze's encoding, not taken from the simulator.
func TestBytesOnTheWire(t *testing.T) {
	for model, want := range map[string][]string{
		"NIRQuest512": {"01", "0A 00 00", "71 01 00", "73 CE FF", "02 64 00 00 00", "03 01 00", "03 00 00"},
		"Flame-NIR":   {"01", "0A 00 00", "02 A0 86 01 00", "03 01 00", "03 00 00"},
	} {
		h := new(hub)
		h.plug(t, model)
		s := h.open(t, Options{Lamp: true})
		_, err := s.SetExposure(t.Context(), record.Exposure{Time: 100 * time.Millisecond})
		must(t, err)
		must(t, s.Close())
		for _, command := range want {
			if !slices.Contains(h.sent, "0: "+command) {
				t.Errorf("%s was not sent %s", model, command)
			}
		}
		for _, command := range h.sent {
			if slices.Contains([]string{"06", "6A", "6E"}, command[3:5]) {
				t.Errorf("%s was sent %s, which writes its memory", model, command)
			}
		}
	}
	counts, err := model{pixels: 3, quest: true}.decode([]byte{0x00, 0x80, 0xE8, 0x83, 0xFF, 0x7F, 0x69})
	if err != nil || !slices.Equal(counts, []float64{0, 1000, 65535}) {
		t.Errorf("got %v, %v", counts, err)
	}
}

func TestFindsItsUnitAndLeavesOthersAlone(t *testing.T) {
	h := &hub{extra: []link.USBDevice{{Product: 0x101E, Port: "2-1"}}}
	h.plug(t, "Flame-NIR", "swap")
	h.plug(t, "NIRQuest256")
	s := h.open(t, Options{})
	if _, shutter := s.(drivers.Shutter); shutter || s.Device().Model != "NIRQuest256" {
		t.Errorf("got %s, with a lamp: %v", s.Device().Model, shutter)
	}
	for _, command := range h.sent {
		if command[0] == '0' && command != "0: 05 00" {
			t.Errorf("the other unit was sent %s", command)
		}
	}
	_, err := Open(t.Context(), h, "NQ51A0001", Options{})
	for _, phrase := range []string{`no unit "NQ51A0001"`, "product 101e", `serial number is "SIM00002"`, "busy"} {
		wantError(t, err, phrase)
	}
	_, err = Open(t.Context(), new(hub), "NQ51A0001", Options{})
	wantError(t, err, "check its USB cable")
}

func TestFirstTwoReadsAfterOpeningFail(t *testing.T) {
	t.Parallel()
	h := new(hub)
	h.plug(t, "", "cold-start")
	read(t, h.open(t, Options{Timeout: time.Second}))
	if h.resets != 0 {
		t.Error("the unit was reset")
	}
}

func TestWedgedUnitIsReset(t *testing.T) {
	t.Parallel()
	h := new(hub)
	bench := h.plug(t, "")
	s := h.open(t, Options{Timeout: time.Second})
	must(t, bench.Inject("wedge"))
	_, err := s.Read(t.Context())
	wantError(t, err, "40 of 1025 bytes")
	must(t, s.Close())
	read(t, h.open(t, Options{Timeout: time.Second}))
	if h.resets != 1 {
		t.Errorf("%d resets", h.resets)
	}
}

// Reopening a unit again and again is suspected of causing transfer errors.
func TestOneClaimServesALongRun(t *testing.T) {
	h := new(hub)
	h.plug(t, "Flame-NIR")
	s := h.open(t, Options{})
	for i := range 1000 {
		_, err := s.SetExposure(t.Context(), record.Exposure{Time: time.Duration(1+i%7) * time.Millisecond})
		must(t, err)
		read(t, s)
	}
	if h.opens != 1 {
		t.Errorf("opened %d times", h.opens)
	}
}

func TestTimeoutFollowsTheExposureInForce(t *testing.T) {
	t.Parallel()
	h := new(hub)
	bench := h.plug(t, "")
	s := h.open(t, Options{Timeout: time.Second})
	for _, d := range []time.Duration{65 * time.Second, 5 * time.Millisecond} {
		_, err := s.SetExposure(t.Context(), record.Exposure{Time: d})
		must(t, err)
	}
	for range lag {
		read(t, s)
	}
	must(t, bench.Inject("stall"))
	_, err := s.Read(t.Context())
	wantError(t, err, "after 1.01s")
}

func TestAlarmUntilTheDetectorHasCooled(t *testing.T) {
	h := new(hub)
	h.plug(t, "")
	s := h.open(t, Options{Cooler: new(-20.0)})
	if alarm := read(t, s).Alarm; !strings.Contains(alarm, "set to -20.0 °C") {
		t.Errorf("got the alarm %q", alarm)
	}
	for range 20 {
		read(t, s)
	}
	if frame := read(t, s); frame.Alarm != "" || math.Abs(*frame.Temperature+20) > 0.2 {
		t.Errorf("at %v °C, with the alarm %q", *frame.Temperature, frame.Alarm)
	}

	h = new(hub)
	h.plug(t, "Flame-NIR")
	for setPoint, phrase := range map[float64]string{-5: "has no cooler", -50: "from -40 to 25"} {
		_, err := Open(t.Context(), h, oceansim.Serial, Options{Cooler: &setPoint})
		wantError(t, err, phrase)
	}
}

// transfers is a device that gives these, one to each read.
type transfers struct {
	link.Bulk
	next [][]byte
}

func (t *transfers) Transfer(_ context.Context, _ byte, p []byte) (int, error) {
	n := copy(p, t.next[0])
	t.next = t.next[1:]
	return n, nil
}

// The end of one spectrum and the start of the next have the right length
// together, and a bright pixel can look like the closing byte.
func TestPartsOfTwoSpectraAreNotJoined(t *testing.T) {
	bright := bytes.Repeat([]byte{syncByte}, 513)
	u := &unit{bulk: &transfers{next: [][]byte{bright, bright[:512]}}, packet: map[byte]int{spectrumEndpoint: 512}}
	_, err := u.receive(t.Context(), spectrumEndpoint, 1025, time.Minute)
	wantError(t, err, "ended early")
}

// slotsOf fills an EEPROM from texts, with garbage after each one's zero. The rest is unprogrammed.
func slotsOf(texts map[int]string) *eeprom {
	var e eeprom
	for n := range e {
		e[n] = bytes.Repeat([]byte{0xFF}, slotSize)
		if text, ok := texts[n]; ok {
			copy(e[n], text+"\x0099")
		}
	}
	return &e
}

func TestEEPROM(t *testing.T) {
	for _, c := range []struct {
		texts map[int]string
		want  []float64
	}{
		{map[int]string{14: "1.0", 6: "0.9", 7: "1.00000000E-006", 8: "5"}, []float64{0.9, 1e-6}},
		{map[int]string{14: "2", 6: "0.9", 7: "1e-6"}, nil},
		{map[int]string{14: "0", 6: "0"}, nil},
		{map[int]string{14: "8", 6: "1"}, nil},
		{nil, nil},
	} {
		if got := slotsOf(c.texts).nonlinearity(); !slices.Equal(got, c.want) {
			t.Errorf("%v gave the terms %v", c.texts, got)
		}
	}
	if _, _, programmed := slotsOf(nil).cooler(); programmed || slotsOf(nil).saturation(model{quest: true}) != fullScale {
		t.Error("an unprogrammed slot was believed")
	}
	blank := &spectrometer{unit: &unit{model: models[0x1026]}, stored: slotsOf(nil).calibration(models[0x1026])}
	wantError(t, blank.describe(), "have the maker calibrate it")
}

func FuzzUnit(f *testing.F) {
	f.Add([]byte("SN|900|3|0|0||1|1e-6|||||||1|||\x01\x01\xce\xff\x30\xf2"), append(make([]byte, 512), syncByte))
	f.Fuzz(func(t *testing.T, slots, data []byte) {
		var e eeprom
		parts := bytes.Split(slots, []byte("|"))
		for n := range e {
			e[n] = make([]byte, slotSize)
			copy(e[n], parts[n%len(parts)])
		}
		for _, m := range models {
			s := &spectrometer{unit: &unit{model: m}, stored: e.calibration(m)}
			if s.describe() == nil && (s.device.Axis.Validate() != nil || s.stored.saturation < 1 || s.stored.saturation > fullScale) {
				t.Fatalf("accepted %s, full at %v", s.device.Axis, s.stored.saturation)
			}
			if counts, err := m.decode(data); err == nil && len(counts) != m.pixels {
				t.Fatalf("%d counts", len(counts))
			}
		}
	})
}
