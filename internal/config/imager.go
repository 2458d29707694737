package config

import (
	"errors"

	"spectrad/internal/spectrum"
)

// Imager holds the settings of the imager driver.
type Imager struct {
	Kind         string  `toml:"kind" default:"'camera'" oneof:"camera videometer" doc:"A GigE Vision camera with its lights, or the folder of a VideometerLab."`
	MMPerPixel   float64 `toml:"mm_per_pixel" example:"0.15" range:"0.0001,100" doc:"The pixel scale. Without it a camera's sizes are in pixels, and a file's own scale holds."`
	MinLength    float64 `toml:"min_length" example:"1.5" range:"0,10000" doc:"A shorter object is dust. In millimetres if the scale is known, else in pixels."`
	WithoutBands []int   `toml:"without_bands" example:"[19]" doc:"Bands that play no part, counted from 1 by rising wavelength."`

	Percent     float64  `toml:"percent" default:"100" range:"0.1,100" doc:"Camera: the share of their rating that the LEDs are driven at."`
	Gated       bool     `toml:"gated" default:"false" doc:"Camera: its exposure output is wired to the controllers' trigger inputs, and an LED shines only then."`
	LightSettle Duration `toml:"light_settle" default:"'2ms'" range:"0s,5s" doc:"Camera: the time from switching an LED on to the exposure."`
	PacketSize  int      `toml:"packet_size" default:"1500" range:"576,16000" doc:"Camera: the bytes in a packet of its stream. At most the network's MTU."`
	PacketDelay Duration `toml:"packet_delay" default:"'0s'" range:"0s,10ms" doc:"Camera: the pause between packets, for a network that drops them."`
	Features    []string `toml:"features" example:"['Width=1024', 'Gain=0']" doc:"Camera: GenICam features to set, in this order."`
	Registers   []string `toml:"registers" example:"['ExposureTime=0x120']" doc:"Camera: the addresses of features whose description is not understood."`

	Remote   string   `toml:"remote" example:"'/dev/serial/by-id/usb-videometer'" doc:"Videometer: the serial port of its remote control. Without it, someone at its PC starts each capture."`
	Parity   string   `toml:"parity" default:"'none'" oneof:"none even" doc:"Videometer: none is 8N1, and even is 7E1."`
	Existing bool     `toml:"existing" default:"false" doc:"Videometer: also take the files that were in the folder at the very first start."`
	Settle   Duration `toml:"settle" default:"'500ms'" range:"10ms,1m" doc:"Videometer: how long a file must stay unchanged before it is read."`
	Patience Duration `toml:"patience" default:"'15s'" range:"100ms,1h" doc:"Videometer: how long an unfinished or unreadable file must stay unchanged before it is reported."`

	Lights []Lights `toml:"lights" doc:"Camera: one section for each Gardasoft controller."`
}

// Lights is one light controller.
type Lights struct {
	Port  string    `toml:"port" required:"true" example:"'/dev/serial/by-id/usb-lights-1'" doc:"Its serial port."`
	Bands []float64 `toml:"bands" required:"true" example:"[450, 525, 0, 850]" doc:"The wavelength in nm on each of its channels, from the first. 0 leaves a channel alone."`
}

// IsVideometer reports whether the instrument is an imager that delivers files.
func (in *Instrument) IsVideometer() bool { return in.Imager.Kind == "videometer" }

func (in *Instrument) settleImager() error {
	im := in.Imager
	switch {
	case in.Driver != "imager":
	case in.Spots != 1:
		return errors.New("an imager takes one picture of each tray: remove spots")
	case in.Quantity != spectrum.Reflectance:
		return errors.New("an imager measures reflectance: remove quantity")
	case in.Simulate != nil && (len(im.Lights) > 0 || im.Remote != ""):
		return errors.New("a simulated imager brings its own lights and remote control: remove imager.lights and imager.remote")
	case in.IsVideometer() && len(im.Lights)+len(im.Features)+len(im.Registers) > 0:
		return errors.New("a VideometerLab works its own lights and camera: remove imager.lights, features and registers")
	case in.IsVideometer() && in.Trigger.Automatic && in.Simulate == nil && im.Remote == "":
		return errors.New("a VideometerLab can be triggered only through its remote control: set imager.remote, or remove trigger")
	case !in.IsVideometer() && im.Remote != "":
		return errors.New(`a camera has no remote control: remove imager.remote, or set imager.kind = "videometer"`)
	}
	return nil
}
