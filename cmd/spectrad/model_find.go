package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"spectrad/internal/config"
	"spectrad/internal/modelstore"
	"spectrad/internal/record"
	"spectrad/pipeline"
)

// isStoredModel reports whether an argument is meant as the id or the name of one of a station's models, and not as a file.
func isStoredModel(argument string) bool {
	_, err := os.Stat(argument)
	return errors.Is(err, fs.ErrNotExist) && filepath.Ext(argument) != ".model" && !strings.ContainsRune(argument, filepath.Separator)
}

// loadModel reads a model's file. Failing that, it looks for the id or the name in the data folders, and then in that of the
// station which $SPECTRAD_CONFIG or ./spectrad.toml configures.
func loadModel(argument string, dataDirs ...string) (*pipeline.Model, error) {
	if !isStoredModel(argument) {
		return pipeline.LoadFile(argument)
	}
	path := os.Getenv("SPECTRAD_CONFIG")
	if path == "" {
		path = "spectrad.toml"
	}
	if station, err := config.Load(path); err == nil {
		dataDirs = append(dataDirs, string(station.Station.DataDir))
	}
	for _, dir := range dataDirs {
		model, err := modelstore.Store{DataDir: dir}.Find(argument)
		if record.CauseOf(err).Code != record.NotFound {
			return model, err
		}
	}
	return pipeline.LoadFile(argument)
}

// loadModel also looks among the models of the station that the flag names, if it names one.
func (f configFlag) loadModel(argument string, dataDirs ...string) (*pipeline.Model, error) {
	if folder, err := f.archive(); err == nil {
		dataDirs = append(dataDirs, folder.Dir)
	}
	return loadModel(argument, dataDirs...)
}
