package station

import (
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"spectrad/internal/api"
	"spectrad/internal/api/describe"
	"spectrad/internal/config"
	"spectrad/internal/connect/mqtt"
	"spectrad/internal/connect/receipt"
	"spectrad/internal/connect/rollout"
	"spectrad/internal/e2e/testenv"
	"spectrad/internal/record"
)

type schema = describe.Schema

// describer makes the schemas of the MQTT messages.
type describer struct {
	describe.Describer
	t *testing.T
}

// message describes a value's type. narrowed replaces the schemas of some of its fields.
func (d describer) message(title string, value any, narrowed schema) schema {
	described := d.Of(reflect.TypeOf(value))
	properties := described["properties"].(schema)
	if properties["schema"] != nil {
		properties["schema"] = schema{"const": record.Schema}
	}
	for name, narrow := range narrowed {
		if properties[name] == nil {
			d.t.Fatalf("%T has no field %s", value, name)
		}
		properties[name] = narrow
	}
	described["title"] = title
	return described
}

func with(s, more schema) schema {
	maps.Copy(s, more)
	return s
}

func oneOf(values ...any) schema { return schema{"enum": values} }

func when(field string, is any) schema {
	return schema{"properties": schema{field: schema{"const": is}}}
}

func (d describer) result() schema {
	seq := schema{"type": "integer", "minimum": 1}
	narrowed := schema{"kind": false, "seq": seq}
	measurement := with(d.message("A measurement", record.Result{}, narrowed), schema{
		"if":   when("status", record.OK),
		"then": schema{"properties": schema{"reason": false, "code": false}},
		"else": schema{"properties": schema{"label": false, "value": false}, "required": []string{"reason"}},
	})
	lot := d.message("A lot's summary", record.Lot{}, schema{
		"kind": schema{"const": record.LotKind}, "seq": seq, "open": false,
	})
	return schema{"title": "A result", "oneOf": []schema{measurement, lot}}
}

func (d describer) status() schema {
	brief := d.message("The brief status, which is also the will", mqtt.BriefStatus{}, nil)
	return schema{"title": "A station's status", "oneOf": []schema{
		d.message("The full status", api.Status{}, nil),
		with(brief, schema{"not": schema{"required": []string{"store"}}}),
	}}
}

func (d describer) command() schema {
	seq := schema{"type": "integer", "minimum": 1}
	var kinds []schema
	var names []string
	for _, kind := range []struct {
		name     string
		request  any
		narrowed schema
		required []string
	}{
		{"lot", remoteLot{}, schema{"action": oneOf(api.OpenLot, api.CloseLot, "show")}, []string{"action"}},
		{"reference", remoteReference{}, schema{"target": oneOf("dark", "white")}, []string{"target"}},
		{"resend", remoteResend{}, schema{"from": seq, "to": seq}, []string{"from"}},
		{"scan", remoteScan{}, schema{}, nil},
		{"status", mqtt.CommandHead{}, schema{}, nil},
	} {
		head := schema{"command": schema{"const": kind.name}, "id": schema{"type": "string", "pattern": `^[A-Za-z0-9_.:-]{1,64}$`}}
		kinds = append(kinds, with(d.message(kind.name, kind.request, with(kind.narrowed, head)), schema{
			"additionalProperties": false, "required": append([]string{"id", "expires", "command"}, kind.required...),
		}))
		names = append(names, kind.name)
	}
	all := &Station{config: &config.Config{MQTT: &config.MQTT{Commands: names}}}
	if handled := slices.Sorted(maps.Keys(all.newDesk().Handlers)); !slices.Equal(handled, names) {
		d.t.Errorf("the station takes %v, and the schema has %v", handled, names)
	}
	return schema{"title": "A remote command", "oneOf": kinds}
}

func (d describer) reply() schema {
	about := schema{
		"type":        "object",
		"description": "For scan {\"result\": a result}, for lot its summary, for resend its range, and for status a status",
	}
	return with(d.message("The reply to a remote command", mqtt.Reply{}, schema{"reply": about}), schema{
		"if": when("ok", true), "then": schema{"required": []string{"reply"}}, "else": schema{"required": []string{"error"}},
	})
}

func TestTheSchemasAreThoseOfTheCode(t *testing.T) {
	d := describer{Describer: describe.Describer{Root: testenv.Root(t)}, t: t}
	for name, described := range map[string]schema{
		"result": d.result(), "status": d.status(), "command": d.command(), "reply": d.reply(),
		"query":   d.message("A station's query for a receipt", receipt.Query{}, nil),
		"receipt": d.message("A hub's receipt, or its invitation to a query", receipt.Receipt{}, nil),
		"order":   d.message("A hub's signed order, with a piece of its model", rollout.Dispatch{}, nil),
		"report":  d.message("A station's report on its orders and models", rollout.Report{}, nil),
		"alarm":   d.message("An alarm that is raised or cleared", api.AlarmEvent{}, schema{"state": oneOf("raised", "cleared")}),
	} {
		described["$schema"] = "https://json-schema.org/draft/2020-12/schema"
		describe.KeepCurrent(t, filepath.Join(d.Root, "docs", "schemas", name+".json"), describe.Indented(t, described))
	}
}
