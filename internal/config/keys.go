package config

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"spectrad/internal/drivertable"
)

// key is a key or a section, as a field's tags describe it.
type key struct {
	reflect.StructField
	name, path string
}

// driverKey chooses the driver, and so the keys that may follow it.
const driverKey = "instrument.driver"

// keysOf lists the keys and sections directly within a section, with those of the structs that it embeds.
func keysOf(section reflect.Type, path string) []key {
	var keys []key
	for _, field := range reflect.VisibleFields(section) {
		name := field.Tag.Get("toml")
		if name == "" || name == "-" {
			continue
		}
		k := key{StructField: field, name: name, path: strings.TrimPrefix(path+"."+name, ".")}
		switch {
		case k.path == driverKey:
			k = k.withTag("oneof", strings.Join(drivertable.Names(), " "))
		case section.Field(field.Index[0]).Type == reflect.TypeFor[drivertable.Table]():
			k = k.withTag("driver", name)
		}
		keys = append(keys, k)
	}
	return keys
}

// withTag overrides a tag, since the first of a name counts.
func (k key) withTag(name, value string) key {
	k.Tag = reflect.StructTag(fmt.Sprintf("%s:%q %s", name, value, k.Tag))
	return k
}

// allKeys lists a station's.
func allKeys() []key { return keysIn[Config]() }

// keysIn lists each section's keys after the section, and before its subsections.
func keysIn[File any]() []key { return appendKeys(nil, reflect.TypeFor[File](), "") }

func appendKeys(all []key, section reflect.Type, path string) []key {
	keys := keysOf(section, path)
	for _, k := range keys {
		if k.section() == nil {
			all = append(all, k)
		}
	}
	for _, k := range keys {
		if inner := k.section(); inner != nil {
			all = append(all, k)
			all = appendKeys(all, inner, k.path)
		}
	}
	return all
}

// section returns the struct of a section, or nil for a plain key.
func (k key) section() reflect.Type {
	t := k.Type
	if k.optional() {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		return nil
	}
	return t
}

func (k key) required() bool { return k.Tag.Get("required") == "true" }

// optional reports whether the field can be without a value, as an absent section is.
func (k key) optional() bool {
	return k.Type.Kind() == reflect.Pointer || k.Type.Kind() == reflect.Slice
}

func (k key) serves(driver string) bool {
	drivers := strings.Fields(k.Tag.Get("driver"))
	return len(drivers) == 0 || slices.Contains(drivers, driver)
}

// forDriver gives the key a driver's own default, if it has one.
func (k key) forDriver(driver string) key {
	own, ok := drivertable.Instrument{Driver: driver}.Row().Defaults[k.path]
	if !ok {
		return k
	}
	return k.withTag("default", own)
}

// literal gives a tag's TOML value with the double quotes that people expect, unless a backslash would then be an escape.
func (k key) literal(tag string) string {
	value := k.Tag.Get(tag)
	if strings.Contains(value, `\`) {
		return value
	}
	return strings.ReplaceAll(value, "'", `"`)
}

// sample is how the key or section is written, with its default or an example.
func (k key) sample() string {
	switch {
	case k.section() != nil && k.Type.Kind() == reflect.Slice:
		return "[[" + k.path + "]]"
	case k.section() != nil:
		return "[" + k.path + "]"
	case k.literal("default") != "":
		return k.name + " = " + k.literal("default")
	}
	return k.name + " = " + k.literal("example")
}

func (k key) choices() []string { return strings.Fields(k.Tag.Get("oneof")) }

// limits words the permitted values, if they are limited.
func (k key) limits() string {
	if choices := k.choices(); len(choices) > 0 {
		return "one of " + strings.Join(choices, ", ")
	}
	if low, high, ok := strings.Cut(k.Tag.Get("range"), ","); ok {
		return "from " + low + " to " + high
	}
	return ""
}
