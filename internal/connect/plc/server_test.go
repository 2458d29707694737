package plc

import (
	"encoding/hex"
	"net/netip"
	"strings"
	"testing"

	"spectrad/internal/config"
)

func (b *bench) wantReply(t *testing.T, request, reply string) {
	t.Helper()
	pdu, err := hex.DecodeString(strings.ReplaceAll(request, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	if got := hex.EncodeToString(b.respond(netip.AddrPort{}, pdu)); got != strings.ReplaceAll(reply, " ", "") {
		t.Errorf("%s is answered with %s, want %s", request, got, reply)
	}
}

func TestFunction23WritesAndThenReads(t *testing.T) {
	b := newBench()
	b.wantReply(t, "17 0069 0001 0000 0002 04 0000 0000", "17 02 0000") // reset_wanted has gone
	b.wantReply(t, "17 0066 0002 0000 0001 02 0007", "17 04 0000 0001") // not ready, but busy
	b.end(nil)
	b.wantReply(t, "17 006e 0002 0000 0001 02 0007", "17 04 0007 0001") // answered, and ok

	b.wantReply(t, "17 0064 007d 0000 0001 02 0008", "97 02")
	b.wantReply(t, "17 0064 0001 0000 0002 02 0008", "97 03")
	b.wantReply(t, "17 0064 0000 0000 0001 02 0008", "97 03")
	b.wantReply(t, "17 0064 0001 005a 0001 02 0008", "97 02")
	b.wantReply(t, "03 0000 0001", "03 02 0007") // none of those wrote
	b.wantReply(t, "01 0000 0001", "81 01")
}

func TestWordOrder(t *testing.T) {
	b := newBench()
	value := 12.3
	b.answer = Answer{value: &value, seq: 0x10002}
	b.wantReply(t, "04 000e 0004", "04 08 4144 cccd 0001 0002")
	b.config.WordOrder = config.LowWordFirst
	b.wantReply(t, "04 000e 0004", "04 08 cccd 4144 0002 0001")
}

func FuzzRequests(f *testing.F) {
	f.Add([]byte{23, 0, 100, 0, 1, 0, 0, 0, 1, 2, 0, 0})
	f.Add([]byte{16, 0, 0, 0, 2, 4, 0, 1, 0, 1})
	f.Fuzz(func(t *testing.T, pdu []byte) {
		if len(pdu) == 0 || len(pdu) > maxPDU {
			return
		}
		if reply := newBench().respond(netip.AddrPort{}, pdu); len(reply) > maxPDU || reply[0]|exceptionFlag != pdu[0]|exceptionFlag {
			t.Errorf("% x", reply)
		}
	})
}
