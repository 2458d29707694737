package gardasoft

import (
	"bufio"
	"slices"
	"strings"
	"testing"
	"time"

	"spectrad/simulators"
)

// The transcript is written from the manual. Each request is followed by what the controller sends.
func TestTranscript(t *testing.T) {
	terminal, err := simulators.OpenTerminal()
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	transcript := []string{
		"VR", "RS1,VRErr 3\n\r>",
		"VR", "RT420-20 (HW02) V031\n\r>",
		"RS2,0", "RS1,100.0\n\r>RS2,0\n\r>",
		"GR", "GREvt1,10\n\r>",
		"RW2,12.5", "\n\r>",
		"RS2,0", "RS2,0Err 1\n\r>",
		"RS2,0", "RS2,0\n\r>",
	}
	heard := make(chan []string)
	go func() {
		var lines []string
		requests := bufio.NewReader(terminal.Ours)
		for step := range slices.Chunk(transcript, 2) {
			request, _ := requests.ReadString('\r')
			lines = append(lines, strings.TrimSuffix(request, "\r"), step[1])
			_, _ = terminal.Ours.WriteString(step[1])
		}
		heard <- lines
	}()
	c, err := Open(t.Context(), terminal.Theirs.Name(), []int{2}, 30*time.Second)
	if err != nil {
		t.Fatal(err)
	}
	if err := c.On(t.Context(), 2, 12.5, true); err != nil {
		t.Error(err)
	}
	if err := c.Off(t.Context()); err == nil {
		t.Error("a light that stayed on went unreported")
	}
	if err := c.Close(); err != nil {
		t.Error(err)
	}
	if got := <-heard; !slices.Equal(got, transcript) {
		t.Errorf("got %q", got)
	}
}

func FuzzReply(f *testing.F) {
	f.Add("RS1,0\n\r")
	f.Fuzz(func(t *testing.T, reply string) {
		if output, ours := outputOf("RS1,0", reply); strings.Contains(reply, "Err") && (!ours || !strings.Contains(output, "Err")) {
			t.Errorf("the error in %q was lost", reply)
		}
	})
}
