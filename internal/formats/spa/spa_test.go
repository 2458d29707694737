package spa

import (
	"encoding/binary"
	"strings"
	"testing"
)

// withHeaders makes a file whose directory lists one header so many times.
func withHeaders(count int, xCode, yCode byte) []byte {
	start := atDirectory + count*entrySize
	data := make([]byte, start+headerSize)
	data[atCount] = byte(count)
	for i := range count {
		entry := data[atDirectory+i*entrySize:]
		entry[0] = keyHeader
		binary.LittleEndian.PutUint32(entry[2:], uint32(start))
		binary.LittleEndian.PutUint32(entry[6:], headerSize)
	}
	data[start+atXCode] = xCode
	data[start+atYCode] = yCode
	return data
}

func TestOtherMeasurementsAreNamed(t *testing.T) {
	for want, data := range map[string][]byte{
		"Raman spectrum": withHeaders(1, xRamanShift, 0),
		"a Raman":        withHeaders(1, 1, yRamanIntensity),
		"interferogram":  withHeaders(1, xDataPoints, 0),
		"unit code 99":   withHeaders(1, 99, 0),
		"no spectrum":    append(withHeaders(0, 1, 0), 0),
	} {
		if _, err := Parse(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
