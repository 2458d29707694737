package main

// consoleCommands do what the operator's page does, and say who may use it.
type consoleCommands struct {
	Consignment consignmentCommand `cmd:"" help:"Keep the pieces of an inspection together. Measure them with scan --consignment."`
	Lot         lotCommand         `cmd:"" help:"Sum up the kernels of a lot, and judge it against its limit."`
	Search      searchCommand      `cmd:"" help:"Find stored results, newest first."`
	Teach       teachCommand       `cmd:"" help:"Train on the samples that were labelled at the station."`
	TeachWorker teachWorkerCommand `cmd:"" hidden:""`
	User        userCommand        `cmd:"" help:"Say who may sign in to a console that speaks TLS."`
	Line        lineCommand        `cmd:"" help:"Show an instrument's latest result and its throughput."`
}
