package gige

import (
	"bytes"
	"encoding/hex"
	"net"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// The request and its last reply are the bytes of a read of the privilege register.
func TestRepliesToOtherRequestsAreDroppedAndPendingOnesAwaited(t *testing.T) {
	camera, err := net.ListenPacket("udp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer camera.Close()
	requests := make(chan string, 2)
	go func() {
		defer close(requests)
		buffer := make([]byte, 64)
		for attempt := range 2 {
			n, from, _ := camera.ReadFrom(buffer)
			requests <- hex.EncodeToString(buffer[:n])
			if attempt == 0 {
				continue
			}
			for _, reply := range []string{"00", "000000810004000700000009", "00000089000400010000ffff", "000000810004000100000002"} {
				data, _ := hex.DecodeString(reply)
				_, _ = camera.WriteTo(data, from)
			}
		}
	}()
	c, err := dialControl(t.Context(), camera.LocalAddr().String(), 30*time.Second)
	if err != nil {
		t.Fatal(err)
	}
	defer c.conn.Close()
	if value, err := c.get(t.Context(), regPrivilege); value != 2 || err != nil {
		t.Errorf("got %d, %v", value, err)
	}
	for request := range requests {
		if request != "420100800004000100000a00" {
			t.Errorf("sent %s", request)
		}
	}
}

func TestLocations(t *testing.T) {
	for url, want := range map[string]location{
		"Local:a.xml;10000;3F2A": {0x10000, 0x3F2A, false}, "local:///A.ZIP;0x8C;0x10?SchemaVersion=1.1.0": {0x8C, 16, true},
		"http://example.com/a.xml;0;10": {}, "File:a.xml": {}, "Local:a.xml;0;FFFFFFFF": {},
	} {
		if got, ok := parseLocation(url); ok != (want.length > 0) || (ok && got != want) {
			t.Errorf("%s gave %+v, %v", url, got, ok)
		}
	}
}

func leaderOf(layout Layout) packet {
	body := make([]byte, leaderLength)
	be.PutUint32(body[12:], layout.Format)
	be.PutUint32(body[16:], uint32(layout.Cols))
	be.PutUint32(body[20:], uint32(layout.Rows))
	return packet{kind: leader, body: body}
}

func TestAFrameIsWholeOnlyWithEveryPacket(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := assembly{layout: Layout{Rows: rapid.IntRange(1, 9).Draw(t, "rows"), Cols: 100, Format: 0x01100005}}
		a.begin(packet{}, smallestPacket)
		sent := make([]byte, len(a.data))
		for i := range sent {
			sent[i] = byte(i * 7)
		}
		packets := []packet{leaderOf(a.layout)}
		for body := range slices.Chunk(sent, smallestPacket-36) {
			packets = append(packets, packet{kind: payload, number: len(packets), body: body})
		}
		whole := map[int]bool{}
		for _, p := range rapid.SliceOf(rapid.SampledFrom(packets)).Draw(t, "packets") {
			if rapid.IntRange(0, 5).Draw(t, "damage") == 0 {
				p.body = p.body[:len(p.body)-1]
			} else {
				whole[p.number] = true
			}
			if err := a.add(p); err != nil {
				t.Fatal(err)
			}
		}
		asked := 0
		for _, gap := range a.gaps(maxGaps) {
			asked += int(gap[1]-gap[0]) + 1
		}
		if a.missing != len(packets)-len(whole) || asked != a.missing || (a.missing == 0 && !bytes.Equal(a.data, sent)) {
			t.Fatalf("%d missing and %d asked for, with %d of %d whole", a.missing, asked, len(whole), len(packets))
		}
	})
}

func FuzzPackets(f *testing.F) {
	layout := Layout{Rows: 2, Cols: 4, Format: 0x01080001}
	f.Add(append([]byte{0, 0, 0, 1, 1, 0, 0, 0}, leaderOf(layout).body...), []byte("\x00\x00\x00\x01\x03\x00\x00\x01abcdefgh"))
	f.Add([]byte("Local:a.zip;10;10"), []byte("PK\x05\x06"))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		parseReply(first)
		parseLocation(string(first))
		_, _ = unzip(second)
		a := assembly{layout: layout}
		a.begin(packet{}, smallestPacket)
		for _, data := range [][]byte{first, second} {
			if p, ok := parsePacket(data); ok && a.add(p) != nil {
				return
			}
		}
		if a.missing == 0 && !bytes.Contains(first, a.data) && !bytes.Contains(second, a.data) {
			t.Errorf("the frame %x was in no packet", a.data)
		}
	})
}
