package config

import (
	"encoding"
	"reflect"
	"slices"
	"strings"
)

// key is a key or a section, as a field's tags describe it.
type key struct {
	reflect.StructField
	name, path string
}

// keysOf lists the keys and sections directly within a section.
func keysOf(section reflect.Type, path string) []key {
	var keys []key
	for field := range section.Fields() {
		if name := field.Tag.Get("toml"); name != "" && name != "-" {
			keys = append(keys, key{field, name, strings.TrimPrefix(path+"."+name, ".")})
		}
	}
	return keys
}

// allKeys lists each section's keys after the section, and before its subsections.
func allKeys() []key { return appendKeys(nil, reflect.TypeFor[Config](), "") }

func appendKeys(all []key, section reflect.Type, path string) []key {
	keys := keysOf(section, path)
	for _, k := range keys {
		if k.section() == nil {
			all = append(all, k)
		}
	}
	for _, k := range keys {
		if inner := k.section(); inner != nil {
			all = appendKeys(append(all, k), inner, k.path)
		}
	}
	return all
}

// section returns the struct of a section, or nil for a plain key.
func (k key) section() reflect.Type {
	t := k.Type
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		return nil
	}
	return t
}

func (k key) required() bool { return k.Tag.Get("required") == "true" }

func (k key) serves(driver string) bool {
	drivers := strings.Fields(k.Tag.Get("driver"))
	return len(drivers) == 0 || slices.Contains(drivers, driver)
}

// forDriver gives the key a driver's own default, if it has one. The first tag of a name counts.
func (k key) forDriver(driver string) key {
	if own := k.Tag.Get("default-" + driver); own != "" {
		k.Tag = reflect.StructTag(`default:"`+own+`" `) + k.Tag
	}
	return k
}

// literal gives a tag's TOML value with the double quotes that people expect.
func (k key) literal(tag string) string { return strings.ReplaceAll(k.Tag.Get(tag), "'", `"`) }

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

// limits words the permitted values, if they are limited.
func (k key) limits() string {
	if choices := strings.Fields(k.Tag.Get("oneof")); len(choices) > 0 {
		return "one of " + strings.Join(choices, ", ")
	}
	if low, high, ok := strings.Cut(k.Tag.Get("range"), ","); ok {
		return "from " + low + " to " + high
	}
	return ""
}
