package main

import (
	"fmt"

	"spectrad/internal/formats/table"
)

// tableFormat is the one that a path's extension chooses.
func tableFormat(path string) table.Format { return table.ByExtension[outputExtension(path, ".csv")] }

// checkTable finds out early what would keep a table from being written. others are the command's other files.
func checkTable(flag, path string, others ...string) error {
	if _, isTable := table.ByExtension[outputExtension(path, ".csv")]; !isTable {
		return usageError{fmt.Errorf("%s: a table's file must end in %s", flag, table.Extensions)}
	}
	return outputByExtension(flag, path, ".csv").Check(others...)
}
