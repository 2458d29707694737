package ocean

// The Ocean Binary Protocol (OBP), as Ocean's SeaBreeze library and python-seabreeze both speak it.

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"time"

	"spectrad/drivers/link"
)

// message is a type of message. Those below are all that the driver can send: none writes the flash.
type message uint32

const (
	getSerial            message = 0x00000100
	getRawSpectrum       message = 0x00101100
	putIntegration       message = 0x00110010
	putTriggerMode       message = 0x00110110
	putLamp              message = 0x00110410
	putAveraging         message = 0x00120010
	countWavelengthTerms message = 0x00180100
	countLinearityTerms  message = 0x00181100
)

// The places in a message's header. A payload may follow it, and then come a checksum, which is not used, and the end bytes.
const (
	flagsAt           = 4
	errorAt           = 6
	typeAt            = 8
	immediateLengthAt = 23
	immediateAt       = 24
	remainingAt       = 40
	headerSize        = 44
	footerSize        = 20
	leastMessage      = headerSize + footerSize
)

const (
	wantsAck = 0x04
	// refusalFlags mark a request that was not carried out, or a fault of the hardware.
	refusalFlags = 0x08 | 0x10

	binaryFullScale = 16383
	// maxPayload is far above a spectrum.
	maxPayload = 1 << 16
	// maxTerms is the most that a polynomial has.
	maxTerms = 8
)

var (
	le = binary.LittleEndian
	// startBytes end with the protocol's version.
	startBytes = []byte{0xC1, 0xC0, 0x00, 0x11}
	endBytes   = []byte{0xC5, 0xC4, 0xC3, 0xC2}

	errNoMessage = errors.New("the reply is no message, so the stream is out of step")
)

// refusal is the error number with which a unit turns a message down.
type refusal uint16

func (r refusal) Error() string {
	reason := map[refusal]string{
		2: " (unknown message)", 6: " (bad value)", 7: " (not ready)", 12: " (nothing stored)", 13: " (internal fault)",
	}
	return fmt.Sprintf("the unit answers with error %d%s", uint16(r), reason[r])
}

// binaryUnit is a unit that speaks OBP.
type binaryUnit struct{ *unit }

// exchange sends a message with up to 16 bytes, and returns the data of a reply that may take the time busy to come.
func (u binaryUnit) exchange(ctx context.Context, busy time.Duration, kind message, flags uint16, data ...byte) ([]byte, error) {
	ctx, cancel := link.Within(ctx, busy+u.timeout)
	defer cancel()
	request := make([]byte, leastMessage)
	copy(request, startBytes)
	le.PutUint16(request[flagsAt:], flags)
	le.PutUint32(request[typeAt:], uint32(kind))
	request[immediateLengthAt] = byte(copy(request[immediateAt:remainingAt], data))
	le.PutUint32(request[remainingAt:], footerSize)
	copy(request[leastMessage-len(endBytes):], endBytes)
	if _, err := u.bulk.Transfer(ctx, commandEndpoint, request); err != nil {
		return nil, fmt.Errorf("sending message %#08x: %w", uint32(kind), err)
	}
	// A unit answers in turn, so what an earlier client asked for comes first.
	for range maxLeftovers {
		reply, err := u.nextMessage(ctx, busy+u.timeout)
		if err != nil {
			return nil, fmt.Errorf("waiting for the reply to message %#08x: %w", uint32(kind), err)
		}
		if message(le.Uint32(reply[typeAt:])) == kind {
			return dataOf(reply)
		}
	}
	return nil, errors.New("data keeps arriving unasked")
}

func (u binaryUnit) nextMessage(ctx context.Context, limit time.Duration) ([]byte, error) {
	reply, err := u.receive(ctx, replyEndpoint, leastMessage, limit)
	if err != nil {
		return nil, err
	}
	remaining := le.Uint32(reply[remainingAt:])
	if !bytes.HasPrefix(reply, startBytes[:2]) || remaining > maxPayload {
		return nil, errNoMessage
	}
	size := headerSize + int(remaining)
	rest, err := u.receive(ctx, replyEndpoint, size-len(reply), limit)
	if err != nil {
		return nil, err
	}
	reply = append(reply, rest...)
	if len(reply) != size || !bytes.HasSuffix(reply, endBytes) {
		return nil, errNoMessage
	}
	return reply, nil
}

func dataOf(reply []byte) ([]byte, error) {
	if le.Uint16(reply[flagsAt:])&refusalFlags != 0 {
		return nil, refusal(le.Uint16(reply[errorAt:]))
	}
	if n := int(reply[immediateLengthAt]); n > 0 {
		return reply[immediateAt:min(immediateAt+n, remainingAt)], nil
	}
	return reply[headerSize : len(reply)-footerSize], nil
}

func (u binaryUnit) get(ctx context.Context, kind message, data ...byte) ([]byte, error) {
	return u.exchange(ctx, 0, kind, 0, data...)
}

func (u binaryUnit) put(ctx context.Context, kind message, data ...byte) error {
	_, err := u.exchange(ctx, 0, kind, wantsAck, data...)
	return err
}

func (u binaryUnit) readSerial(ctx context.Context) (string, error) {
	data, err := u.get(ctx, getSerial)
	return slotText(data), err
}

func (u binaryUnit) setTime(ctx context.Context, d time.Duration) error {
	return u.put(ctx, putIntegration, le.AppendUint32(nil, uint32(d.Microseconds()))...)
}

func (u binaryUnit) setLampLine(ctx context.Context, level int16) error {
	return u.put(ctx, putLamp, byte(level))
}

func (u binaryUnit) spectrum(ctx context.Context, busy time.Duration) ([]float64, error) {
	data, err := u.exchange(ctx, busy, getRawSpectrum, 0)
	if err != nil {
		return nil, err
	}
	return u.decode(data)
}

// terms reads a polynomial. The message after the one that counts its terms asks for one of them.
func (u binaryUnit) terms(ctx context.Context, count message) ([]float64, error) {
	n, err := u.get(ctx, count)
	if err != nil {
		return nil, err
	}
	if len(n) != 1 || n[0] > maxTerms {
		return nil, fmt.Errorf("the unit counts its terms as %v", n)
	}
	var terms []float64
	for i := range n[0] {
		data, err := u.get(ctx, count+1, i)
		if err != nil {
			return nil, err
		}
		if len(data) != 4 {
			return nil, fmt.Errorf("the unit sends a term of %d bytes", len(data))
		}
		terms = append(terms, float64(math.Float32frombits(le.Uint32(data))))
	}
	return terms, nil
}

// reset leaves any trigger mode, and the averaging that would make a spectrum late.
func (u binaryUnit) reset(ctx context.Context) error {
	if err := u.put(ctx, putTriggerMode, 0); err != nil {
		return err
	}
	if err := u.put(ctx, putAveraging, 1, 0); !errors.As(err, new(refusal)) {
		return err
	}
	return nil // it cannot average
}

func (u binaryUnit) readCalibration(ctx context.Context) (calibration, error) {
	c := calibration{saturation: binaryFullScale}
	var err error
	if c.serial, err = u.readSerial(ctx); err != nil {
		return c, err
	}
	if c.wavelength, err = u.terms(ctx, countWavelengthTerms); err != nil {
		return c, err
	}
	terms, err := u.terms(ctx, countLinearityTerms)
	if errors.As(err, new(refusal)) {
		return c, nil // it was not calibrated for that
	}
	c.nonlinearity = plausible(terms, binaryFullScale)
	return c, err
}
