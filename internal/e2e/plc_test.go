package e2e

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"spectrad/internal/api"
	"spectrad/internal/e2e/testenv"
	"spectrad/internal/record"
)

// controller is a PLC played with mbpoll, from the register map in docs/plc.md.
type controller struct {
	t    testing.TB
	port int
	// placed lists what it has been asked for and has confirmed.
	placed    []int
	confirmed int
	// move, if set, is the mechanism that puts it in place.
	move func(request int)
}

// inputs are the input registers.
type inputs struct {
	version, heartbeat, ready, busy, fault, resetWanted, request, requestNumber, missed, lastMissed int
	answered, status, verdict, class, valueHigh, valueLow, seqHigh, seq                             int
	kernels, declared, foreign, unnamed                                                             int
}

func newController(t testing.TB) *controller {
	testenv.Program(t, "mbpoll")
	return &controller{t: t, port: freePort(t)}
}

// keys has a timeout beyond waitTimeout, so that a station which waits it out fails the test.
func (c *controller) keys(more string) string {
	return fmt.Sprintf("trigger = 'plc'\n[instrument.plc]\nlisten = '127.0.0.1:%d'\ntimeout = '10m'\n%s", c.port, more)
}

var registerLine = regexp.MustCompile(`(?m)^\[\d+\]:\s+(\S+)`)

// mbpoll returns the values that it read.
func (c *controller) mbpoll(options string, written ...int) (values []string, err error) {
	args := strings.Fields(fmt.Sprintf("-0 -1 -o 10 -p %d %s 127.0.0.1", c.port, options))
	for _, value := range written {
		args = append(args, strconv.Itoa(value))
	}
	out, err := exec.Command("mbpoll", args...).CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, out)
	}
	for _, match := range registerLine.FindAllStringSubmatch(string(out), -1) {
		values = append(values, match[1])
	}
	return values, nil
}

func (c *controller) write(register int, values ...int) {
	c.t.Helper()
	if _, err := c.mbpoll(fmt.Sprint("-r ", register), values...); err != nil {
		c.t.Fatal(err)
	}
}

func (c *controller) read() (in inputs) {
	c.t.Helper()
	values, err := c.mbpoll("-t 3 -r 0 -c 22")
	check(c.t, err)
	_, err = fmt.Sscan(strings.Join(values, " "),
		&in.version, &in.heartbeat, &in.ready, &in.busy, &in.fault, &in.resetWanted, &in.request, &in.requestNumber, &in.missed, &in.lastMissed,
		&in.answered, &in.status, &in.verdict, &in.class, &in.valueHigh, &in.valueLow, &in.seqHigh, &in.seq,
		&in.kernels, &in.declared, &in.foreign, &in.unnamed)
	check(c.t, err)
	return in
}

// until puts in place whatever is asked for meanwhile.
func (c *controller) until(what string, so func(inputs) bool) (in inputs) {
	c.t.Helper()
	eventually(c.t, what, func() bool {
		in = c.read()
		if in.requestNumber != c.confirmed {
			c.confirmed = in.requestNumber
			c.placed = append(c.placed, in.request)
			if c.move != nil {
				c.move(in.request)
			}
			c.write(1, c.confirmed)
		}
		return so(in)
	})
	return in
}

func (c *controller) ready() {
	c.t.Helper()
	c.until("the station is ready", func(in inputs) bool { return in.ready == 1 })
}

func (c *controller) measure(number int) inputs {
	c.t.Helper()
	c.ready()
	c.write(0, number)
	return c.until("the trigger is answered", func(in inputs) bool { return in.answered == number })
}

