package config

import (
	"errors"
	"fmt"

	"spectrad/internal/drivertable"
	"spectrad/internal/formats"
	"spectrad/internal/spectrum"
)

// Instrument is one instrument and how it measures.
type Instrument struct {
	Name    string `toml:"name" required:"true" example:"'bench'" doc:"Names the instrument in results and topics: up to 64 of A-Z a-z 0-9 _ -."`
	Driver  string `toml:"driver" required:"true" example:"'asd'" doc:"The kind of instrument."`
	Address string `toml:"address" example:"''" doc:"Where the instrument is; see its driver's page. There is no default and no discovery. Not with simulate."`
	Model   Path   `toml:"model" example:"'species.model'" doc:"The model that judges samples. Without one the station collects spectra."`

	Recogniser Path `toml:"recogniser" example:"'grains.model'" doc:"A classifier of the products. It checks that each sample is the one that was chosen, and chooses until one is."`

	Trigger     Trigger           `toml:"trigger" default:"'manual'" doc:"manual (a command or the instrument's button), continuous, plc, or an interval such as 10s."`
	Scans       int               `toml:"scans" default:"30" range:"1,1000" doc:"Frames averaged for each spot. A reference gets at least 10. For an imager the default is 1, and a reference gets at least 4."`
	Spots       int               `toml:"spots" default:"1" range:"1,64" doc:"Places measured on each sample. Each is judged, and so is their mean."`
	MaxSpots    int               `toml:"max_spots" default:"3" range:"1,3" doc:"With a manual trigger, an answer that another spot may well settle asks for one, up to this many in all."`
	SpotTimeout Duration          `toml:"spot_timeout" default:"'10m'" range:"1s,24h" doc:"How long a sample waits for its next spot before it ends as bad_scan, and how long an answer asks for a further one."`
	Exposure    Exposure          `toml:"exposure" default:"'auto'" doc:"auto chooses one on each white; or a duration such as 100ms."`
	MaxExposure Duration          `toml:"max_exposure" default:"'5s'" range:"1ms,10m" doc:"A white that needs a longer automatic exposure is too dim."`
	Quantity    spectrum.Quantity `toml:"quantity" default:"'reflectance'" oneof:"reflectance transmittance" doc:"What the ratio to the white is."`
	MaxMotion   float64           `toml:"max_motion" default:"0.02" range:"0.0001,1" doc:"How far the signal may vary between frames, as a fraction of itself."`
	Timeout     Duration          `toml:"timeout" default:"'4s'" range:"50ms,5m" doc:"How late a reply may be, beyond the exposure, before the station reconnects."`

	Products  []Product `toml:"product" doc:"What the instrument measures, in place of its one model. The first is in use until another is chosen."`
	Reference Reference `toml:"reference" doc:"When a reference is accepted, and for how long."`
	Setup     Setup     `toml:"setup" doc:"What a model's record of its own set-up is compared with."`
	PLC       *PLC      `toml:"plc" doc:"The Modbus TCP server of an instrument whose trigger is plc."`
	Simulate  *Simulate `toml:"simulate" doc:"With this section a simulator replays a file behind the real driver."`

	// Table has a section for each driver.
	drivertable.Table
}

// Reference holds the limits on dark and white references.
type Reference struct {
	MaxAge     Duration `toml:"max_age" default:"'30m'" range:"100ms,720h" doc:"A dark or white expires after this long."`
	MaxSamples int      `toml:"max_samples" default:"0" range:"0,1000000000" doc:"A white expires after this many samples. 0 is no limit."`
	MinWhite   float64  `toml:"min_white" default:"0.05" range:"0.001,0.9" doc:"The least that a white must reach on each detector, as a fraction of full scale."`
	MaxDark    float64  `toml:"max_dark" default:"0.02" range:"0.0001,0.5" doc:"The most light that a dark may show, as a fraction of full scale."`
	MaxStep    float64  `toml:"max_step" default:"0.1" range:"0.001,10" doc:"How far any part of a white may differ from the last one, as a fraction of it."`
	MaxDrift   float64  `toml:"max_drift" default:"0.25" range:"0.001,10" doc:"The same for the first white since a change was accepted."`
	Tolerance  float64  `toml:"tolerance" default:"0.02" range:"0.001,10" doc:"A white that differs from the last by more than this fraction shows that the last had gone stale."`
}

// Setup describes the measuring arrangement.
type Setup struct {
	Instrument       string  `toml:"instrument" example:"'FieldSpec 4'" doc:"The instrument, as it was named to train or transfer."`
	Accessory        string  `toml:"accessory" example:"'contact probe'" doc:"The probe or sampling accessory."`
	Resolution       float64 `toml:"resolution" example:"4" range:"0,1000" doc:"The spectral resolution, in the unit of the model's axis."`
	AcceptDifference bool    `toml:"accept_difference" default:"false" doc:"Use a model although it was trained on another set-up."`
}

// Simulate says what a simulated instrument replays.
type Simulate struct {
	Source   Path              `toml:"source" required:"true" example:"'spectra.csv'" doc:"A table, an instrument's file or a folder of those. For an imager: an image, a folder of images, or a .toml file that composes trays."`
	Unit     spectrum.Unit     `toml:"unit" example:"'nm'" doc:"The source's unit, if neither it nor the instrument's own is meant."`
	Quantity spectrum.Quantity `toml:"quantity" example:"'reflectance%'" doc:"The source's quantity, if it does not state one."`
	Speed    float64           `toml:"speed" default:"1" range:"0,1000000" doc:"1 is the instrument's own timing, and 0 as fast as possible."`
	Loops    int               `toml:"loops" default:"1" range:"0,1000000000" doc:"How often the source is replayed. 0 is for ever."`
	Seed     uint64            `toml:"seed" default:"1" doc:"Seeds the noise."`
	Operator bool              `toml:"operator" default:"false" doc:"Take no reference unasked, and one spot for each scan, to practise an operator's work."`
	Faults   []string          `toml:"faults" example:"['stall@40']" doc:"Faults to play; the simulators' page lists them."`

	drivertable.SimulatorKeys
}

// resolve checks what the tags cannot, and completes the instrument. Relative paths start at dir.
func (in *Instrument) resolve(dir string) error {
	if err := checkName("the name", in.Name); err != nil {
		return err
	}
	if in.Capabilities().WatchesFolder {
		in.Address = string(Path(in.Address).from(dir))
	}
	if err := in.forDriver().Validate(); err != nil {
		return err
	}
	if err := in.resolveProducts(); err != nil {
		return err
	}
	if err := in.resolvePLC(); err != nil {
		return err
	}
	switch {
	case in.Simulate == nil && in.Address == "":
		return errors.New("it has no address: set one, or add an [instrument.simulate] section")
	case in.Simulate == nil:
		return nil
	case in.Address != "":
		return errors.New("it has both an address and a simulate section: remove one")
	}
	return in.Simulate.resolve()
}

func (s *Simulate) resolve() error {
	stated, err := formats.ParseOptions(string(s.Unit), string(s.Quantity))
	if err != nil {
		return fmt.Errorf("simulate: %w", err)
	}
	s.Unit = stated.Unit
	s.Quantity = stated.Quantity
	return nil
}
