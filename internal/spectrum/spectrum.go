package spectrum

// Spectrum is one value per channel of its axis. NaN marks a channel without
// a usable value.
type Spectrum struct {
	Axis     Axis
	Quantity Quantity
	Y        []float64
}

// As returns a copy of the spectrum in another quantity.
func (s Spectrum) As(to Quantity) (Spectrum, error) {
	convert, err := s.Quantity.Converter(to)
	if err != nil {
		return Spectrum{}, err
	}
	y := make([]float64, len(s.Y))
	for i, v := range s.Y {
		y[i] = convert(v)
	}
	return Spectrum{Axis: s.Axis, Quantity: to, Y: y}, nil
}

// Table is a set of samples on one axis, as read from a file or a folder.
// A table of plain features has no channels, and only Columns.
type Table struct {
	Axis     Axis
	Quantity Quantity
	Rows     []Row
	// Columns are all but the channels and the id, in the file's order.
	Columns []Column
	// Setup has what all of the table's files state alike.
	Setup Setup
	// Sources name the files and folders that a library was read from, without their paths.
	Sources []string
	// Excluded are the samples that a library sets aside. They are not among Rows.
	Excluded []Exclusion
}

// Exclusion is a sample that a laboratory keeps, but does not want learnt from.
type Exclusion struct {
	Sample string `json:"sample"`
	Reason string `json:"reason"`
}

// Setup is what a file records of the instrument. Any field may be unknown.
type Setup struct {
	Instrument string `json:"instrument,omitempty"`
	Serial     string `json:"serial,omitempty"`
	Accessory  string `json:"accessory,omitempty"`
	// Resolution is in cm-1.
	Resolution float64 `json:"resolution,omitempty"`
}

// Shared returns what two set-ups state alike.
func (s Setup) Shared(other Setup) Setup {
	return Setup{
		Instrument: ifSame(s.Instrument, other.Instrument), Serial: ifSame(s.Serial, other.Serial),
		Accessory: ifSame(s.Accessory, other.Accessory), Resolution: ifSame(s.Resolution, other.Resolution),
	}
}

func ifSame[T comparable](a, b T) (same T) {
	if a == b {
		return a
	}
	return same
}

// Row is one sample of a table.
type Row struct {
	// Name is the row's id, or else is made from the file's name or the row's number.
	Name string
	// Origin says where the row stands, for messages: "leaves.csv, line 12".
	Origin string
	// Y has a value per channel, in the order of the table's axis.
	Y []float64
	// Scans is the number of scans behind the spectrum, if its file says so.
	Scans int
}

// Column is a named column of a table, with one cell per row.
type Column struct {
	Name string
	// Text holds the cells without surrounding space.
	Text []string
	// Numbers holds the cells read in the file's own number format, with NaN
	// where a cell is empty or is not a finite number.
	Numbers []float64
}

// Spectrum returns the spectrum of row i. It shares the row's values.
func (t *Table) Spectrum(i int) Spectrum {
	return Spectrum{Axis: t.Axis, Quantity: t.Quantity, Y: t.Rows[i].Y}
}

// Column finds a column by name, without regard to case or spacing.
func (t *Table) Column(name string) (Column, bool) {
	key := Fold(name)
	for _, c := range t.Columns {
		if Fold(c.Name) == key {
			return c, true
		}
	}
	return Column{}, false
}
