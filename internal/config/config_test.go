package config

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"spectrad/internal/drivertable"
)

const minimal = `
[station]
id = "port-1"
[[instrument]]
name = "bench"
driver = "asd"
address = "127.0.0.1:8080"
`

func parse(t *testing.T, text string) *Config {
	t.Helper()
	config, err := Parse([]byte(text), "/etc/spectrad")
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func TestDefaultsFillWhatIsLeftOutAndZeroIsKept(t *testing.T) {
	config := parse(t, minimal+`
[[instrument]]
NAME = "second"
driver = "ASD"
model = "models/a.model"
trigger = "10 s"
exposure = "100ms"
[instrument.simulate]
source = "/data/a.csv"
speed = 0
`)
	first := config.Instruments[0]
	second := config.Instruments[1]
	got := []any{
		config.Station.DataDir, config.Station.DiskBudget.Bytes, config.MQTT == nil, first.Scans, first.Reference.MaxAge.Duration,
		first.Trigger,
		second.Driver, second.Model, second.Trigger, second.Exposure.Fixed, second.Simulate.Source, second.Simulate.Speed, second.Simulate.Loops,
	}
	want := []any{
		Path("/etc/spectrad/data"), int64(4e9), true, 30, 30 * time.Minute,
		Trigger{},
		"asd", Path("/etc/spectrad/models/a.model"),
		Trigger{Automatic: true, Interval: 10 * time.Second},
		100 * time.Millisecond,
		Path("/data/a.csv"), 0.0, 1,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	const mqtt = "[mqtt]\nbroker = "
	for addition, says := range map[string]string{
		"scnas = 3":         `line 8: unknown key "instrument.scnas"; the nearest known one is "instrument.scans"`,
		`max_age = "1m"`:    `the nearest known one is "instrument.reference.max_age"`,
		"[mqqt]":            `the nearest known one is "mqtt"`,
		"scans = 0":         "instrument.scans must be from 1 to 1000",
		`scans = "30"`:      "line 8: instrument.scans has the wrong kind of value: write it as in scans = 30",
		"max_motion = nan":  "instrument.max_motion must be from",
		"max_motion = 0,02": "line 8",
		"scans =\u00a030":   "line 8: U+00A0 cannot stand here",
		"model = “a.model”": "straight quotes",
		"Address = 'b:1'":   "given twice",
		"exposure = 100":    `"100" is not an exposure`,
		`trigger = "often"`: `"often" is not a trigger`,
		`quantity = "raw"`:  "one of reflectance, transmittance",

		"[instrument.simulate]\nsource = 'a.csv'":                             "both an address and a simulate section",
		"[instrument.simulate]":                                               "instrument.simulate.source is missing",
		"[[instrument]]\nname = 'Bench'\ndriver = 'asd'\naddress = 'b:1'":     "another instrument has that name",
		"[[instrument]]\nname = 'a/#'\ndriver = 'asd'":                        "letters, digits",
		"[[instrument]]\nname = 'b'\ndriver = 'asd'":                          "has no address",
		mqtt + "'broker.example'":                                             "write tcp://HOST:PORT",
		mqtt + "[]":                                                           "1 to 16 URLs",
		mqtt + "'embedded'\nlisten = '0.0.0.0:1883'":                          "must be a loopback address",
		mqtt + "'tcp://broker.example'\nusername = 'u'\npassword_file = 'pw'": "in clear",
		mqtt + "'tcp://127.0.0.1'\nca_file = 'ca.pem'":                        "is not encrypted",
		mqtt + "'tls://user:hunter2@broker.example'":                          "may not hold a name or password",
	} {
		_, err := Parse([]byte(minimal+addition), "/")
		if err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v, want %q", addition, err, says)
		}
	}
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	dir := t.TempDir()
	t.Setenv(credentials, dir)
	text := minimal + "[mqtt]\nbroker = ['ssl://a.example', 'tcp://[::1]']\nusername = 'u'\npassword_file = '$CREDENTIALS_DIRECTORY/pw'\n"
	for name, content := range map[string]string{"c.toml": text, "pw": " pass word\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("\ufeff"+strings.ReplaceAll(content, "\n", "\r\n")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	config, err := Load(filepath.Join(dir, "c.toml"))
	if err != nil {
		t.Fatal(err)
	}
	password, _, err := config.MQTT.Secrets()
	urls := config.MQTT.URLs[0].String() + " " + config.MQTT.URLs[1].String()
	if err != nil || password != " pass word" || urls != "tls://a.example:8883 tcp://[::1]:1883" {
		t.Errorf("got %q, %q, %v", password, urls, err)
	}
}

func TestTheTemplateShowsTheTrueDefaults(t *testing.T) {
	optional := regexp.MustCompile(`\.(simulate|plc|product)\.`)
	const address = "/it's \"here\"\n"
	for _, driver := range drivertable.Names() {
		text, err := Template(map[string]string{"station.id": "s", driverKey: driver, "instrument.address": address})
		if err != nil {
			t.Fatal(err)
		}
		want := parse(t, string(text))
		opened := string(text)
		for _, k := range allKeys() {
			if k.literal("default") != "" && !optional.MatchString(k.path) && strings.HasPrefix(k.path, "instrument.") {
				line := k.forDriver(driver).sample() + "\n"
				opened = strings.Replace(opened, "# "+line, line, 1)
			}
		}
		if diff := cmp.Diff(want, parse(t, opened)); diff != "" || want.Instruments[0].Address != address {
			t.Errorf("%s: %+v\n%s", driver, want, diff)
		}
	}
}

func TestTheTemplateHasTheSectionOfADriverInCapitals(t *testing.T) {
	text, err := Template(map[string]string{driverKey: "ASD"})
	if err != nil || !strings.Contains(string(text), "add_drift") {
		t.Errorf("%v:\n%s", err, text)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(minimal + "[instrument.reference]\nmax_age = '1m'\n[mqtt]\nbroker = ['tcp://a']")
	f.Add("instrument = [{name = 'a', driver = 'asd', simulate = {source = 'x'}}]\nstation.id = 'a'")
	f.Fuzz(func(t *testing.T, text string) {
		config, err := Parse([]byte(text), "/")
		if err == nil && (config.Instruments[0].Scans < 1 || config.Station.DataDir == "") {
			t.Errorf("accepted %+v", config)
		}
	})
}
