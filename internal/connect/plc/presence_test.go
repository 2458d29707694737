package plc

import (
	"net/netip"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// These are only names in requests that the tests hand over. Nothing connects to them.
const (
	controller      = "127.0.0.5:1000"
	controllerAgain = "127.0.0.5:1001"
	panel           = "127.0.0.9:1000"
)

func (b *bench) resetFrom(client string) {
	b.exchange(netip.MustParseAddrPort(client), query{write: span{first: triggerRegister, count: 1}, values: []uint16{0}})
}

// poll has the clients read for twice the timeout.
func (b *bench) poll(clients ...string) {
	for range 8 {
		for _, client := range clients {
			time.Sleep(b.config.Timeout.Duration / 4 / time.Duration(len(clients)))
			b.exchange(netip.MustParseAddrPort(client), query{read: span{count: 1}, inputs: true})
		}
	}
}

func TestOnlyThePLCIsASignOfLife(t *testing.T) {
	for name, c := range map[string]struct {
		// before are those that poll after the PLC's one write, and after those that go on.
		before, after []string
		down          bool
	}{
		"a panel polls on":                       {[]string{controller, panel}, []string{panel}, true},
		"a panel begins to poll":                 {[]string{controller}, []string{panel}, true},
		"a panel on the PLC's own host polls on": {[]string{controllerAgain, controller}, []string{controllerAgain}, true},
		"an idle PLC only reads":                 {[]string{controller, panel}, []string{controller}, false},
		"it reconnects":                          {[]string{controller, panel}, []string{controllerAgain, panel}, false},
		"it reads on a second connection":        {[]string{controllerAgain}, []string{controllerAgain}, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			b := newBench()
			b.resetFrom(controller)
			b.poll(c.before...)
			// A reset does not make the panel the PLC.
			b.resetFrom(panel)
			b.poll(c.after...)
			if problem := b.Status().Problem; (problem != "") != c.down {
				t.Errorf("%s: the problem is %q", name, problem)
			}
		})
	}
}

func TestAnotherPLCTakesOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench()
		b.resetFrom(controller)
		b.poll(panel)
		b.resetFrom(panel)
		b.poll(panel)
		if problem := b.Status().Problem; problem != "" {
			t.Error(problem)
		}
	})
}

func TestSamplesThatPassedUnmeasuredAreReported(t *testing.T) {
	for name, c := range map[string]struct {
		last    uint16
		written []uint16
		want    []int
	}{
		"a held number that was measured":   {7, []uint16{7, 7}, nil},
		"the PLC went on without a station": {65534, []uint16{3, 4}, []int{4, 1}},
		"a held number that is not known":   {0, []uint16{500}, []int{1}},
		"a new numbering":                   {5000, []uint16{2}, []int{1}},
		"skipped numbers":                   {0, []uint16{9, 12}, []int{1, 2, 1}},
	} {
		var got []int
		b := newBench()
		b.instrument.LastTrigger = c.last
		b.instrument.Missed = func(samples int) { got = append(got, samples) }
		for _, number := range c.written {
			b.write(triggerRegister, number)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
