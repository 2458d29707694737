package ocean

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"spectrad/drivers/internal/detector"
)

// The EEPROM's slots.
const (
	serialSlot        = 0
	wavelengthSlots   = 1 // four terms
	nonlinearitySlots = 6 // up to eight terms
	orderSlot         = 14
	settingsSlot      = 17
)

// eeprom is the contents of the slots, up to the last that the driver uses.
type eeprom [settingsSlot + 1][]byte

// slotText reads a slot up to its first zero, after which comes garbage, or its first unprogrammed byte.
func slotText(slot []byte) string {
	for _, end := range []byte{0, 0xFF} {
		slot, _, _ = bytes.Cut(slot, []byte{end})
	}
	return strings.TrimSpace(strings.ToValidUTF8(string(slot), "?"))
}

// numbers reads n slots, with NaN for one that holds no number.
func (e *eeprom) numbers(first, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		var err error
		values[i], err = strconv.ParseFloat(slotText(e[first+i]), 64)
		if err != nil {
			values[i] = math.NaN()
		}
	}
	return values
}

func (e *eeprom) wavelengthTerms() []float64 { return e.numbers(wavelengthSlots, 4) }

// nonlinearity returns no terms if the unit was not calibrated for it.
func (e *eeprom) nonlinearity() []float64 {
	order := e.numbers(orderSlot, 1)[0]
	if !(order >= 0 && order < orderSlot-nonlinearitySlots) {
		return nil
	}
	return plausible(e.numbers(nonlinearitySlots, int(order)+1), fullScale)
}

// plausible drops terms of non-linearity that are no numbers, or would change a count that a white can reach by more than half.
func plausible(terms []float64, highest float64) []float64 {
	for x := 0.0; x < 0.8*highest; x += 256 {
		if divisor := detector.Polynomial(terms, x); !(divisor > 2.0/3 && divisor < 2) {
			return nil
		}
	}
	return terms
}

// saturation is the raw count at which the detector is full.
func (e *eeprom) saturation(m model) float64 {
	field := e[settingsSlot][4:]
	level := uint32(binary.LittleEndian.Uint16(field))
	if m.quest {
		level = binary.LittleEndian.Uint32(field)
	}
	if level == 0 || level > fullScale {
		return fullScale
	}
	return float64(level)
}

// cooler returns a NIRQuest's stored defaults, if they were ever programmed.
func (e *eeprom) cooler() (on bool, setPoint float64, programmed bool) {
	slot := e[settingsSlot]
	return slot[0] == 1, tenths(slot[2:]), slot[0] <= 1 && slot[1] <= 1
}

func (e *eeprom) calibration(m model) calibration {
	return calibration{
		serial: slotText(e[serialSlot]), wavelength: e.wavelengthTerms(), nonlinearity: e.nonlinearity(), saturation: e.saturation(m),
	}
}
