package config

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// filler applies the tags to a decoded section: defaults, limits and paths.
type filler struct {
	dir    string
	path   string
	driver string
}

// section fills a struct. given is the same section as a plain map, which tells
// a key that was left out from one that was set to zero.
func (f filler) section(section reflect.Value, given map[string]any) error {
	for _, k := range keysOf(section.Type(), f.path) {
		field := section.FieldByIndex(k.Index)
		value, present, err := lookUp(given, k)
		switch {
		case err != nil:
		case present && !k.serves(f.driver):
			err = fmt.Errorf("%s is not for the %s driver: remove it", k.path, f.driver)
		case !k.serves(f.driver):
		case k.section() != nil:
			err = filler{f.dir, k.path, f.driver}.sections(field, value)
		default:
			err = f.key(k.forDriver(f.driver), field, present)
		}
		if err != nil {
			return err
		}
		if k.name == "driver" {
			f.driver = field.String()
		}
	}
	return nil
}

// lookUp ignores letter case, as the decoder does.
func lookUp(given map[string]any, k key) (value any, present bool, err error) {
	for name, v := range given {
		if strings.EqualFold(name, k.name) {
			if present {
				return nil, false, fmt.Errorf("%s is given twice, in different letter case: keep one", k.path)
			}
			value, present = v, true
		}
	}
	return value, present, nil
}

func (f filler) sections(field reflect.Value, given any) error {
	if field.Kind() != reflect.Slice {
		if field = reflect.Indirect(field); !field.IsValid() {
			return nil
		}
		keys, _ := given.(map[string]any)
		return f.section(field, keys)
	}
	list, _ := given.([]any)
	if len(list) != field.Len() {
		return fmt.Errorf("write [[%s]], with two brackets on each side", f.path)
	}
	for i := range list {
		if err := f.sections(field.Index(i), list[i]); err != nil {
			return fmt.Errorf("[[%s]] number %d: %w", f.path, i+1, err)
		}
	}
	return nil
}

func (f filler) key(k key, field reflect.Value, present bool) error {
	if k.required() && field.IsZero() {
		return fmt.Errorf("%s is missing: add it, as in %s", k.path, k.sample())
	}
	if literal := k.literal("default"); literal != "" && (!present || (field.Kind() == reflect.String && field.IsZero())) {
		holder := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "V", Type: k.Type}}))
		if err := toml.Unmarshal([]byte("V = "+literal), holder.Interface()); err != nil {
			return fmt.Errorf("the default of %s: %w", k.path, err)
		}
		field.Set(holder.Elem().Field(0))
	}
	if path, ok := field.Interface().(Path); ok {
		field.SetString(string(path.from(f.dir)))
	}
	if present && !k.permits(field) {
		return fmt.Errorf("%s must be %s", k.path, k.limits())
	}
	return nil
}

// permits also brings a choice to lower case.
func (k key) permits(field reflect.Value) bool {
	if choices := strings.Fields(k.Tag.Get("oneof")); len(choices) > 0 {
		field.SetString(word([]byte(field.String())))
		return slices.Contains(choices, field.String())
	}
	low, high, limited := strings.Cut(k.Tag.Get("range"), ",")
	return !limited || (magnitude(field) >= k.bound(low) && magnitude(field) <= k.bound(high))
}

func (k key) bound(text string) float64 {
	value := reflect.New(k.Type)
	if parser, ok := value.Interface().(encoding.TextUnmarshaler); ok && parser.UnmarshalText([]byte(text)) == nil {
		return magnitude(value.Elem())
	}
	number, _ := strconv.ParseFloat(text, 64)
	return number
}

// magnitude is a number's value, or that of the one field of a Duration or a Size.
func magnitude(value reflect.Value) float64 {
	if value.Kind() == reflect.Struct {
		value = value.Field(0)
	}
	return value.Convert(reflect.TypeFor[float64]()).Float()
}