func TestAPLCRunsAnImager(t *testing.T) {
	t.Parallel()
	plc := newController(t)
	model := trainOnTrays(t, 4, "long white", "red")
	keys := fmt.Sprintf("model = %q\n%s\n[instrument.reference]\nmax_samples = 2", model, plc.keys("peers = ['127.0.0.1']"))
	s := newSite(t, line(trays(t, "seed = 9\ntrays = 20\nmix = {'long white' = 1, red = 1}"), keys, ""))
	station := s.start()
	s.lot("open", "L1", "--declared", "Red", "--purity", "95")
	if in := plc.read(); in.version != 1 || in.resetWanted != 1 || in.ready != 0 {
		t.Fatalf("at first: %+v", in)
	}
	plc.write(0, 0, 0)
	var kernels, foreign int
	for number := 1; number <= 3; number++ {
		in := plc.measure(number)
		result := s.results()[in.seq-1]
		if result.Trigger != uint16(number) || result.Lot != "L1" || in.status != 1 || in.kernels != 12 || in.verdict != 2 ||
			in.declared != result.Counts.Labels["red"] || in.foreign != result.Counts.Labels["long white"] {
			t.Errorf("%+v answers %+v", in, result.Counts)
		}
		kernels += in.kernels
		foreign += in.foreign
	}
	if whites := strings.Count(fmt.Sprint(plc.placed), "1 0"); whites != 2 {
		t.Errorf("the PLC was asked for %v", plc.placed)
	}

	// The PLC still holds its last number when the station comes back, and writes it again.
	station.kill()
	s.start()
	plc.write(0, 3, plc.confirmed)
	if in := plc.read(); in.answered != 0 || in.status != 0 || in.resetWanted != 1 || in.lastMissed != 3 || in.busy != 0 {
		t.Errorf("after a restart: %+v", in)
	}
	plc.write(0, 0)
	in := plc.measure(1)
	lot := s.lot("close")
	if in.seq != 4 || lot.Count != kernels+in.kernels || lot.Foreign != foreign+in.foreign ||
		lot.Verdict != record.Fail || len(lot.Sizes) != 3 {
		t.Errorf("after %+v the lot is %+v", in, lot)
	}
	table := filepath.Join(s.dir, "results.csv")
	s.do("export", "results", "--output", table)
	if rows, _ := os.ReadFile(table); !strings.Contains(string(rows), ",L1,3") {
		t.Errorf("the export lacks the lot and the trigger:\n%s", rows)
	}
	text := s.do("lot", "show", "L1")
	if !strings.Contains(text, "length_mm") || !strings.Contains(s.do("lot", "list"), "L1, 48 kernels, FAIL") {
		t.Errorf("got %s", text)
	}
	s.wantReplay()
}

// wheat writes the kernels of one set as an instrument with an attenuating reference sees them.
func wheat(t testing.TB, set string, every int) (path string, protein map[string]float64) {
	t.Helper()
	const attenuation = 2.3
	text, err := os.ReadFile(testenv.Shared(t, "data/spectra/wheat_kernel_nit.csv"))
	check(t, err)
	lines := strings.Fields(string(text))
	kept := []string{lines[0]}
	protein = map[string]float64{}
	for i, row := range lines {
		cells := strings.Split(row, ",")
		if cells[1] != set || i%every != 0 {
			continue
		}
		protein[cells[0]], _ = strconv.ParseFloat(cells[2], 64)
		for j := 3; j < len(cells); j++ {
			absorbance, _ := strconv.ParseFloat(cells[j], 64)
			cells[j] = fmt.Sprintf("%.5f", absorbance-attenuation)
		}
		kept = append(kept, strings.Join(cells, ","))
	}
	return writeFile(t, t.TempDir(), set+".csv", strings.Join(kept, "\n")), protein
}

