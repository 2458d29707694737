package asd

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// Sizes of the replies. Nothing on the wire gives a length: the command decides.
const (
	paramSize    = 50
	controlSize  = 20
	optimiseSize = 28
	tableSize    = 7616
	headerSize   = 256
)

const (
	// fullRange is the type code of an instrument with all three detectors, and channels its number of values.
	fullRange = 13
	channels  = 2151
	fullScale = 65535
	statusOK  = 100
)

// command is a request and the size of its reply. None that the
// driver can send writes the flash that holds the factory calibration.
type command struct {
	text  string
	reply int
	// abortable is set if ABORT ends it.
	abortable bool
}

var (
	askVersion = command{text: "V", reply: paramSize}
	restore    = command{text: "RESTORE,1", reply: tableSize}
	abort      = command{text: "ABORT", reply: paramSize}
)

func askSetting(name string) command { return command{text: "INIT,0," + name, reply: paramSize} }

// knob is something that the IC command sets.
type knob struct{ detector, kind int }

var (
	integrationKnob = knob{2, 0}
	shutterKnob     = knob{2, 3}
	triggerKnob     = knob{2, 4}
)

func (k knob) set(value int) command {
	return command{text: fmt.Sprintf("IC,%d,%d,%d", k.detector, k.kind, value), reply: controlSize}
}

// word returns the nth 32-bit integer of a reply.
func word(reply []byte, n int) int {
	return int(int32(binary.BigEndian.Uint32(reply[4*n:])))
}

// param is the reply to V and INIT.
type param struct {
	name  string
	value float64
	extra int
}

func decodeParam(reply []byte) param {
	name, _, _ := bytes.Cut(reply[8:38], []byte{0})
	return param{
		name:  string(name),
		value: math.Float64frombits(binary.BigEndian.Uint64(reply[38:])),
		extra: word(reply[46:], 0),
	}
}

// failure is a whole reply in which the instrument says that it could not comply.
type failure struct{ status, code int }

func checkStatus(reply []byte) error {
	if f := (failure{word(reply, 0), word(reply, 1)}); f != (failure{status: statusOK}) {
		return f
	}
	return nil
}

// notReady reports whether an error is the instrument's word that it, or a detector, is busy for now.
// With the statuses 300 and 400, −1 means that its settings are not loaded.
func notReady(err error) bool {
	f, ok := errors.AsType[failure](err)
	if !ok || f.status == 300 || f.status == 400 {
		return false
	}
	return f.code == -1 || (f.code <= -12 && f.code >= -14)
}

var statusTexts = map[int]string{
	100: "the command failed",
	200: "the scan failed",
	300: "the instrument has not loaded its settings",
	400: "the settings could not be read",
	500: "the instrument's flash memory failed",
	600: "a detector could not be reset",
	700: "the scan could not be interpolated",
	800: "no exposure could be chosen",
	900: "the setting was not accepted",
}

var codeTexts = map[int]string{
	-1:  "not ready",
	-2:  "no index marks from the SWIR encoder",
	-3:  "too many zeros",
	-4:  "wrong scan size",
	-6:  "command not understood",
	-8:  "no such parameter",
	-10: "VNIR timed out",
	-11: "SWIR timed out",
	-12: "VNIR is not ready",
	-13: "SWIR1 is not ready",
	-14: "SWIR2 is not ready",
	-15: "VNIR could not be optimised; check the lamp and the white panel",
	-16: "SWIR1 could not be optimised; check the lamp and the white panel",
	-17: "SWIR2 could not be optimised; check the lamp and the white panel",
	-18: "aborted",
	-19: "value out of range",
	-20: "in VNIR",
	-21: "in SWIR1",
	-22: "in SWIR2",
}

// loadTexts replace the first codes when the status is 400.
var loadTexts = map[int]string{-1: "the instrument's", -2: "VNIR's", -3: "SWIR1's", -4: "SWIR2's"}

func (f failure) Error() string {
	text := fmt.Sprintf("%s (status %d, error %d)", statusTexts[f.status], f.status, f.code)
	if whose, ok := loadTexts[f.code]; ok && f.status == 400 {
		return text + ": " + whose + " did not load; switch the instrument off and on, and have it serviced if that does not help"
	}
	if detail, ok := codeTexts[f.code]; ok {
		return text + ": " + detail
	}
	return text
}
