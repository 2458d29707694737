package drivertable

import (
	"context"
	"errors"
	"fmt"

	"spectrad/drivers"
	"spectrad/drivers/folder"
	"spectrad/drivers/ftir"
	"spectrad/internal/formats"
	"spectrad/internal/spectrum"
)

type ftirSettings struct {
	Name         string   `toml:"name" example:"'{sample}_{declared}_{n}'" doc:"What a file's name says, without its extension. {n} is a number, and * is anything."`
	Backgrounds  []string `toml:"backgrounds" default:"['background*', 'bkg*', 'bg', 'bg_*', 'bg-*', 'bg *', 'bg{n}']" doc:"Names of the single-beam files that are backgrounds."`
	Files        []string `toml:"files" example:"['*.sp']" doc:"Take only files with these names. Without it, all but hidden and temporary ones."`
	Existing     bool     `toml:"existing" default:"false" doc:"Also take the files that were in the folder at the very first start."`
	Serial       string   `toml:"serial" example:"'69425'" doc:"Refuse a file that records another instrument's serial number."`
	Unit         string   `toml:"unit" example:"'cm-1'" doc:"The unit of a file that states none."`
	Quantity     string   `toml:"quantity" example:"'absorbance'" doc:"The quantity of a file that states none."`
	Settle       Duration `toml:"settle" default:"'500ms'" range:"10ms,1m" doc:"How long a file must stay unchanged before it is read; six times that for a text export."`
	FaultTimeout Duration `toml:"patience" default:"'15s'" range:"100ms,1h" doc:"How long an unfinished or unreadable file must stay unchanged before it is reported."`
}

func (s ftirSettings) row(Instrument) Row {
	return Row{
		Capabilities: Capabilities{WatchesFolder: true},
		Command:      Command{Help: "An FT-IR's software, saving .sp files to a folder.", Flags: new(ftirFlags)},
		validate:     s.validate,
		connect:      s.connect,
		simulate:     s.simulate,
	}
}

func (s ftirSettings) validate(Instrument) error {
	if _, err := formats.ParseOptions(s.Unit, s.Quantity); err != nil {
		return fmt.Errorf("ftir: %w", err)
	}
	if s.FaultTimeout.Duration < s.Settle.Duration {
		return errors.New("ftir.patience must not be shorter than ftir.settle")
	}
	return nil
}

func (s ftirSettings) connect(h *Hookup, in Instrument) (drivers.Opener, error) {
	options, err := s.options(h, in)
	if err != nil {
		return nil, err
	}
	feed := ftir.New(options)
	return func(ctx context.Context) (drivers.Instrument, error) { return feed, feed.Connect(ctx) }, nil
}

func (s ftirSettings) options(h *Hookup, in Instrument) (ftir.Options, error) {
	name, err := ftir.ParsePattern(s.Name)
	if err != nil {
		return ftir.Options{}, fmt.Errorf("ftir.name: %w", err)
	}
	files, err := parsePatterns(s.Files)
	if err != nil {
		return ftir.Options{}, fmt.Errorf("ftir.files: %w", err)
	}
	backgrounds, err := parsePatterns(s.Backgrounds)
	if err != nil {
		return ftir.Options{}, fmt.Errorf("ftir.backgrounds: %w", err)
	}
	stated, err := formats.ParseOptions(s.Unit, s.Quantity)
	if err != nil {
		return ftir.Options{}, err
	}
	return ftir.Options{
		Dir:         in.Address,
		Ledger:      h.ledger,
		Existing:    s.Existing,
		Timing:      folder.Timing{Settle: s.Settle.Duration, FaultTimeout: s.FaultTimeout.Duration},
		Name:        name,
		Files:       files,
		Backgrounds: backgrounds,
		Stated:      stated,
		Admit:       func(setup spectrum.Setup) error { return s.admit(h, setup) },
	}, nil
}

func parsePatterns(texts []string) ([]ftir.Pattern, error) {
	var patterns []ftir.Pattern
	for _, text := range texts {
		pattern, err := ftir.ParsePattern(text)
		if err != nil {
			return nil, err
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}

// admit checks what each file records of its instrument, since a folder has no identity of its own.
func (s ftirSettings) admit(h *Hookup, setup spectrum.Setup) error {
	if s.Serial != "" && setup.Serial != "" && !spectrum.SameName(setup.Serial, s.Serial) {
		return fmt.Errorf("it is from the instrument with serial number %q, and ftir.serial is %q", setup.Serial, s.Serial)
	}
	return h.admitFile(setup)
}
