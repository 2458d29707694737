package config

// INSION holds the settings of the insion driver.
type INSION struct {
	Baud        int      `toml:"baud" example:"115200" range:"1200,12000000" doc:"The port's rate. Without it 921600, 115200 and 38400 are tried."`
	BadPixels   []int    `toml:"bad_pixels" example:"[77, 201]" doc:"Pixels, counted from 0, to bridge from their neighbours."`
	Module      string   `toml:"module" example:"'nir'" oneof:"nir vis" doc:"Which module of the TScan handheld to use. Not for a bare board."`
	Lamp        string   `toml:"lamp" example:"'board'" oneof:"board 325nm 365nm 390nm 450nm" doc:"What the station switches for a dark: the board's lamp output, or an LED of the handheld. Without it an operator covers the probe."`
	LampCurrent int      `toml:"lamp_current" example:"200" range:"1,1000" doc:"The LED's current in mA."`
	LampSettle  Duration `toml:"lamp_settle" default:"'1s'" range:"0s,30s" doc:"The wait after switching the LED."`
}

// Ocean holds the settings of the ocean driver.
type Ocean struct {
	Cooler     *float64 `toml:"cooler" example:"-5.0" doc:"A NIRQuest's set point, from -40 to 25 °C. Without it the unit's stored default holds."`
	BadPixels  []int    `toml:"bad_pixels" example:"[77, 101]" doc:"Pixels, counted from 0, to bridge from their neighbours."`
	Lamp       bool     `toml:"lamp" default:"false" doc:"The unit's lamp-enable line switches the lamp or a shutter, so the station can take its own darks."`
	LampSettle Duration `toml:"lamp_settle" default:"'5s'" range:"0s,30s" doc:"The wait after switching that line."`
}
