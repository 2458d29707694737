package main

type fileCommands struct {
	Convert convertCommand `cmd:"" help:"Print a file's spectra as JSON, or write them as CSV, .xlsx or JCAMP-DX."`
}
