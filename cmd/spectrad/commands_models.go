package main

type modelCommands struct {
	Train   trainCommand   `cmd:"" help:"Make a model from a table or a folder of labelled spectra."`
	Predict predictCommand `cmd:"" help:"Judge the spectra in files with a model."`
	Recipes recipesCommand `cmd:"" help:"List the built-in recipes, or print one to copy and edit."`
}
