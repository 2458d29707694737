package plc

import (
	"errors"
	"log/slog"
	"net"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/simonvetter/modbus"
	"pgregory.net/rapid"

	"spectrad/drivers"
	"spectrad/internal/config"
	"spectrad/internal/record"
)

// The input registers that these tests read.
const (
	heartbeat     = 1
	ready         = 2
	busy          = 3
	request       = 6
	requestNumber = 7
	missed        = 8
	answered      = 10
	seq           = 17
)

// bench is a port whose measurements end when the test says so. Each result's seq is its trigger's place among all that were measured.
type bench struct {
	*Port
	finish chan error
	begun  []uint16
}

func newBench(presents ...string) *bench {
	b := &bench{finish: make(chan error)}
	b.Port = newPort(config.PLC{Presents: presents, Timeout: config.Duration{Duration: time.Minute}}, Instrument{
		Log: slog.New(slog.DiscardHandler), Fault: func() Fault { return 0 },
		Measure: func(trigger, _ uint16) (Answer, error) {
			b.begun = append(b.begun, trigger)
			return Answer{status: 1, seq: uint64(len(b.begun))}, <-b.finish
		},
	})
	b.Resting(true, record.Forever)
	return b
}

func (b *bench) write(register, value uint16) {
	b.exchange(netip.AddrPort{}, query{write: span{first: register, count: 1}, values: []uint16{value}})
}

func (b *bench) read(register uint16) uint16 {
	values, _ := b.exchange(netip.AddrPort{}, query{read: span{first: register, count: 1}, inputs: true})
	return values[0]
}

func (b *bench) end(err error) {
	b.finish <- err
	b.measuring.Wait()
}

// Whatever a PLC writes, an answer is to the latest use of its number, and every trigger is measured or counted.
func TestNoOldAnswerUnderANewNumber(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := newBench()
		last := uint16(0)
		taken := uint16(0)
		good := uint64(0)
		seqOf := map[uint16]uint16{}
		for _, step := range rapid.SliceOf(rapid.SampledFrom([]int{-2, -1, -1, -1, 0, 1, 2, 3, 65535})).Draw(t, "steps") {
			number := uint16(step)
			measuring := b.read(busy) == 1
			switch {
			case step == -1 && measuring:
				b.end(nil)
				good++
			case step == -2 && measuring:
				b.end(errors.New("unplugged"))
			case step >= 0:
				wasReady := b.read(ready) == 1
				b.write(triggerRegister, number)
				if number != last && number != 0 {
					delete(seqOf, number)
					if wasReady {
						taken++
						seqOf[number] = taken
					}
				}
				last = number
			}
			if number := b.read(answered); b.read(seq) != 0 && b.read(seq) != seqOf[number] {
				t.Fatalf("trigger %d is answered with measurement %d, not %d", number, b.read(seq), seqOf[number])
			}
		}
		if b.read(busy) == 1 {
			b.end(nil)
			good++
		}
		if status := b.Status(); status.Triggers != status.Missed+good {
			t.Fatalf("%+v with %d results", status, good)
		}
	})
}

func TestSkippedNumbersAreCounted(t *testing.T) {
	b := newBench()
	b.write(triggerRegister, 0)
	for _, number := range []uint16{65534, 65535, 1, 4} {
		b.write(triggerRegister, number)
		b.end(nil)
	}
	if status := b.Status(); b.read(missed) != 2 || !strings.Contains(status.Missing, "2 of 6") || b.read(answered) != 4 {
		t.Errorf("got %+v", status)
	}
}

func TestTheWhiteIsNeverTakenOnTrust(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench("white")
		if err := b.Present(t.Context(), record.Dark); !errors.Is(err, drivers.ErrRefused) {
			t.Errorf("darkness: %v", err)
		}
		b.write(triggerRegister, 0)
		b.write(inPlaceRegister, b.read(requestNumber))
		b.write(triggerRegister, 1)
		if err := b.Present(t.Context(), record.White); err == nil || b.read(request) != 0 {
			t.Error("the tile was asked for while a sample was being measured")
		}
		b.end(nil)
		if err := b.Present(t.Context(), record.White); err == nil || errors.Is(err, drivers.ErrRefused) {
			t.Errorf("with only the last request confirmed: %v", err)
		}
		b.write(inPlaceRegister, b.read(requestNumber))
		if err := b.Present(t.Context(), record.White); err != nil {
			t.Error(err)
		}
		b.Resting(true, record.Forever)
		if b.read(ready) != 0 {
			t.Error("ready with the tile in the way")
		}
	})
}

func TestASilentPLCIsAProblem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench()
		want := func(says string) {
			t.Helper()
			if got := b.Status().Problem; !strings.Contains(got, says) || (got == "") != (says == "") {
				t.Errorf("the problem is %q, want %q", got, says)
			}
		}
		want("no PLC is talking")
		b.read(heartbeat)
		want("has not written 0")
		b.write(triggerRegister, 0)
		time.Sleep(b.config.Timeout.Duration)
		want("")
		time.Sleep(time.Second)
		want("no PLC is talking")
	})
}

func TestAClientTooManyIsHungUpOn(t *testing.T) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	b := newBench()
	b.config.Listen = free.Addr().String()
	b.config.MaxClients = 1
	free.Close()
	_, stop, err := Listen(b.config, b.instrument)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = stop() })
	connect := func() *modbus.ModbusClient {
		client, err := modbus.NewClient(&modbus.ClientConfiguration{URL: "tcp://" + b.config.Listen, Timeout: time.Minute})
		if err != nil || client.Open() != nil {
			t.Fatal("no connection", err)
		}
		t.Cleanup(func() { client.Close() })
		return client
	}
	served := func(client *modbus.ModbusClient) bool {
		version, err := client.ReadRegister(0, modbus.INPUT_REGISTER)
		return err == nil && version == mapVersion
	}
	first := connect()
	if !served(first) || served(connect()) || !served(first) {
		t.Fatal("the one place is not the first client's")
	}
	first.Close()
	for deadline := time.Now().Add(time.Minute); !served(connect()); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("its place stays taken after it has gone")
		}
	}
}

func TestTheHeartbeatStopsWithTheWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench()
		b.write(triggerRegister, 0)
		beats := func() uint16 {
			before := b.read(heartbeat)
			time.Sleep(time.Second)
			return b.read(heartbeat) - before
		}
		b.Resting(true, 1200*time.Millisecond)
		was := b.read(ready)
		if n := beats(); was != 1 || n != 4 || b.read(ready) != 0 {
			t.Errorf("%d beats at rest, and ready does not end before the rest does", n)
		}
		b.Progressed()
		b.Working()
		if n := beats(); n != 0 {
			t.Errorf("%d beats in a call that hangs", n)
		}
	})
}
