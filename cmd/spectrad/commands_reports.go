package main

type reportCommands struct {
	Inspect  inspectCommand  `cmd:"" help:"Show what a model is, and its figures from training."`
	Evaluate evaluateCommand `cmd:"" help:"Test a model on a table or a folder of labelled spectra."`
	Transfer transferCommand `cmd:"" help:"Adapt a model to a second instrument, from samples measured on both."`
}
