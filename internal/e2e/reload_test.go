package e2e

import (
	"fmt"
	"net"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	"spectrad/internal/api"
	"spectrad/internal/modelstore"
)

const (
	reloaded    = "the configuration was reloaded"
	notReloaded = "the configuration was not reloaded"
)

// hangUp sends SIGHUP, and waits for the log to say something once more.
func (p *process) hangUp(t testing.TB, phrase string) {
	t.Helper()
	before := strings.Count(p.stderr.String(), phrase)
	check(t, p.cmd.Process.Signal(syscall.SIGHUP))
	eventually(t, phrase, func() bool { return strings.Count(p.stderr.String(), phrase) > before })
}

func TestAReloadKeepsReferencesAndWorkAndRefusesWhatIsWrong(t *testing.T) {
	t.Parallel()
	first := trainGraded(t, false)
	swapped := trainGraded(t, true)
	source := gradedTable(t, false)
	bench := func(model, keys string) string {
		return simulated("bench", "asd", source, "reflectance", fmt.Sprintf("model = %q\nspots = 2\n%s", model, keys), "operator = true")
	}
	s := newSite(t, bench(first, "scans = 3"))
	station, notes := s.supervised()
	s.do("reference", "dark")
	s.do("reference", "white")
	s.do("consignment", "open", "C", "--declared", "early", "--operator", "Ana")
	// A first spot ends with status 1, since the sample stays open.
	spot := func(sample string) { s.try("scan", "--sample", sample, "--consignment", "C", "--operator", "Ana") }
	spot("a")

	s.configure(bench(first, "scans = 4"))
	station.hangUp(t, "waits for a sample")
	spot("a")
	eventually(t, "the reload", func() bool { return strings.Contains(station.stderr.String(), reloaded) })
	spot("b")
	spot("b")

	s.configure(bench(first, "scanz = 5"))
	station.hangUp(t, notReloaded)
	s.until("the alarm names the key", func(now api.Status) bool { return strings.Contains(alarmText(now, "reload_failed"), "scanz") })

	taken, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer taken.Close()
	s.configure(bench(swapped, "scans = 5"), fmt.Sprintf("[console]\nlisten = %q\n", taken.Addr()))
	station.hangUp(t, notReloaded)
	spot("c")
	spot("c")

	s.configure(bench(swapped, "scans = 4"))
	station.hangUp(t, reloaded)
	s.until("the alarm clears", func(now api.Status) bool { return alarmText(now, "reload_failed") == "" })
	spot("d")
	spot("d")

	results := s.results()
	if len(results) != 4 {
		t.Fatalf("there are %d results", len(results))
	}
	for i, result := range results {
		if result.Reference.White != 1 || len(result.Spots) != 2 || result.Consignment != "C" {
			t.Errorf("result %d is %+v", i+1, result)
		}
		if isFirst := result.Model == results[0].Model; isFirst != (i < 3) {
			t.Errorf("result %d has model %s", i+1, result.Model)
		}
	}
	if results[0].Scans == results[1].Scans || results[1].Scans != results[2].Scans {
		t.Errorf("the scans are %d, %d and %d", results[0].Scans, results[1].Scans, results[2].Scans)
	}
	s.wantReplay()
	eventually(t, "systemd has heard each reload begin and end", func() bool {
		return strings.Count(notes.String(), "RELOADING=1\nMONOTONIC_USEC=") == 4 && strings.Count(notes.String(), "READY=1") == 5
	})
	if strings.Contains(notes.String(), "STOPPING=1") {
		t.Error("a reload was announced as a stop")
	}
	station.stop()
}

