package drivertable

import (
	"fmt"
	"reflect"

	"github.com/pelletier/go-toml/v2"

	"spectrad/drivers/capture"
)

// section returns a pointer to the settings of the instrument's driver.
func (in *Instrument) section() (any, error) {
	for field, value := range reflect.ValueOf(&in.Sections).Elem().Fields() {
		if field.Tag.Get("toml") == in.Driver {
			return value.Addr().Interface(), nil
		}
	}
	return nil, fmt.Errorf("there is no driver %q", in.Driver)
}

// Captured returns what a capture must hold for its driver to be set up again, and nothing else of the configuration.
func (h *Hookup) Captured() (*capture.Instrument, error) {
	in := h.wired
	section, err := in.section()
	if err != nil {
		return nil, err
	}
	settings, err := toml.Marshal(section)
	if err != nil {
		return nil, err
	}
	return &capture.Instrument{
		Driver: in.Driver, Settings: string(settings), Address: in.Address,
		Timeout: in.Timeout, MaxExposure: in.Acquire.MaxExposure, Simulated: in.Simulation != nil,
	}, nil
}

// FromCapture is the instrument that a capture was taken of. Connect it only through a capture.Player.
func FromCapture(captured *capture.Instrument) (Instrument, error) {
	in := Instrument{Driver: captured.Driver, Address: captured.Address, Timeout: captured.Timeout}
	in.Acquire.MaxExposure = captured.MaxExposure
	section, err := in.section()
	if err != nil {
		return Instrument{}, err
	}
	if err := toml.Unmarshal([]byte(captured.Settings), section); err != nil {
		return Instrument{}, fmt.Errorf("the capture's settings: %w", err)
	}
	return in, nil
}
