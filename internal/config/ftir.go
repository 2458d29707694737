package config

import (
	"errors"
	"fmt"

	"spectrad/internal/spectrum"
)

// FTIR holds the settings of the ftir driver.
type FTIR struct {
	Name        string            `toml:"name" example:"'{sample}_{declared}_{n}'" doc:"What a file's name says, without its extension. {n} is a number, and * is anything."`
	Backgrounds []string          `toml:"backgrounds" default:"['background*', 'bkg*', 'bg', 'bg_*', 'bg-*', 'bg *', 'bg{n}']" doc:"Names of the single-beam files that are backgrounds."`
	Files       []string          `toml:"files" example:"['*.sp']" doc:"Take only files with these names. Without it, all but hidden and temporary ones."`
	Existing    bool              `toml:"existing" default:"false" doc:"Also take the files that were in the folder at the very first start."`
	Serial      string            `toml:"serial" example:"'69425'" doc:"Refuse a file that records another instrument's serial number."`
	Unit        spectrum.Unit     `toml:"unit" example:"'cm-1'" doc:"The unit of a file that states none."`
	Quantity    spectrum.Quantity `toml:"quantity" example:"'absorbance'" doc:"The quantity of a file that states none."`
	Settle      Duration          `toml:"settle" default:"'500ms'" range:"10ms,1m" doc:"How long a file must stay unchanged before it is read; six times that for a text export."`
	Patience    Duration          `toml:"patience" default:"'15s'" range:"100ms,1h" doc:"How long an unfinished or unreadable file must stay unchanged before it is reported."`
}

func (f *FTIR) settle() error {
	var unitErr, quantityErr error
	f.Unit, unitErr = spectrum.ParseUnit(string(f.Unit))
	f.Quantity, quantityErr = spectrum.ParseQuantity(string(f.Quantity))
	if err := errors.Join(unitErr, quantityErr); err != nil {
		return fmt.Errorf("ftir: %w", err)
	}
	if f.Patience.Duration < f.Settle.Duration {
		return errors.New("ftir.patience must not be shorter than ftir.settle")
	}
	return nil
}

// watchesFolder reports whether the instrument's address is a folder.
func (in *Instrument) watchesFolder() bool { return in.Driver == "ftir" || in.IsVideometer() }

// placeFolders makes relative addresses start at the configuration's folder, as other paths do.
func (c *Config) placeFolders(dir string) {
	for i := range c.Instruments {
		if in := &c.Instruments[i]; in.watchesFolder() {
			in.Address = string(Path(in.Address).from(dir))
		}
	}
}
