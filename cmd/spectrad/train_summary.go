package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"spectrad/pipeline"
)

func summariseModel(out io.Writer, m *pipeline.Model, asJSON bool) error {
	v := m.Validation
	if asJSON {
		v.HeldOut = nil
		return printJSON(out, map[string]any{"model": m.ID(), "features": m.Features, "training": m.Training, "validation": v})
	}
	lines := []string{
		fmt.Sprintf("model %s: %s by recipe %s, from %d rows of %d specimens", m.ID()[:12], m.Target, m.Training.Recipe, m.Training.Rows, m.Training.Specimens),
		fmt.Sprintf("used: %s; features %q; specimens %q", m.Axis, m.Features, m.Training.Group),
		fmt.Sprintf("ignored: %q", m.Training.Ignored),
		fmt.Sprintf("held out: %.1f%% ok, %.1f%% ambiguous, %.1f%% unknown", 100*v.OK, 100*v.Ambiguous, 100*v.Unknown),
	}
	if c := v.Classes; c != nil {
		lines = append(lines, fmt.Sprintf("first candidate right %.1f%%, named wrong %.1f%%", 100*c.Accuracy, 100*c.NamedWrong))
	} else {
		lines = append(lines, fmt.Sprintf("RMSECV %.4g, R² %.3f, intervals cover %.1f%%", v.Value.RMSE, v.Value.R2, 100*v.Value.Coverage))
	}
	lines = slices.Concat(lines, m.Training.Choices, m.Training.Notes, v.Caveats)
	for i, line := range lines {
		lines[i] = printable(line)
	}
	_, err := fmt.Fprintln(out, strings.Join(lines, "\n"))
	return err
}
