package consignment

import (
	"slices"
	"strconv"
	"strings"

	"spectrad/internal/record"
	"spectrad/pipeline"
)

// queryName refuses a declaration that no model knows and that looks like a typing error, unless it is confirmed as written.
// Every piece would be undecided under it. It is never corrected unasked: near names may be different species.
func queryName(a Amendment, models pipeline.Panel) error {
	var meant []string
	for _, model := range models {
		if model.Names().Claim(a.Declared).Classes != nil {
			return nil
		}
		meant = append(meant, model.Names().SlipsFor(a.Declared)...)
	}
	if meant == nil || a.AsWritten {
		return nil
	}
	meant = slices.Compact(slices.Sorted(slices.Values(meant)))
	quoted := make([]string, len(meant))
	for i, name := range meant {
		quoted[i] = strconv.Quote(name)
	}
	return record.Problemf(record.NameQueried,
		"the model does not know %q: did you mean %s? Give that, or --as-written if the papers mean something else",
		a.Declared, strings.Join(quoted, " or ")).With(record.Figures{"declared": a.Declared, "nearest": meant})
}
