package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"spectrad/internal/train/analysis"
	"spectrad/internal/train/dataset"
	"spectrad/internal/train/report"
	"spectrad/pipeline"
)

type inspectCommand struct {
	File   string      `arg:"" help:"A model; or a table or a folder of spectra, which needs no labels, to explore by PCA."`
	Forms  reportFlags `embed:""`
	Tables exportFlag  `embed:""`
	PCA    pcaFlags    `embed:"" group:"For a table:"`
}

type pcaFlags struct {
	Recipe     string    `placeholder:"NAME|FILE" help:"Apply this recipe's pretreatment first. It needs no learner."`
	Components int       `placeholder:"N" help:"How many to keep (default: enough for 95% of the variance, from 2 to 20)."`
	By         string    `placeholder:"COLUMN" help:"Colour the rows by this column."`
	Terms      termFlags `embed:""`
}

func (c *inspectCommand) Run(ctx context.Context, std streams) error {
	if err := c.Forms.check(c.File, c.PCA.Recipe); err != nil {
		return err
	}
	if holdsSpectra(c.File) {
		return c.explore(ctx, std)
	}
	model, err := loadModel(c.File)
	if err != nil {
		return err
	}
	if c.PCA != (pcaFlags{}) {
		return usageError{fmt.Errorf("--recipe, --components, --by, --unit and --quantity are for a table, and %s is a model", c.File)}
	}
	noMore := func(int, *analysis.Model) ([]analysis.Table, error) { return nil, nil }
	if err := c.Tables.writeModel(std.log, model, noMore, c.File); err != nil {
		return err
	}
	if c.Tables.Export != "" {
		fmt.Fprintln(std.log, "Scores, preprocessed spectra and held-out predictions need samples: see --export of `train` and `predict`.")
	}
	return c.Forms.showAll(std, report.OfOutputs(model), wholeSummary)
}

// holdsSpectra takes a folder or a file for spectra, unless it is a model by its name or its content.
func holdsSpectra(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return err == nil
	}
	if !info.Mode().IsRegular() || extensionOf(path) == ".model" {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return !pipeline.IsModel(file)
}

func (c *inspectCommand) explore(ctx context.Context, std streams) error {
	if c.PCA.Components < 0 {
		return usageError{errors.New("--components must be 1 or more")}
	}
	if err := c.Tables.check(nil, c.File); err != nil {
		return err
	}
	table, err := loader{terms: c.PCA.Terms, log: std.log}.load(ctx, c.File)
	if err != nil {
		return err
	}
	pca, err := analysis.Explore(ctx, table, analysis.PCAOptions{Recipe: c.PCA.Recipe, Components: c.PCA.Components, By: c.PCA.By})
	if errors.As(err, new(dataset.UsageError)) {
		return usageError{err}
	}
	if err != nil {
		return err
	}
	if c.Tables.Export != "" {
		if err := c.Tables.write(std.log, "", pca.Tables()); err != nil {
			return err
		}
	}
	return c.Forms.showPCA(std, report.OfPCA(pca))
}
