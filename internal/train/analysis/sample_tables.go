package analysis

import (
	"iter"
	"slices"

	"spectrad/internal/record"
	"spectrad/pipeline"
)

// Samples are the spectra to follow through a model. Their places, from 1, are the tables' column "row".
type Samples struct {
	Count int
	At    func(i int) record.Measurement
}

// sample is a row as the model's steps take it, with the cells under "row" and "id".
type sample struct {
	key    []any
	values []float64
}

// each passes over bad scans.
func (m *Model) each(samples Samples) iter.Seq[sample] {
	return func(yield func(sample) bool) {
		for i := range samples.Count {
			measured := samples.At(i)
			values := m.output.StepsInput(measured)
			if values != nil && !yield(sample{key: []any{i + 1, measured.Sample}, values: values}) {
				return
			}
		}
	}
}

// block gives some of a sample's rows in a table, without their key.
type block func(values []float64) [][]any

// bySample is a table with the rows of each block for each sample.
func (m *Model) bySample(name string, samples Samples, header []any, blocks []block) Table {
	rows := func(yield func([]any) bool) {
		for s := range m.each(samples) {
			for _, rowsOf := range blocks {
				for _, row := range rowsOf(s.values) {
					if !yield(slices.Concat(s.key, row)) {
						return
					}
				}
			}
		}
	}
	return Table{Name: name, header: slices.Concat([]any{"row", "id"}, header), rows: rows}
}

// SampleTables have the samples' preprocessed spectra, their scores, and what each term adds to their answers.
func (m *Model) SampleTables(samples Samples) ([]Table, error) {
	var tables []Table
	for _, build := range []func() (string, []any, []block, error){m.preprocessed, m.scores, m.contributions} {
		name, header, blocks, err := build()
		if err != nil {
			return nil, err
		}
		if blocks != nil {
			tables = append(tables, m.bySample(name, samples, header, blocks))
		}
	}
	return tables, nil
}

// after returns the block that has one row, made from the values after a pretreatment.
func (m *Model) after(steps pipeline.Chain, cells func(values []float64) []any) (block, error) {
	run, err := runner(steps, m.width())
	return func(values []float64) [][]any {
		pretreated := run(values)
		if pretreated == nil {
			return nil
		}
		return [][]any{cells(pretreated)}
	}, err
}

// preprocessed has a column for each channel that any pretreatment keeps.
func (m *Model) preprocessed() (name string, header []any, blocks []block, err error) {
	kept := map[float64]bool{}
	for _, in := range m.inputs {
		for _, position := range in.positions {
			kept[position] = true
		}
	}
	header = []any{"pretreatment"}
	columnOf := map[float64]int{}
	for _, position := range m.output.Axis.X {
		if kept[position] {
			columnOf[position] = len(header)
			header = append(header, position)
		}
	}
	firstFeature := len(header)
	for _, in := range m.inputs {
		b, err := m.after(in.steps, func(values []float64) []any {
			row := make([]any, firstFeature)
			row[0] = in.name
			for j, position := range in.positions {
				row[columnOf[position]] = values[j]
			}
			return appendNumbers(row, values[len(in.positions):])
		})
		if err != nil {
			return "", nil, nil, err
		}
		blocks = append(blocks, b)
	}
	for _, feature := range m.output.Features {
		header = append(header, feature)
	}
	return preprocessedTable, header, blocks, nil
}

func (m *Model) scores() (name string, header []any, blocks []block, err error) {
	most := 0
	for _, s := range m.spaces {
		most = max(most, s.count())
		b, err := m.after(s.input.steps, func(values []float64) []any {
			p := s.project(values)
			row := appendNumbers([]any{string(s.Method), s.input.name, p.T2, p.Q}, p.Scores)
			return append(row, make([]any, most-s.count())...)
		})
		if err != nil {
			return "", nil, nil, err
		}
		blocks = append(blocks, b)
	}
	return scoresTable, componentHeadings([]any{"method", "pretreatment", "t2", "q"}, most), blocks, nil
}

func (m *Model) contributions() (name string, header []any, blocks []block, err error) {
	for _, t := range m.terms {
		b, err := m.contributionOf(t)
		if err != nil {
			return "", nil, nil, err
		}
		blocks = append(blocks, b)
	}
	return contributionsTable, []any{"response", "scale", "term", "linear", "contribution"}, blocks, nil
}

func (m *Model) contributionOf(t *term) (block, error) {
	run, err := runner(pipeline.Chain{{Name: t.name, Step: &pipeline.Sum{Branches: t.parts}}}, m.width())
	responses := m.responses()
	return func(values []float64) (rows [][]any) {
		for i, contribution := range run(values) {
			rows = append(rows, []any{responses[i], m.scale(t), t.name, indicator(t.input != nil), contribution})
		}
		return rows
	}, err
}
