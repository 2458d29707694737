package drivertable

import (
	"fmt"
	"strings"
	"time"
)

// Duration is a setting that is written as in "250ms" or "1h30m".
type Duration struct{ time.Duration }

// UnmarshalText reads a duration that is not negative.
func (d *Duration) UnmarshalText(text []byte) error {
	written := strings.ToLower(strings.ReplaceAll(string(text), " ", ""))
	duration, err := time.ParseDuration(written)
	if err != nil || duration < 0 {
		return fmt.Errorf("%q is not a duration: write one such as \"100ms\", \"30s\", \"15m\" or \"2h\"", text)
	}
	d.Duration = duration
	return nil
}

// MarshalText writes what UnmarshalText reads.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }
