package mqtt

import (
	"bufio"
	"bytes"
	"testing"
)

func TestAMessageThatIsTooLargeIsPassedOver(t *testing.T) {
	for _, version := range []byte{protocol311, protocol5} {
		intake := &Intake{version: version}
		sizes := []int{0, MaxMessage, 3 * MaxMessage, 5}
		var stream []byte
		for _, size := range sizes {
			stream = append(stream, intake.publishPacket(Message{Topic: "a/b", Payload: make([]byte, size), Retained: true})...)
		}
		intake.in = bufio.NewReader(bytes.NewReader(stream))
		for _, size := range sizes {
			m, err := intake.Next()
			if err != nil || m.Topic != "a/b" || !m.Retained || m.Size != size || len(m.Payload) > maxFrame {
				t.Fatalf("version %d, %d bytes: got %d of %d on %q, %v", version, size, len(m.Payload), m.Size, m.Topic, err)
			}
		}
	}
}

func FuzzIntake(f *testing.F) {
	f.Add([]byte("\x32\x09\x00\x01a\x00\x07\x00abc\x90\x03\x00\x01\x80"), true)
	f.Fuzz(func(t *testing.T, stream []byte, five bool) {
		intake := &Intake{in: bufio.NewReader(bytes.NewReader(stream)), version: protocol311, filters: []string{"#"}, grant: func() {}}
		if five {
			intake.version = protocol5
		}
		for m, err := intake.Next(); err == nil; m, err = intake.Next() {
			if m.Size < len(m.Payload) {
				t.Fatalf("%d bytes of %d", len(m.Payload), m.Size)
			}
		}
	})
}