func TestAPLCFeedsSingleKernels(t *testing.T) {
	t.Parallel()
	plc := newController(t)
	model := filepath.Join(t.TempDir(), "protein.model")
	training, _ := wheat(t, "train", 2)
	source, protein := wheat(t, "test", 6)
	spectrad(t, "train", training, "--value", "protein_pct", "--unit", "nm", "--quantity", "absorbance", "--output", model)
	keys := fmt.Sprintf("model = %q\nquantity = 'transmittance'\nscans = 100\n%s", model, plc.keys(""))
	s := newSite(t, simulated("nit", "asd", source, "absorbance", keys, ""))
	s.start()
	s.lot("open", "--at-least", "15")
	plc.write(0, 0)
	answers := []inputs{}
	for number := 1; number <= len(protein); number++ {
		answers = append(answers, plc.measure(number))
	}
	last, err := plc.mbpoll("-t 4:float -B -r 114")
	lot := s.lot("close")
	results := s.results()
	var mean, squares, valued float64
	for i, in := range answers {
		result := results[i]
		value := float64(math.Float32frombits(uint32(in.valueHigh<<16 | in.valueLow)))
		mean += protein[result.Sample] / float64(len(protein))
		if result.Value == nil {
			if !math.IsNaN(value) || in.status == 1 {
				t.Errorf("%+v answers %s", in, result.Status)
			}
			continue
		}
		if result.Trigger != uint16(i+1) || in.status != 1 || math.Abs(value-*result.Value) > 1e-5 {
			t.Errorf("%+v answers %+v", in, result)
		}
		miss := value - protein[result.Sample]
		squares += miss * miss
		valued++
	}
	t.Logf("RMSEP %.2f on %g of %d kernels; their mean is %.2f, and the lot's %+v",
		math.Sqrt(squares/valued), valued, len(protein), mean, lot.Mean)
	if !(squares/valued < 1.4*1.4) || valued < 12 || mean < lot.Mean.Low || mean > lot.Mean.High || lot.Verdict != record.Fail {
		t.Errorf("the lot is %+v", lot)
	}
	if value := results[len(protein)-1].Value; err != nil || (value != nil && last[0] != fmt.Sprintf("%.6g", *value)) {
		t.Errorf("as a float among the holding registers the last value is %v, %v", last, err)
	}
	if in := plc.measure(len(protein) + 1); in.status != 6 || in.seq != 0 || in.missed != 1 {
		t.Errorf("with no kernel left: %+v", in)
	}
	s.wantReplay()
}

func TestATriggerThatComesTooFastIsReported(t *testing.T) {
	t.Parallel()
	plc := newController(t)
	// The instrument stalls on a frame of the first sample, so the second trigger is sure to find the station busy.
	d := startDesk(t, "asd")
	s := newSite(t, d.section("line", "asd", "timeout = '2m'\n"+plc.keys("presents = []")))
	station := s.start()
	plc.write(0, 0)
	plc.until("an operator is asked for the white", func(in inputs) bool { return in.fault == 2 && in.ready == 0 })
	d.act("white")
	s.do("reference", "white")
	d.act("next")
	d.act("fault stall")
	plc.ready()
	plc.write(0, 1)
	plc.write(0, 2)
	if in := plc.read(); in.busy != 1 || in.missed != 1 || in.lastMissed != 2 || in.answered != 0 {
		t.Errorf("got %+v", in)
	}
	s.until("the alarm is raised", func(now api.Status) bool {
		return now.Instruments[0].PLC.Missed == 1 && slices.ContainsFunc(now.Alarms, func(a api.Alarm) bool { return a.Name == "trigger_missed" })
	})
	if !strings.Contains(station.stderr.String(), "too fast") || !strings.Contains(s.do("status"), "2 triggers, 1 missed") {
		t.Error("the log or the status does not tell of it")
	}
	d.kill()
	in := plc.until("the first is given up", func(in inputs) bool { return in.answered == 1 && in.fault == 1 })
	if in.status != 6 || in.missed != 2 {
		t.Errorf("got %+v", in)
	}
	for _, options := range []string{"-t 3 -r 90 -c 3", "-t 4 -r 90", "-t 0 -r 0"} {
		if _, err := plc.mbpoll(options); err == nil || !strings.Contains(err.Error(), "Illegal") {
			t.Errorf("%s: %v", options, err)
		}
	}
	station.stop()

	s.configure(simulated("line", "asd", rippleTable(t, 1), "reflectance", plc.keys("peers = ['127.0.0.2/31']"), ""))
	station = s.start()
	if _, err := plc.mbpoll("-r 0", 0); err == nil {
		t.Error("a client that is no peer was answered")
	}
	eventually(t, "the log names it", func() bool { return strings.Contains(station.stderr.String(), "not among plc.peers") })
}

