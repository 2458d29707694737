package table

import (
	"regexp"
	"slices"
	"strings"

	"spectrad/internal/formats/decode"
)

// series is a run of headings that differ only in a position, such as band740, band741 and so on.
type series struct {
	prefix, suffix string
	columns        []int
	numbers        []string
	// namesAxis is set if the words rule out that these are numbered samples.
	namesAxis bool
	// unused are the columns of the dark, reference and raw series beside this one.
	unused []int
}

var (
	numbered    = regexp.MustCompile(`^(\D.{0,40}?)(\d+(?:[.,]\d+)?)(\D*|.?cm.?-?1.?)$`)
	channelWord = regexp.MustCompile(`^(band|spc|spec|spectra|spectrum|nir|mir)$`)
)

// findSeries returns the series that are the channels of a header, or nil if it has plain channels or no such series.
func findSeries(header row) *series {
	if len(channelsIn(header)) > 0 {
		return nil
	}
	var samples, raw []*series
	var unused []int
	for _, s := range allSeries(header) {
		switch role, _ := decode.RoleOf(s.prefix); role {
		case decode.Aside, decode.Dark, decode.Reference:
			unused = append(unused, s.columns...)
		case decode.Raw:
			raw = append(raw, s)
		default:
			samples = append(samples, s)
		}
	}
	if samples == nil {
		samples = raw
		raw = nil
	}
	// Several statistics of each band are features.
	if len(samples) != 1 {
		return nil
	}
	for _, s := range raw {
		unused = append(unused, s.columns...)
	}
	slices.Sort(unused)
	samples[0].unused = unused
	return samples[0]
}

func allSeries(header row) []*series {
	var all []*series
	byWords := map[[2]string]*series{}
	for column := range header.len() {
		parts := numbered.FindStringSubmatch(header.cell(column))
		if parts == nil {
			continue
		}
		words := [2]string{parts[1], parts[3]}
		s := byWords[words]
		if s == nil {
			s = &series{prefix: parts[1], suffix: parts[3]}
			s.namesAxis = namesAxis(s.prefix) || namesAxis(s.suffix) || channelWord.MatchString(decode.Key(s.prefix))
			byWords[words] = s
			all = append(all, s)
		}
		s.columns = append(s.columns, column)
		s.numbers = append(s.numbers, parts[2])
	}
	return slices.DeleteFunc(all, func(s *series) bool { return !s.hasPositions() })
}

// hasPositions tells wavelengths from the numbers of features, as in PC1, and from a few years, as in yield2024.
func (s *series) hasPositions() bool {
	if len(s.columns) < 2 || (len(s.columns) < longRun && !s.namesAxis && len(decode.Key(s.prefix)) > 1) {
		return false
	}
	first, _ := point.parse(strings.Replace(s.numbers[0], ",", ".", 1))
	last, _ := point.parse(strings.Replace(s.numbers[len(s.numbers)-1], ",", ".", 1))
	_, hasUnit := decode.ParseUnit(s.prefix)
	if !hasUnit {
		_, hasUnit = decode.ParseUnit(s.suffix)
	}
	return hasUnit || min(first, last) >= lowestPosition
}

// plain rewrites a table so that bare positions head its channels, and the unused columns are empty.
func (s *series) plain(header row, body []row) (row, []row) {
	cells := slices.Collect(header.all)
	for i, column := range s.columns {
		cells[column] = s.numbers[i]
	}
	// SCiO's export has a row of types below its header.
	if len(body) > 1 && body[0].cell(s.columns[0]) == "float" {
		body = body[1:]
	}
	if s.unused == nil {
		return newRow(header.line, cells), body
	}
	cleared := func(line int, cells []string) row {
		for _, column := range s.unused {
			if column < len(cells) {
				cells[column] = ""
			}
		}
		return newRow(line, cells)
	}
	rows := make([]row, len(body))
	for i, r := range body {
		rows[i] = cleared(r.line, slices.Collect(r.all))
	}
	return cleared(header.line, cells), rows
}
