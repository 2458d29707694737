package asd

import (
	"context"
	"encoding/json"
	"math"
	"net"
	"os"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"spectrad/drivers/link"
	"spectrad/internal/e2e/testenv"
	"spectrad/internal/record"
)

// replyWith connects to a peer that answers each command with the next of the replies.
func replyWith(t *testing.T, replies ...[]byte) *Spectrometer {
	ours, theirs := net.Pipe()
	go func() {
		defer theirs.Close()
		for _, reply := range replies {
			_, _ = theirs.Read(make([]byte, 64))
			_, _ = theirs.Write(reply)
		}
	}()
	s := &Spectrometer{conn: newConn(link.NewStream(ours)), timeout: 30 * time.Second}
	for i := range channels {
		s.places = append(s.places, i)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func sharedFile(t testing.TB, name string) []byte {
	data, err := os.ReadFile(testenv.Shared(t, "instruments/ftir-asd/files/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestRealCaptures(t *testing.T) {
	var expected struct{ Files map[string]json.RawMessage }
	if err := json.Unmarshal(sharedFile(t, "expected.json"), &expected); err != nil {
		t.Fatal(err)
	}
	for name, drift := range map[string]float64{"asd-wire/spectrum.data": 1802, "asd-wire/whiteReference.data": 1800} {
		var want struct {
			Indices []int
			Y       []float64 `json:"y_at"`
			Sum     float64   `json:"sum_y"`
		}
		if err := json.Unmarshal(expected.Files[name], &want); err != nil {
			t.Fatal(err)
		}
		s := replyWith(t, sharedFile(t, name))
		s.exposure = exposure{index: 3, swir: [4]int{16, 16, 2047, 2067}}
		frame, err := s.Read(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		sum := 0.0
		for _, v := range frame.Values {
			sum += v
		}
		if math.Abs(sum-want.Sum) > 1e-6 {
			t.Errorf("%s sums to %v, want %v", name, sum, want.Sum)
		}
		for i, channel := range want.Indices {
			if frame.Values[channel] != want.Y[i] {
				t.Errorf("%s, channel %d: %v, want %v", name, channel, frame.Values[channel], want.Y[i])
			}
		}
		frame.Values = nil
		if diff := cmp.Diff(record.Frame{DarkLevel: &drift, Exposure: record.Exposure{
			Time:     136 * time.Millisecond,
			Settings: map[string]int{"swir1_gain": 16, "swir2_gain": 16, "swir1_offset": 2047, "swir2_offset": 2067},
			Response: []float64{136, 128, 128},
		}}, frame); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

const spectrumSize = 8860

// blankSpectrum is the least that passes as a spectrum.
func blankSpectrum() []byte {
	reply := make([]byte, spectrumSize)
	reply[3] = statusOK
	reply[4*wordType+3] = fullRange
	return reply
}

func TestPressWithAnyTerminator(t *testing.T) {
	for _, terminator := range []string{"", "\n", "\r\n", "\x00"} {
		s := replyWith(t, blankSpectrum(), append([]byte(triggerText+terminator), blankSpectrum()...))
		for range 2 {
			if _, err := s.Read(t.Context()); err != nil {
				t.Fatalf("%q: %v", terminator, err)
			}
		}
		if len(s.Pressed()) != 1 {
			t.Errorf("%q: the press was missed", terminator)
		}
	}
}

func FuzzReply(f *testing.F) {
	f.Add(blankSpectrum())
	f.Add(append([]byte("hello\nTrigger"), blankSpectrum()...))
	f.Add([]byte{0, 0, 3, 132, 255, 255, 255, 237})
	f.Fuzz(func(t *testing.T, data []byte) {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		frame, err := replyWith(t, data).Read(ctx)
		if err != nil {
			return
		}
		if len(data) < spectrumSize || len(frame.Values) != channels || frame.Exposure.Time <= 0 {
			t.Fatalf("%d bytes gave %d values at %v", len(data), len(frame.Values), frame.Exposure.Time)
		}
		for _, v := range frame.Values {
			if math.IsNaN(v) || math.IsInf(v, 0) {
				t.Fatal("a value is not finite")
			}
		}
	})
}
