package main

import "github.com/alecthomas/kong"

// commands is the whole command line, in the order of `spectrad --help`.
type commands struct {
	Version kong.VersionFlag `help:"Print the version and exit."`

	Station    stationCommands    `embed:"" group:"Running a station:"`
	Work       workCommands       `embed:"" group:"Daily work, also in the console:"`
	Recordings recordingCommands  `embed:"" group:"Looking back:"`
	Upkeep     upkeepCommands     `embed:"" group:"Looking after the data:"`
	Fleet      hubCommands        `embed:"" group:"Many stations:"`
	Models     modelCommands      `embed:"" group:"Models:"`
	Files      fileCommands       `embed:"" group:"Files:"`
	Simulators simulationCommands `embed:"" group:"Simulators:"`
}

func newCommands() *commands {
	return &commands{Simulators: simulationCommands{Simulate: newSimulateCommand()}}
}

type stationCommands struct {
	Demo      demoCommand      `cmd:"" help:"Run a simulated station on synthetic spectra."`
	Init      initCommand      `cmd:"" help:"Write a commented configuration."`
	Check     checkCommand     `cmd:"" help:"Try out the instruments, the models and the broker. Put the white tile in place first."`
	Run       runCommand       `cmd:"" help:"Run the station."`
	Status    statusCommand    `cmd:"" help:"Show how the running station stands."`
	Reference referenceCommand `cmd:"" help:"Take the dark or white reference that is in place now."`
	Scan      scanCommand      `cmd:"" help:"Measure a sample."`
	Product   productCommand   `cmd:"" help:"List the products, or choose one."`
	Control   controlCommand   `cmd:"" help:"Register and measure a control sample."`
	Model     modelCommand     `cmd:"" help:"Change the running station's model."`
	Results   resultsCommand   `cmd:"" help:"Print the stored results in order: all, or those that words and flags pick."`
}

type workCommands struct {
	Consignment consignmentCommand `cmd:"" help:"Keep the pieces of an inspection together. Measure them with scan --consignment."`
	Lot         lotCommand         `cmd:"" help:"Sum up the kernels or samples of a lot, and judge it against its limits."`
	Laboratory  laboratoryCommand  `cmd:"" help:"Keep the model's values true to a laboratory's."`
	Teach       teachCommand       `cmd:"" help:"Train on the samples that were labelled at the station."`
	TeachWorker teachWorkerCommand `cmd:"" hidden:""`
	User        userCommand        `cmd:"" help:"Say who may sign in to a console that speaks TLS."`
	Line        lineCommand        `cmd:"" help:"Show an instrument's latest result and its throughput."`
}

type recordingCommands struct {
	Replay  replayCommand  `cmd:"" help:"Recompute a recording's results, or try another model on it."`
	Explain explainCommand `cmd:"" help:"Follow one answer from raw counts to the limit that decided it."`
	Export  exportCommand  `cmd:"" help:"Write results, spectra, a training table or a replayable excerpt."`
	Label   labelCommand   `cmd:"" help:"Attach laboratory values to stored samples."`
	Key     keyCommand     `cmd:"" help:"Print the public key that the station's evidence is checked against."`
}

type upkeepCommands struct {
	Resend     resendCommand     `cmd:"" help:"Publish results again."`
	Backup     backupCommand     `cmd:"" help:"Copy the data folder, also while the station runs."`
	Verify     verifyCommand     `cmd:"" help:"Check a data folder for damage, or an evidence file's signature and answers."`
	CheckStore checkStoreCommand `cmd:"" hidden:""`
}

type modelCommands struct {
	Train    trainCommand    `cmd:"" help:"Make a model from a table or a folder of labelled spectra."`
	Library  libraryCommand  `cmd:"" help:"Check a reference library, or move one into or out of a station."`
	Predict  predictCommand  `cmd:"" help:"Judge the spectra in files with a model."`
	Recipes  recipesCommand  `cmd:"" help:"List the built-in recipes, or print one to copy and edit."`
	Inspect  inspectCommand  `cmd:"" help:"Show what a model is and its figures from training, or explore a table by PCA."`
	Evaluate evaluateCommand `cmd:"" help:"Test a model on a table or a folder of labelled spectra."`
	Transfer transferCommand `cmd:"" help:"Adapt a model to a second instrument, from samples measured on both."`
	Adjust   adjustCommand   `cmd:"" help:"Correct a model on this instrument, from samples that a laboratory has analysed."`
}

type fileCommands struct {
	Kernels kernelsCommand `cmd:"" help:"Find, measure and name the kernels in an image."`
	Convert convertCommand `cmd:"" help:"Print a file's spectra as JSON, or write them as CSV, .xlsx, Parquet or JCAMP-DX."`
}
