package database

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"spectrad/internal/config"
	"spectrad/internal/e2e/testenv/postgres"
	"spectrad/internal/record"
)

func TestWhatIsPicked(t *testing.T) {
	t.Parallel()
	server := postgres.New(t)
	for name, test := range map[string]func(*testing.T, archive){
		"every_filter": testEveryFilter, "makers": testMakers, "further_spots": testFurtherSpots,
	} {
		t.Run("sqlite/"+name, func(t *testing.T) { test(t, openArchive(t, config.Hub{DataDir: config.Path(t.TempDir())})) })
		t.Run("postgres/"+name, func(t *testing.T) {
			test(t, openArchive(t, config.Hub{Database: server.Create(name, "template1")}))
		})
	}
}

// testEveryFilter fails for a field that is added to a station's filter, until the archive heeds it too.
func testEveryFilter(t *testing.T, a archive) {
	a.ingest(plain(1, 2, 3)...)
	between := time.Date(2027, 1, 12, 8, 15, 2, 0, time.UTC)
	for _, field := range reflect.VisibleFields(reflect.TypeFor[record.Filter]()) {
		var filter Filter
		value := reflect.ValueOf(&filter.Filter).Elem().FieldByIndex(field.Index)
		switch value.Kind() {
		case reflect.String:
			value.SetString("other")
		case reflect.Uint64:
			value.SetUint(2)
		case reflect.Slice:
			value.Set(reflect.Append(value, reflect.ValueOf("other").Convert(field.Type.Elem())))
		default:
			value.Set(reflect.ValueOf(between))
		}
		if got := a.seqs(filter); len(got) == 3 {
			t.Errorf("%s is ignored", field.Name)
		}
	}
}

func testMakers(t *testing.T, a archive) {
	a.ingest(
		resultOf(1, `"model":"ab12","model_name":"Wheat","model_version":"1","operator":"Jürgen Li"`),
		resultOf(2, `"model":"cd34","model_name":"wheat","model_version":"12","operator":"Li"`),
		resultOf(3, `"kind":"lot","models":["ef56","ab12"],"operator":"li"`))
	for _, c := range []struct {
		filter record.Filter
		want   string
	}{
		{record.Filter{Model: "AB"}, "[1 3]"},
		{record.Filter{Model: "WHEAT"}, "[1 2]"},
		{record.Filter{Model: "wheat@1"}, "[1]"},
		{record.Filter{Model: "whea"}, "[]"},
		{record.Filter{Model: "12"}, "[]"},
		{record.Filter{Model: "%"}, "[]"},
		{record.Filter{Model: "li"}, "[]"},
		{record.Filter{Operator: "LI"}, "[2 3]"},
		{record.Filter{Operator: "JÜRGEN LI"}, "[1]"},
		{record.Filter{Operator: "li", Model: "ab12"}, "[3]"},
		{record.Filter{Words: []string{"wheat"}}, "[]"},
	} {
		if got := fmt.Sprint(a.seqs(Filter{Filter: c.filter})); got != c.want {
			t.Errorf("%+v gives %s, want %s", c.filter, got, c.want)
		}
	}
}

func testFurtherSpots(_ *testing.T, a archive) {
	a.ingest(resultOf(3, `"status":"ok","replaces":2`), resultOf(1, `"status":"ambiguous"`))
	a.summarise()
	a.ingest(resultOf(2, `"status":"ambiguous","replaces":1`), resultOf(4, `"status":"ok"`),
		resultOf(5, `"kind":"lot","lot":"L"`), resultOf(6, `"kind":"lot","lot":"L","replaces":5`),
		// This revises a summary of an earlier store.
		resultOf(7, `"kind":"lot","lot":"K","replaces":4`))
	a.want(`SELECT seq, replaces FROM current_results ORDER BY seq`, "3|2", "4|", "6|5", "7|4")
	a.summarise()
	a.wantSum(Series{Measure: NotOK}, Sum{Count: 2, Total: 1, Squares: 1})
}
