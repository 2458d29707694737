package main

import "errors"

// simulateOceanCommand explains why this simulator has no address to print.
type simulateOceanCommand struct {
	Ignored []string `arg:"" optional:"" passthrough:"all" hidden:""`
}

func (*simulateOceanCommand) Run() error {
	return usageError{errors.New("a simulated USB device cannot be reached from another process: " +
		"give the station's instrument an [instrument.simulate] section, with operator = true to work it by hand")}
}
