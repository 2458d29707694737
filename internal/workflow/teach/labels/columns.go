package labels

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/store"
)

// SpeciesColumn names the value that the console collects as the class.
const SpeciesColumn = "species"

// recalledSamples are enough of the latest to show which names a station uses.
const recalledSamples = 200

// columnName is the form in which a value's name is kept.
func columnName(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }

// usualColumns lists the names that the latest samples have values under.
func usualColumns(results *store.Store) ([]string, error) {
	latest, err := Latest(results, recalledSamples)
	if err != nil {
		return nil, err
	}
	names := map[string]bool{SpeciesColumn: true, SpecimenColumn: true}
	for _, sample := range latest {
		for name := range sample.Values {
			names[name] = true
		}
	}
	return slices.Sorted(maps.Keys(names)), nil
}

// columnFor gives the column of the model's value that a name stands for, or nothing.
func (e Estimates) columnFor(name string) string {
	columns := slices.Sorted(maps.Keys(e))
	if i := slices.IndexFunc(columns, func(column string) bool { return spectrum.SameName(column, name) }); i >= 0 {
		return columns[i]
	}
	_, unit := dataset.SplitValueName(name)
	columns = slices.DeleteFunc(columns, func(column string) bool {
		otherUnit := unit != "" && e[column].Unit != "" && !spectrum.SameName(unit, e[column].Unit)
		return otherUnit || !dataset.SameValue(column, name)
	})
	if len(columns) != 1 {
		return ""
	}
	return columns[0]
}

// understand gives a value as it is to be kept. One of the model's goes under the model's name for it, and must be a number.
func (e Estimates) understand(name, text string) (keptName, keptText string, err error) {
	column := e.columnFor(name)
	text = strings.TrimSpace(text)
	switch {
	case column == "":
		return name, text, nil
	case text == "":
		return column, "", nil
	}
	number, ok := e.number(column, text)
	if !ok {
		return "", "", record.Problemf(record.ValueInDoubt, "%s is %.40q, which is not surely a number in the model's unit", column, text).
			With(record.Figures{"column": column, "text": text[:min(len(text), maxText)]})
	}
	return column, formatNumber(number), nil
}

func (e Estimates) number(column, text string) (float64, bool) {
	unit := e[column].Unit
	if unit == "" {
		_, unit = dataset.SplitValueName(column)
	}
	return dataset.ParseValue(text, unit)
}

func formatNumber(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

// References has the laboratory's number for each of the model's values that has one, by the model's column.
func (l Labelled) References() map[string]float64 {
	references := map[string]float64{}
	for _, name := range slices.Sorted(maps.Keys(l.Values)) {
		column := l.Estimates.columnFor(name)
		if number, ok := l.Estimates.number(column, l.Values[name]); ok && column != "" {
			references[column] = number
		}
	}
	return references
}

// understood gives the values of a labelling as they are to be kept. usual are the names in use at the station.
func understood(sample *Labelled, labelling Labelling, usual []string) (map[string]string, error) {
	values := map[string]string{}
	for _, typed := range slices.Sorted(maps.Keys(labelling.Values)) {
		name, text, err := sample.Estimates.understand(typed, labelling.Values[typed])
		if err != nil {
			return nil, err
		}
		name = columnName(name)
		if earlier, taken := values[name]; taken && earlier != text {
			return nil, record.Problemf(record.ValueInDoubt, "%s is given twice, as %.40q and %.40q", name, earlier, text).
				With(record.Figures{"column": name, "text": text[:min(len(text), maxText)]})
		}
		values[name] = text
		if text == "" {
			values[columnName(typed)] = ""
		}
	}
	if labelling.New {
		return values, nil
	}
	known := slices.Clone(usual)
	for column := range sample.Estimates {
		known = append(known, columnName(column))
	}
	return values, checkSpelling(values, slices.Concat(known, slices.Collect(maps.Keys(sample.Values))))
}

// checkSpelling queries a new name that is like a known one, unless that one is given beside it.
func checkSpelling(values map[string]string, known []string) error {
	slices.Sort(known)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if values[name] == "" || slices.Contains(known, name) {
			continue
		}
		i := slices.IndexFunc(known, func(other string) bool { return values[other] == "" && resembles(name, other) })
		if i >= 0 {
			return record.Problemf(record.ColumnInDoubt,
				"%.60q is a new name: is it %q? Correct it, with --rename if it heads a table, or give --new if it is something else", name, known[i]).
				With(record.Figures{"column": name[:min(len(name), maxText)], "nearest": known[i]})
		}
	}
	return nil
}

// resembles reports whether a slip of the hand could have made one name of the other, or they differ only in their units. Four slips
// in five are one letter wrong, missing, added or swapped with the next (Damerau 1964). Short names, such as ADF and NDF, and
// numbered ones differ by that little on purpose.
func resembles(a, b string) bool {
	const (
		shortest = 5
		// A name this long has room for a second slip.
		long = 8
	)
	a, b = letters(a), letters(b)
	length := max(len([]rune(a)), len([]rune(b)))
	if digits(a) != digits(b) || length > maxText {
		return false
	}
	distance := levenshtein.ComputeDistance(a, b)
	isSwap := distance == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
	return distance == 0 || isSwap || (distance == 1 && length >= shortest) || (distance == 2 && length >= long)
}

// letters leaves a name without its unit, case and punctuation.
func letters(name string) string {
	name, _ = dataset.SplitValueName(name)
	return keepRunes(spectrum.Fold(name), func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

func digits(name string) string { return keepRunes(name, unicode.IsDigit) }

func keepRunes(text string, keep func(rune) bool) string {
	return string(slices.DeleteFunc([]rune(text), func(r rune) bool { return !keep(r) }))
}
