package genicam

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// register is where a node's value lies.
type register struct {
	address   uint32
	length    int
	bigEndian bool
	// The value is width bits, above the shift lowest.
	shift, width int
	signed       bool
}

func (w *walk) locate(e *element) (register, error) {
	address, err := w.address(e)
	if err != nil {
		return register{}, err
	}
	length, err := w.operand(e, "Length", 4)
	if err != nil {
		return register{}, err
	}
	if address < 0 || address > math.MaxUint32 || (length != 4 && length != 8) {
		return register{}, fmt.Errorf("the node %s has %g bytes at address %g, and only registers of 4 or 8 are supported",
			e.Name, length, address)
	}
	r := register{
		address: uint32(address), length: int(length), width: 8 * int(length),
		bigEndian: e.property("Endianess") == "BigEndian", signed: e.property("Sign") == "Signed",
	}
	if e.kind() != "MaskedIntReg" {
		return r, nil
	}
	lsb, lsbErr := parseNumber(cmp.Or(e.property("LSB"), e.property("Bit")))
	msb, msbErr := parseNumber(cmp.Or(e.property("MSB"), e.property("Bit")))
	if r.bigEndian {
		// Here bit 0 is the most significant.
		lsb = float64(r.width-1) - lsb
		msb = float64(r.width-1) - msb
	}
	if lsbErr != nil || msbErr != nil || min(lsb, msb) < 0 || max(lsb, msb) >= float64(r.width) {
		return r, fmt.Errorf("the bits of the node %s do not lie in its register", e.Name)
	}
	r.shift = int(min(lsb, msb))
	r.width = int(math.Abs(msb-lsb)) + 1
	return r, nil
}

// address sums all of a register's terms.
func (w *walk) address(e *element) (sum float64, err error) {
	for _, child := range e.Children {
		var term float64
		switch child.kind() {
		case "Address":
			term, err = parseNumber(child.text())
		case "pAddress":
			term, err = w.get(child.text())
		case "IntSwissKnife":
			term, err = w.formula(child, child.property("Formula"), "", 0)
		case "pIndex":
			term, err = w.indexTerm(e, child)
		}
		if err != nil {
			return 0, err
		}
		sum += term
	}
	return sum, nil
}

// indexTerm is an index times its offset, which is the register's length unless it is given.
func (w *walk) indexTerm(e, pIndex *element) (float64, error) {
	index, err := w.get(pIndex.text())
	if err != nil {
		return 0, err
	}
	stride := newElement("", "", "Offset", cmp.Or(pIndex.Offset, e.property("Length")), "pOffset", pIndex.POffset)
	offset, err := w.operand(stride, "Offset", 4)
	if err != nil {
		return 0, err
	}
	return index * offset, nil
}

func (w *walk) readBits(r register) (uint64, error) {
	read := w.port.ReadMemory
	if r.bigEndian {
		read = w.port.Read
	}
	data, err := read(w.ctx, r.address, r.length)
	if err != nil {
		return 0, err
	}
	var little [8]byte
	copy(little[:], data)
	if r.bigEndian {
		slices.Reverse(little[:r.length])
	}
	return binary.LittleEndian.Uint64(little[:]), nil
}

func (w *walk) readRegister(e *element) (float64, error) {
	r, err := w.locate(e)
	if err != nil {
		return 0, err
	}
	if e.property("AccessMode") == "WO" {
		return 0, fmt.Errorf("the node %s cannot be read", e.Name)
	}
	bits, err := w.readBits(r)
	if err != nil {
		return 0, err
	}
	top := bits << (64 - r.shift - r.width)
	switch {
	case e.kind() == "FloatReg" && r.length == 4:
		return float64(math.Float32frombits(uint32(bits))), nil
	case e.kind() == "FloatReg":
		return math.Float64frombits(bits), nil
	case r.signed:
		return float64(int64(top) >> (64 - r.width)), nil
	}
	return float64(top >> (64 - r.width)), nil
}

func (w *walk) writeRegister(e *element, value float64) error {
	r, err := w.locate(e)
	if err != nil {
		return err
	}
	if e.property("AccessMode") == "RO" {
		return fmt.Errorf("the node %s cannot be changed", e.Name)
	}
	bits := math.Float64bits(value)
	if e.kind() != "FloatReg" {
		if bits, err = w.merged(e, r, math.Round(value)); err != nil {
			return err
		}
	} else if r.length == 4 {
		bits = uint64(math.Float32bits(float32(value)))
	}
	data := binary.LittleEndian.AppendUint64(nil, bits)[:r.length]
	if !r.bigEndian {
		return w.port.WriteMemory(w.ctx, r.address, data)
	}
	slices.Reverse(data)
	return w.port.Write(w.ctx, r.address, data)
}

// merged returns a register's bits with a whole number in its field.
func (w *walk) merged(e *element, r register, value float64) (bits uint64, err error) {
	low := 0.0
	span := math.Ldexp(1, r.width)
	if r.signed {
		low = -span / 2
	}
	if !(value >= low && value < low+span) {
		return 0, fmt.Errorf("%g does not fit the %d bits of the node %s", value, r.width, e.Name)
	}
	if r.width < 8*r.length && e.property("AccessMode") != "WO" {
		if bits, err = w.readBits(r); err != nil {
			return 0, err
		}
	}
	mask := uint64(math.MaxUint64) >> (64 - r.width) << r.shift
	field := uint64(int64(value)) << r.shift & mask
	return bits&^mask | field, nil
}
