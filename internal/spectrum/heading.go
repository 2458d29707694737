package spectrum

import (
	"regexp"
	"strings"
)

var (
	// bracketed matches "protein (%)" and "oil [g/kg]", and trailingPercent "protein %" and "protein_pct".
	bracketed       = regexp.MustCompile(`^(.*[^\s_])[\s_]*[(\[（]\s*([^()\[\]（）]+?)\s*[)\]）]$`)
	trailingPercent = regexp.MustCompile(`(?i)^(.*[^\s_,])([\s_,]*%|[\s_]+(pct|percent))$`)
	// unitLike tells a unit from a remark, as in "moisture (oven)" or "protein (N x 5.7)".
	unitLike = regexp.MustCompile(`(?i)[%％‰°]|^[\pL\d .·]{1,8}/[\pL\d .·^-]{1,8}$|` +
		`^(pp[mb]|[mkµμu]?g|[cmnµμu]?m[23²³]?|[mµμu]?l|m?s|min|h|[kmg]?pa|k?n|[km]?j|kcal|cp|brix|bx)$`)
)

// SplitHeading parts a column's heading into the name of what it holds and its unit, which is empty if it states none.
func SplitHeading(heading string) (name, unit string) {
	heading = strings.TrimSpace(heading)
	if parts := bracketed.FindStringSubmatch(heading); parts != nil && unitLike.MatchString(parts[2]) {
		return parts[1], parts[2]
	}
	if parts := trailingPercent.FindStringSubmatch(heading); parts != nil {
		return parts[1], "%"
	}
	return heading, ""
}

// FindHeading gives the place of the heading that a name stands for, or -1. The name may lack the unit, unless that leaves a choice.
func FindHeading(headings []string, name string) int {
	var unitless []int
	for i, heading := range headings {
		if SameName(heading, name) {
			return i
		}
		if bare, _ := SplitHeading(heading); SameName(bare, name) {
			unitless = append(unitless, i)
		}
	}
	if len(unitless) != 1 {
		return -1
	}
	return unitless[0]
}
