package lot

import (
	"fmt"
	"strconv"
	"strings"

	"spectrad/internal/formats"
)

// ParseName reports false unless seq and kernel are whole numbers, and there is a name.
func ParseName(seq, kernel, name string) (KernelName, bool) {
	result, err := strconv.ParseUint(whole(seq), 10, 64)
	if err != nil {
		return KernelName{}, false
	}
	id, err := strconv.Atoi(whole(kernel))
	if err != nil {
		return KernelName{}, false
	}
	name = strings.TrimSpace(name)
	return KernelName{Seq: result, Kernel: id, Name: name}, name != ""
}

// whole drops the decimal that pandas gives a whole number.
func whole(number string) string { return strings.TrimSuffix(strings.TrimSpace(number), ".0") }

// ReadNames reads a table with the columns seq, kernel and name. A row without a name is passed over.
func ReadNames(path string) (names []KernelName, err error) {
	sheet, err := formats.ReadList(path, "seq")
	if err != nil {
		return nil, err
	}
	seqs, hasSeqs := sheet.Column("seq")
	kernels, hasKernels := sheet.Column("kernel")
	given, hasNames := sheet.Column("name")
	if !hasSeqs || !hasKernels || !hasNames {
		return nil, fmt.Errorf("%s needs the columns seq, kernel and name, as `lot review --output` writes them", path)
	}
	for i, row := range sheet.Rows {
		if strings.TrimSpace(given.Text[i]) == "" {
			continue
		}
		named, ok := ParseName(seqs.Text[i], kernels.Text[i], given.Text[i])
		if !ok {
			return nil, fmt.Errorf("%s: seq and kernel must be whole numbers, and are %q and %q", row.Origin, seqs.Text[i], kernels.Text[i])
		}
		names = append(names, named)
	}
	if names == nil {
		return nil, fmt.Errorf("%s has nothing in its column name", path)
	}
	return names, nil
}
