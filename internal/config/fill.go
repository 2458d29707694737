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
		if err := f.field(k, field, given); err != nil {
			return err
		}
		if k.path == driverKey {
			f.driver = field.String()
		}
	}
	return nil
}

func (f filler) field(k key, field reflect.Value, given map[string]any) error {
	value, present, err := lookUp(given, k)
	if err != nil {
		return err
	}
	if !k.serves(f.driver) {
		if present {
			return fmt.Errorf("%s is not for the %s driver: remove it", k.path, f.driver)
		}
		return nil
	}
	if k.section() == nil {
		return f.key(k.forDriver(f.driver), field, present)
	}
	inner := filler{dir: f.dir, path: k.path, driver: f.driver}
	return inner.sections(field, value)
}

// lookUp ignores letter case, as the decoder does.
func lookUp(given map[string]any, k key) (value any, present bool, err error) {
	for name, v := range given {
		if !strings.EqualFold(name, k.name) {
			continue
		}
		if present {
			return nil, false, fmt.Errorf("%s is given twice, in different letter case: keep one", k.path)
		}
		value = v
		present = true
	}
	return value, present, nil
}

// sections fills a section, an optional one or a list of them.
func (f filler) sections(field reflect.Value, given any) error {
	if field.Kind() != reflect.Slice {
		field = reflect.Indirect(field)
		if !field.IsValid() {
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
	blank := !present || (field.Kind() == reflect.String && field.IsZero())
	if blank && k.literal("default") != "" {
		if err := k.setDefault(field); err != nil {
			return err
		}
	}
	if path, ok := field.Interface().(Path); ok {
		field.SetString(string(path.from(f.dir)))
	}
	if !present {
		return nil
	}
	if len(k.choices()) > 0 {
		field.SetString(word(field.String()))
	}
	if !k.permits(field) {
		return fmt.Errorf("%s must be %s", k.path, k.limits())
	}
	return nil
}

// setDefault reads the default as the decoder would read it from a file.
func (k key) setDefault(field reflect.Value) error {
	holder := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "V", Type: k.Type}}))
	if err := toml.Unmarshal([]byte("V = "+k.literal("default")), holder.Interface()); err != nil {
		return fmt.Errorf("the default of %s: %w", k.path, err)
	}
	field.Set(holder.Elem().Field(0))
	return nil
}

func (k key) permits(field reflect.Value) bool {
	if choices := k.choices(); len(choices) > 0 {
		return slices.Contains(choices, field.String())
	}
	low, high, limited := strings.Cut(k.Tag.Get("range"), ",")
	if !limited {
		return true
	}
	return magnitude(field) >= k.bound(low) && magnitude(field) <= k.bound(high)
}

// bound reads one end of a range tag.
func (k key) bound(text string) float64 {
	value := reflect.New(k.Type)
	parser, ok := value.Interface().(encoding.TextUnmarshaler)
	if !ok {
		number, _ := strconv.ParseFloat(text, 64)
		return number
	}
	_ = parser.UnmarshalText([]byte(text)) // A test reads every range.
	return magnitude(value.Elem())
}

// magnitude is a number's value, or that of the one field of a Duration or a Size.
func magnitude(value reflect.Value) float64 {
	value = reflect.Indirect(value)
	if value.Kind() == reflect.Struct {
		value = value.Field(0)
	}
	return value.Convert(reflect.TypeFor[float64]()).Float()
}
