package ocean

import (
	"context"
	"encoding/hex"
	"strings"
	"testing"
	"time"

	"spectrad/drivers/internal/drivertest"
	"spectrad/drivers/link"
)

// shelf is a bus with one product, which must not be opened.
type shelf struct{ vendor, product uint16 }

func (s shelf) Devices(vendor uint16) ([]link.USBDevice, error) {
	if vendor != s.vendor {
		return nil, nil
	}
	return []link.USBDevice{{Product: s.product, Port: "1-1"}}, nil
}

func TestOtherModelsAreRefusedByName(t *testing.T) {
	for bus, name := range map[shelf]string{
		{0x2457, 0x4004}: "QE Pro", {0x2457, 0x2003}: "Ocean HDX", {0x0999, 0x1002}: "Ocean SR4", {0x0999, 0x1026}: "unknown Ocean model",
	} {
		_, err := Open(t.Context(), bus, "X1", Options{})
		drivertest.WantError(t, err, "the "+name+" on port 1-1")
	}
}

// echoing answers with the bytes that it is given, and keeps the request.
type echoing struct {
	link.Bulk
	request, reply []byte
}

func (e *echoing) Transfer(_ context.Context, endpoint byte, p []byte) (int, error) {
	if endpoint == commandEndpoint {
		e.request = p
		return len(p), nil
	}
	if len(e.reply) == 0 {
		return 0, link.ErrTimeout
	}
	n := copy(p, e.reply)
	e.reply = e.reply[n:]
	return n, nil
}

func binaryOn(bulk link.Bulk) binaryUnit {
	return binaryUnit{&unit{model: models[0x4000], bulk: bulk, timeout: time.Minute, packet: map[byte]int{replyEndpoint: 64}}}
}

func TestABinaryMessageOnTheWire(t *testing.T) {
	bulk := new(echoing)
	_ = binaryOn(bulk).setTime(t.Context(), 100*time.Millisecond)
	want := "c1c0" + "0011" + "0400" + "0000" + "10001100" + "00000000" + "000000000000" + "00" + "04" + "a0860100" +
		strings.Repeat("00", 12) + "14000000" + strings.Repeat("00", 16) + "c5c4c3c2"
	if got := hex.EncodeToString(bulk.request); got != want {
		t.Errorf("sent %s", got)
	}
}

func FuzzBinaryReplies(f *testing.F) {
	seed := new(echoing)
	_, _ = binaryOn(seed).readSerial(f.Context())
	f.Add(seed.request)
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = binaryOn(&echoing{reply: data}).readCalibration(t.Context())
		if counts, err := binaryOn(&echoing{reply: data}).spectrum(t.Context(), 0); err == nil && len(data) < 2*len(counts) {
			t.Errorf("%d bytes gave a spectrum", len(data))
		}
	})
}
