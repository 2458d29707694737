package main

import (
	"fmt"
	"io"

	"spectrad/internal/api/archive"
	"spectrad/internal/datadir/outfile"
	"spectrad/store"
)

// dataDirFlag is for the commands that make reports, certificates and evidence.
type dataDirFlag struct {
	DataDir string `placeholder:"DIR" help:"A backup or another data folder, in place of the configured one. It is not changed."`
}

func (f dataDirFlag) papers(station configFlag) (archive.Papers, error) {
	papers := archive.Papers{Archive: archive.Archive{Dir: f.DataDir}, Build: version}
	if f.DataDir != "" && !store.IsIn(f.DataDir) {
		return papers, usageError{fmt.Errorf("--data-dir %s has no %s: name a backup, or a station's data folder", f.DataDir, store.FileName)}
	}
	if f.DataDir != "" {
		return papers, nil
	}
	configuration, err := station.load()
	if err != nil {
		return papers, err
	}
	papers.Dir = string(configuration.Station.DataDir)
	papers.Station = configuration.Station.ID
	for _, in := range configuration.Instruments {
		papers.Instruments = append(papers.Instruments, in.Name)
	}
	return papers, nil
}

// savePaper writes a file whole or not at all.
func (f dataDirFlag) savePaper(station configFlag, file outfile.File, write func(archive.Papers, io.Writer) error) error {
	papers, err := f.papers(station)
	if err != nil {
		return err
	}
	if err := file.Write(func(w io.Writer) error { return write(papers, w) }); err != nil {
		return fmt.Errorf("%s was not written: %w", file.Path, err)
	}
	return nil
}
