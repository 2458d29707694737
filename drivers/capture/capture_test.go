package capture

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"
)

func packed(text string) *bytes.Buffer {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return &file
}

const firstLine = `{"format":"spectrad-capture","version":1}` + "\n"

func TestWhatIsNoCaptureOfOursIsRefused(t *testing.T) {
	for text, says := range map[string]string{
		`{"format":"spectrad-capture","version":2}`: "of format 2", "a,b\n": "no capture",
		firstLine + `{"kind":"sent"}`: "no instrument", firstLine + `{"instrument":{`: "damaged",
	} {
		if _, err := Read(packed(text)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func TestAFullRecorderLeavesNoHole(t *testing.T) {
	r := NewRecorder(1000)
	for _, size := range []int{500, 500, 1} {
		r.log(Event{Kind: Sent, Data: make([]byte, size)})
	}
	if events, full := r.Events(); len(events) != 1 || !full {
		t.Errorf("%d events, full %t", len(events), full)
	}
}

func TestAFileIsRestoredOnlyIntoItsFolder(t *testing.T) {
	if err := NewPlayer([]Event{{Kind: File, Name: "../a.sp", Data: []byte{1}}}).Restore(t.TempDir()); err == nil {
		t.Error("it was written")
	}
}

func FuzzRead(f *testing.F) {
	f.Add(firstLine + `{"instrument":{"name":"a"}}` + "\n" + `{"kind":"sent","wire":1,"data":"AQ==","error":{"cause":"timeout"}}`)
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Read(packed(text))
		if err != nil {
			return
		}
		var again bytes.Buffer
		if c.Write(&again) == nil && !Is(again.Bytes()) {
			t.Error("what is written is not known again")
		}
	})
}
