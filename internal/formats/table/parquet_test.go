package table

import (
	"bytes"
	"fmt"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
)

func TestParquetKeepsOrderTypesAndText(t *testing.T) {
	t.Parallel()
	var file bytes.Buffer
	out := NewWriter(&file, Parquet)
	for _, row := range [][]any{
		{"id", "fold", 400.5, "code", "id", "late"},
		{"=1+1", 1, 0.25, 7.0, "NA"},
		{"黄花梨", 2, math.NaN(), "007", "", 1.5},
	} {
		if err := out.Write(row...); err != nil {
			t.Fatal(err)
		}
	}
	if err := out.Close(); err != nil {
		t.Fatal(err)
	}
	reader := parquet.NewReader(bytes.NewReader(file.Bytes()))
	rows := make([]parquet.Row, 3)
	count, _ := reader.ReadRows(rows)
	if count != 2 {
		t.Fatalf("read %d rows", count)
	}
	var got []string
	for i, field := range reader.Schema().Fields() {
		got = append(got, fmt.Sprintf("%s %s %s %s", field.Name(), field.Type().Kind(), rows[0][i], rows[1][i]))
	}
	want := []string{
		"id BYTE_ARRAY =1+1 黄花梨", "fold INT64 1 2", "400.5 DOUBLE 0.25 <null>", "code BYTE_ARRAY 7 007",
		"id.1 BYTE_ARRAY NA <null>", "late DOUBLE <null> 1.5",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