func TestPLCMistakesAreNamed(t *testing.T) {
	t.Parallel()
	for keys, says := range map[string]string{
		"[instrument.plc]":                                     `set trigger = "plc"`,
		"trigger = 'plc'\nspots = 2":                           "remove spots",
		"trigger = 'plc'\n[instrument.plc]\nlisten = ':502'":   "an IP address and a port",
		"trigger = 'plc'\n[instrument.plc]\npeers = ['plc-1']": "not an IP address",
		"trigger = 'plc'\n[instrument.plc]\npresents = ['x']":  "white, dark and control",
	} {
		newSite(t, simulated("line", "asd", "none.csv", "reflectance", keys, "")).try("run").wantFailure(t, 2, says)
	}
}

func TestAnIdlePLCIsAskedForEachReferenceAsItFallsDue(t *testing.T) {
	t.Parallel()
	plc := newController(t)
	keys := "scans = 2\n" + plc.keys("presents = ['White', 'dark']\n[instrument.reference]\nmax_age = '2s'")
	s := newSite(t, simulated("line", "asd", rippleTable(t, 1), "reflectance", keys, `faults = ["no-shutter"]`))
	s.start()
	plc.write(0, 0)
	const white = 1
	const dark = 2
	plc.until("a second white is asked for, after a dark", func(inputs) bool {
		first := slices.Index(plc.placed, dark)
		return first > 0 && slices.Contains(plc.placed[first:], white)
	})
	plc.until("it is taken", func(inputs) bool {
		reference := s.currentStatus().Instruments[0].Reference
		return reference != nil && reference.White > 1
	})
}

func TestAPLCPresentsTheControlSample(t *testing.T) {
	t.Parallel()
	plc := newController(t)
	d := startDesk(t, "asd")
	s := newSite(t, "[alarms]\ndelay = '0s'\n", d.section("line", "asd", "scans = 2\n"+plc.keys("presents = ['white', 'control']")))
	s.start()
	isDown := func(now api.Status) bool {
		return slices.ContainsFunc(now.Alarms, func(a api.Alarm) bool { return a.Name == "plc_down" })
	}
	s.until("the silent PLC raises its alarm", isDown)
	plc.write(0, 0)
	s.until("the alarm is cleared", func(now api.Status) bool { return !isDown(now) })

	const control = 3
	places := map[int]string{0: "s1", 1: "white", control: "control"}
	plc.move = func(request int) { d.act(places[request]) }
	plc.ready()
	register := launch(t, exec.Command(binary, "control", "register", "standard", "--every", "2s", "--config", s.config))
	plc.until("the control sample is asked for", func(in inputs) bool { return in.request == control })
	if register.wait() != 0 {
		t.Fatal(register.stderr.String())
	}
	// A trigger may be missed if the control sample falls due first, as on a slow machine.
	number := 0
	status := func() int {
		for {
			plc.ready()
			number++
			plc.write(0, number)
			in := plc.until("it is answered or missed", func(in inputs) bool { return in.answered == number || in.lastMissed == number })
			if in.lastMissed != number {
				return in.status
			}
		}
	}
	places[control] = "s2"
	plc.until("another sample in its place fails", func(in inputs) bool { return in.fault == 4 })
	if got := status(); got != 4 {
		t.Errorf("meanwhile a scan has the status %d", got)
	}
	places[control] = "control"
	plc.until("it passes again", func(in inputs) bool { return in.fault == 0 })
	if got := status(); got != 1 {
		t.Errorf("then a scan has the status %d", got)
	}
	s.wantReplay()
}

func TestAPLCTriggersAVideometerLab(t *testing.T) {
	t.Parallel()
	plc := newController(t)
	s := newSite(t, line(trays(t, ""), plc.keys("presents = []\n[instrument.imager]\nkind = 'videometer'"), ""))
	s.start()
	plc.write(0, 0)
	for _, number := range []int{65535, 1} {
		if in := plc.measure(number); in.kernels != 12 || in.missed != 0 || int(s.results()[in.seq-1].Trigger) != number {
			t.Errorf("got %+v", in)
		}
	}
	s.wantReplay()
}
