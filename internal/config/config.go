// Package config reads a station's configuration.
//
// The struct tags are the one description of each key. The defaults, the range
// checks, the reference in docs/configuration.md and the file that
// `spectrad init` writes all come from them:
//
//	doc       what the key means
//	default   its value when it is left out, as TOML
//	example   a value to show where there is no default
//	required  "true" if it cannot be left out
//	range     "low,high" for a number, a duration or a size
//	oneof     the permitted texts
//	driver    the drivers that a key is for
//
// The drivers' names, sections and own defaults come from package drivertable.
package config

import (
	"errors"
	"fmt"
	"strings"
)

// Config is a whole configuration, with defaults filled in and paths made absolute.
type Config struct {
	Station     Station      `toml:"station"`
	MQTT        *MQTT        `toml:"mqtt" doc:"Without this section results are only stored."`
	Console     *Console     `toml:"console" doc:"Without this section there is no operator's page."`
	Alarms      Alarms       `toml:"alarms" doc:"When the station says that it is unwell."`
	Metrics     *Metrics     `toml:"metrics" doc:"Without this section there is no endpoint for Prometheus."`
	OPCUA       *OPCUA       `toml:"opcua" doc:"Without this section there is no OPC UA server."`
	Instruments []Instrument `toml:"instrument" doc:"One section for each instrument, at most 64."`
}

// Station names the station and says where it keeps its data.
type Station struct {
	ID            string `toml:"id" required:"true" example:"'station-1'" doc:"Names the station in results and topics: up to 64 of A-Z a-z 0-9 _ -."`
	DataDir       Path   `toml:"data_dir" default:"'data'" doc:"Holds the results, the session files and the control socket."`
	DiskBudget    Size   `toml:"disk_budget" default:"'4 GB'" range:"16MB,1PB" doc:"The most that the store, the session files and the embedded broker may take together."`
	DiskReserve   Size   `toml:"disk_reserve" default:"'200 MB'" range:"1MB,1PB" doc:"Free space that is left on the disk, whatever the budget."`
	RetentionDays int    `toml:"retention_days" default:"0" range:"0,36500" doc:"Results older than this may be deleted for room although no broker has them. 0 is never."`
}

const maxInstruments = 64

func checkName(key, name string) error {
	if !IsName(name) {
		return fmt.Errorf("%s %q must be 1 to 64 letters, digits, _ or -", key, name)
	}
	return nil
}

// resolve checks what the tags cannot, and completes each section. Relative paths start at dir.
func (c *Config) resolve(dir string) error {
	if err := checkName("station.id", c.Station.ID); err != nil {
		return err
	}
	if c.MQTT != nil {
		if err := c.MQTT.resolve(); err != nil {
			return err
		}
	}
	if c.Console != nil {
		if err := c.Console.validate(); err != nil {
			return err
		}
	}
	if c.Metrics != nil {
		if err := c.Metrics.validate(); err != nil {
			return err
		}
	}
	if c.OPCUA != nil {
		if err := c.OPCUA.validate(); err != nil {
			return err
		}
	}
	if len(c.Instruments) == 0 {
		return errors.New("there is no [[instrument]] section: add one for each instrument")
	}
	if len(c.Instruments) > maxInstruments {
		return fmt.Errorf("there are %d instruments, and the limit is %d", len(c.Instruments), maxInstruments)
	}
	for i := range c.Instruments {
		instrument := &c.Instruments[i]
		if err := instrument.resolve(dir); err != nil {
			return fmt.Errorf("instrument %q: %w", instrument.Name, err)
		}
		if err := checkDistinct(*instrument, c.Instruments[:i]); err != nil {
			return fmt.Errorf("instrument %q: %w", instrument.Name, err)
		}
	}
	return nil
}

func checkDistinct(instrument Instrument, earlier []Instrument) error {
	for _, other := range earlier {
		if strings.EqualFold(other.Name, instrument.Name) {
			return errors.New("another instrument has that name: give each its own")
		}
		if instrument.PLC != nil && other.PLC != nil && instrument.PLC.Listen == other.PLC.Listen {
			return fmt.Errorf("its plc.listen is also that of %q: give each its own port", other.Name)
		}
		if instrument.Address != "" && other.Address == instrument.Address {
			return fmt.Errorf("its address is also that of %q: give each its own", other.Name)
		}
	}
	return nil
}
