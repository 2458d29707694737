package hookup

import (
	"errors"
	"fmt"

	"spectrad/internal/config"
	"spectrad/internal/record"
	"spectrad/pipeline"
)

// LoadModel reads an instrument's model, and checks as much of its fit as can
// be told before connecting. It returns nil if the instrument has none.
func LoadModel(in config.Instrument) (*pipeline.Model, error) {
	if in.Model == "" {
		return nil, nil
	}
	model, err := pipeline.LoadFile(string(in.Model))
	if err != nil {
		return nil, err
	}
	return model, Fit(model, record.Device{}, in)
}

// Fit says why a model may not judge what a device measures.
func Fit(model *pipeline.Model, device record.Device, in config.Instrument) error {
	setup := pipeline.Setup{Instrument: in.Setup.Instrument, Accessory: in.Setup.Accessory, Resolution: in.Setup.Resolution, Spots: in.Spots}
	setup.PixelScale = in.Imager.MMPerPixel
	quantity := in.Quantity
	if device.Axis.Len() == 0 {
		// The instrument is not known yet, or each of its files says what it holds.
		// A watched folder's name for itself says nothing of the instrument.
		quantity, device.Model = "", ""
	}
	err := model.Fits(device, quantity, setup)
	if errors.As(err, new(*pipeline.SetupError)) {
		if in.Setup.AcceptDifference {
			return nil
		}
		return fmt.Errorf("%w: adapt it with `spectrad transfer`, or set accept_difference in [instrument.setup]", err)
	}
	if err != nil {
		return fmt.Errorf("the model does not fit: %w", err)
	}
	return nil
}