func TestReloadsCostNoSampleAndNoCommand(t *testing.T) {
	t.Parallel()
	const scans = 30
	s := newSite(t, simulated("bench", "asd", rippleTable(t, scans), "reflectance", "scans = 2", ""))
	station := s.start()
	var scanning sync.WaitGroup
	for range 2 {
		scanning.Go(func() {
			for range scans / 2 {
				if _, err := s.order("bench"); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for range 5 {
		station.hangUp(t, reloaded)
	}
	scanning.Wait()
	samples := map[string]bool{}
	for _, result := range s.results() {
		samples[result.Sample] = true
	}
	if len(samples) != scans {
		t.Errorf("%d different samples were measured", len(samples))
	}
	s.wantReplay()
}

func TestEveryChangeOfModelIsInTheHistoryAndAnOverwrittenFileIsSaid(t *testing.T) {
	t.Parallel()
	configured := trainGraded(t, false)
	swapped := trainGraded(t, true)
	s := newSite(t, simulated("bench", "asd", gradedTable(t, false), "reflectance", fmt.Sprintf("model = %q\nscans = 3", configured), ""))
	station := s.start()
	first := s.scan().Model
	s.do("model", "use", swapped, "--operator", "Li", "--reason", "new harvest")
	s.do("model", "rollback")

	file, err := os.ReadFile(swapped)
	check(t, err)
	alarmSays := func(phrase string) {
		t.Helper()
		s.until(phrase, func(now api.Status) bool { return strings.Contains(alarmText(now, "model_file_changed"), phrase) })
	}
	check(t, os.WriteFile(configured, file[:len(file)/2], 0o600))
	alarmSays("no usable model")
	station.hangUp(t, notReloaded)
	check(t, os.WriteFile(configured, file, 0o600))
	alarmSays("has changed from")
	if got := s.scan().Model; got != first {
		t.Errorf("model %s was taken up unasked", got)
	}
	station.hangUp(t, reloaded)
	s.until("the alarm clears", func(now api.Status) bool { return alarmText(now, "model_file_changed") == "" })
	second := s.scan().Model
	station.stop()

	history := jsonLines[modelstore.Changed](t, s.do("model", "history", "--json"))
	if len(history) != 4 {
		t.Fatalf("the history is %+v", history)
	}
	li := modelstore.Author{By: "Li", Reason: "new harvest", Via: modelstore.ViaCommand}
	if got := history[1]; got.Author != li || got.Before != first {
		t.Errorf("the switch is %+v", got)
	}
	if got := history[2]; got.By == "" || got.Action != modelstore.RollBack {
		t.Errorf("the rollback is %+v", got)
	}
	if got := history[3]; got.Via != modelstore.ViaConfiguration || got.Model != second || second == first || got.AfterSeq != 2 {
		t.Errorf("the reload is %+v", got)
	}
}

func TestAPLCKeepsItsHandshakeThroughAReload(t *testing.T) {
	t.Parallel()
	c := newController(t)
	bench := func(scans string) string {
		return simulated("line", "asd", rippleTable(t, 4), "reflectance", scans+"\n"+c.keys("presents = ['white', 'dark']"), "")
	}
	configured := bench("scans = 2")
	s := newSite(t, configured)
	station := s.start()
	s.currentStatus()
	c.write(0, 0)
	answer := c.measure(1)
	s.configure(strings.Replace(configured, "scans = 2", "scans = 3", 1))
	station.hangUp(t, reloaded)
	if after := c.read(); after.answered != answer.answered {
		t.Errorf("the answer %+v has become %+v", answer, after)
	}
	c.measure(2)
	results := s.results()
	if len(results) != 2 || results[1].Scans != 3 || results[1].Reference.White != results[0].Reference.White {
		t.Errorf("the results are %+v", results)
	}
}

func TestAReloadLosesNoResultOfARunningLine(t *testing.T) {
	t.Parallel()
	line := simulated("line", "asd", rippleTable(t, 4), "reflectance", "scans = 2\ntrigger = 'continuous'", "loops = 0")
	const broker = "[mqtt]\nbroker = 'embedded'\nlisten = '127.0.0.1:0'\n"
	s := newSite(t, broker, line)
	station := s.start()
	for range 3 {
		station.hangUp(t, reloaded)
		seq := s.currentStatus().Seq
		s.until("it measures and delivers again", func(now api.Status) bool { return now.Seq > seq && now.MQTT.Backlog < now.Seq-seq })
	}
	station.stop()
	results := s.results()
	for i, result := range results {
		if result.Sample != results[i%4].Sample || result.Status != "ok" {
			t.Fatalf("result %d is %s, %s", i+1, result.Sample, result.Status)
		}
	}
}
