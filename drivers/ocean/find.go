package ocean

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"spectrad/drivers/link"
)

// attempts allows for units whose first two answers after opening fail.
const attempts = 3

// unresponsive is a unit that was claimed, did not answer, and has been reset.
type unresponsive struct{ error }

func (e unresponsive) Unwrap() error { return e.error }

// persist tries an exchange again on emptied endpoints, and resets a unit that keeps failing.
func (u *unit) persist(ctx context.Context, exchange func() error) (err error) {
	for range attempts {
		if err = u.flush(ctx); err == nil {
			err = exchange()
		}
		if err == nil || ctx.Err() != nil || errors.Is(err, link.ErrUnplugged) {
			return err
		}
	}
	_ = u.bulk.Reset() // fails if the unit comes back at a new address, which is as good
	return unresponsive{fmt.Errorf("%w; it has been reset; if that does not help, check its power supply and plug it in again", err)}
}

// find claims the unit with this serial number. Most have that number only in
// their EEPROM, so each supported unit that nobody holds is asked for it.
func find(ctx context.Context, bus link.Bus, serial string, timeout time.Duration) (*unit, error) {
	devices, err := link.ListUSB(ctx, bus, vendorID)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(devices, func(d link.USBDevice) bool { return strings.EqualFold(d.Serial, serial) }); i >= 0 {
		devices = devices[i : i+1]
	}
	var others []error
	for _, device := range devices {
		m, supported := models[device.Product]
		if !supported {
			others = append(others, unsupported(vendorID, device.Product, device.Port))
			continue
		}
		u, err := claim(device, timeout)
		if err == nil {
			if err = u.confirm(ctx, serial); err == nil {
				return u, nil
			}
			u.bulk.Close()
		}
		others = append(others, fmt.Errorf("the %s on port %s: %w", m.name, device.Port, err))
	}
	later, err := link.ListUSB(ctx, bus, laterVendorID)
	if err != nil {
		return nil, err
	}
	for _, device := range later {
		others = append(others, unsupported(laterVendorID, device.Product, device.Port))
	}
	if len(others) == 0 {
		return nil, errors.New("no Ocean spectrometer is plugged in; check its USB cable and its power")
	}
	err = others[0]
	for _, other := range others[1:] {
		err = fmt.Errorf("%w; %w", err, other)
	}
	return nil, fmt.Errorf("found no unit %q: %w", serial, err)
}

func (u *unit) confirm(ctx context.Context, serial string) error {
	err := u.persist(ctx, func() (err error) {
		u.serial, err = u.protocol().readSerial(ctx)
		return err
	})
	if err == nil && !strings.EqualFold(u.serial, serial) {
		return fmt.Errorf("its serial number is %q; if that is the one, make it the address", u.serial)
	}
	return err
}
