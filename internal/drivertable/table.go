// Package drivertable lists the drivers, and is the only code that tells them
// apart by name. Everything else asks an instrument for its Capabilities.
// docs/extending.md shows how to add a driver.
package drivertable

import (
	"reflect"

	"spectrad/drivers"
	"spectrad/internal/record"
)

// Table has one field for each driver. The tag is the driver's name. The type is
// its section of the configuration, with the tags that package config describes,
// and its row method gives the rest.
type Table struct {
	ASD    asdSettings    `toml:"asd"`
	INSION insionSettings `toml:"insion"`
	Ocean  oceanSettings  `toml:"ocean"`
	FTIR   ftirSettings   `toml:"ftir"`
	OPUS   opusSettings   `toml:"opus"`
	Imager imagerSettings `toml:"imager"`
}

// SimulatorKeys are the keys of [instrument.simulate] that only some simulators take.
type SimulatorKeys struct {
	Product   string `toml:"product" driver:"ocean" default:"'nirquest512'" oneof:"nirquest512 nirquest256 flame-nir sts spark" doc:"The model to play."`
	Detectors string `toml:"detectors" driver:"asd" default:"'vnir+swir1+swir2'" doc:"The detectors that it has, in that order."`
}

// settings is a field of Table.
type settings interface {
	// row describes the driver as it is with these settings, on that instrument.
	row(in Instrument) Row
}

// Row is all that the rest of the program knows of a driver.
type Row struct {
	// Name is filled in from the table.
	Name         string
	Capabilities Capabilities
	// Imaging says how kernels are found, if the driver takes pictures.
	Imaging record.Imaging
	// Defaults replace those of keys that all drivers have. They are TOML values by dotted path.
	Defaults map[string]string
	// Command is `spectrad simulate NAME`.
	Command Command

	// validate, if set, checks what the settings' tags cannot. It opens nothing.
	validate func(Instrument) error
	// connect returns the way to the instrument at its address.
	connect func(*Hookup, Instrument) (drivers.Opener, error)
	// simulate starts the simulator, and returns the way to it through the real driver.
	simulate func(*Hookup, Instrument) (drivers.Opener, error)
}

// Capabilities are what must be known of an instrument before it has connected.
// What an open connection can do is told by the interfaces of package drivers.
type Capabilities struct {
	// WatchesFolder means that it delivers files, and that its address is their folder.
	WatchesFolder bool
	// Triggerable means that the station can start a measurement, and not only the instrument's own software.
	Triggerable bool
	// TakesPictures means that a sample is a tray of kernels, and not one spectrum.
	TakesPictures bool
	// BringsScale means that a picture may state its own pixel scale.
	BringsScale bool
}

// Rows lists the drivers, with nothing configured.
func Rows() []Row { return Instrument{}.rows() }

// Names lists the drivers' names.
func Names() []string {
	var names []string
	for _, row := range Rows() {
		names = append(names, row.Name)
	}
	return names
}

func (in Instrument) rows() []Row {
	var rows []Row
	for field, value := range reflect.ValueOf(in.Sections).Fields() {
		row := value.Interface().(settings).row(in)
		row.Name = field.Tag.Get("toml")
		rows = append(rows, row)
	}
	return rows
}
