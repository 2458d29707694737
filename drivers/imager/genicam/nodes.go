// Package genicam reads and sets a camera's features through the XML in which
// it describes them. It knows the kinds of node that numbers, choices and
// commands are built from, and names any other that it meets.
package genicam

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Port is a camera's memory. Read and Write carry four bytes as one number, big-endian whatever
// the camera's own order. ReadMemory and WriteMemory carry bytes as they lie.
type Port interface {
	Read(ctx context.Context, address uint32, n int) ([]byte, error)
	Write(ctx context.Context, address uint32, data []byte) error
	ReadMemory(ctx context.Context, address uint32, n int) ([]byte, error)
	WriteMemory(ctx context.Context, address uint32, data []byte) error
}

// element is a node of the description, or a property of one.
type element struct {
	XMLName  xml.Name
	Name     string     `xml:"Name,attr"`
	Offset   string     `xml:"Offset,attr"`
	POffset  string     `xml:"pOffset,attr"`
	Index    string     `xml:"Index,attr"`
	Text     string     `xml:",chardata"`
	Children []*element `xml:",any"`
}

func (e *element) kind() string { return e.XMLName.Local }

func (e *element) all(kind string) (found []*element) {
	for _, child := range e.Children {
		if child.kind() == kind {
			found = append(found, child)
		}
	}
	return found
}

// property is the text of the first child of a kind, or nothing.
func (e *element) property(kind string) string {
	if found := e.all(kind); len(found) > 0 {
		return found[0].text()
	}
	return ""
}

func (e *element) text() string { return strings.TrimSpace(e.Text) }

// newElement makes a node from pairs of a property's kind and its text.
func newElement(kind, name string, properties ...string) *element {
	e := &element{XMLName: xml.Name{Local: kind}, Name: name}
	for i := 0; i < len(properties); i += 2 {
		e.Children = append(e.Children, &element{XMLName: xml.Name{Local: properties[i]}, Text: properties[i+1]})
	}
	return e
}

// Features are one camera's. They are not safe for concurrent use.
type Features struct {
	port  Port
	nodes map[string]*element
	// variables are the values, such as selectors, that are kept on the host.
	variables map[*element]float64
}

// Parse reads a description.
func Parse(description []byte, port Port) (*Features, error) {
	// Only tool tips have anything but ASCII.
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(description, []byte("?"))))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	var root element
	if err := decoder.Decode(&root); err != nil {
		return nil, fmt.Errorf("the camera's feature description: %w", err)
	}
	f := &Features{port: port, nodes: map[string]*element{}, variables: map[*element]float64{}}
	f.index(&root)
	return f, nil
}

// maxShared is more properties than a register has.
const maxShared = 32

func (f *Features) index(parent *element) {
	for _, e := range parent.Children {
		switch e.kind() {
		case "Group":
			f.index(e)
		case "StructReg":
			// Each entry is some bits of the one register.
			shared := slices.DeleteFunc(slices.Clone(e.Children), func(child *element) bool { return child.kind() == "StructEntry" })
			for _, entry := range e.all("StructEntry") {
				entry.XMLName.Local = "MaskedIntReg"
				entry.Children = append(entry.Children, shared[:min(len(shared), maxShared)]...)
				f.nodes[entry.Name] = entry
			}
		default:
			f.nodes[e.Name] = e
		}
	}
}

// Override ties a node to a big-endian register of four bytes, whatever the
// description says. It is written NAME=ADDRESS, or NAME=ADDRESS:float. A choice
// keeps its entries, and a command or a switch its values.
func (f *Features) Override(text string) error {
	name, place, _ := strings.Cut(strings.ReplaceAll(text, " ", ""), "=")
	place, isFloat := strings.CutSuffix(strings.ToLower(place), ":float")
	address, err := parseNumber(place)
	if err != nil || name == "" || address < 0 || address > math.MaxUint32 || math.Mod(address, 4) != 0 {
		return fmt.Errorf("the register %q must be a feature and an address that is a multiple of 4, "+
			"as in ExposureTime=0x120 or ExposureTime=0x120:float", text)
	}
	register := newElement("IntReg", name, "Address", place, "Length", "4", "Endianess", "BigEndian")
	if isFloat {
		register.XMLName.Local = "FloatReg"
	}
	if old := f.nodes[name]; old != nil && (old.kind() == "Enumeration" || old.kind() == "Command" || old.kind() == "Boolean") {
		// No name in a description has a space.
		register.Name += " register"
		outer := newElement(old.kind(), name, "pValue", register.Name)
		for _, kind := range []string{"EnumEntry", "CommandValue", "pCommandValue", "OnValue", "OffValue"} {
			outer.Children = append(outer.Children, old.all(kind)...)
		}
		f.nodes[name] = outer
	}
	f.nodes[register.Name] = register
	return nil
}

// parseNumber reads a decimal or hexadecimal number. Leading zeros do not make it octal.
func parseNumber(text string) (float64, error) {
	if digits, isHex := strings.CutPrefix(strings.ToLower(text), "0x"); isHex {
		value, err := strconv.ParseUint(digits, 16, 64)
		return float64(value), err
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	return value, nil
}

// maxSteps bounds the nodes that one call visits, since a description may run in circles.
const maxSteps = 2000

// walk is one call's way through the nodes.
type walk struct {
	*Features
	ctx   context.Context
	port  Port
	steps int
}

func (f *Features) walk(ctx context.Context) *walk { return &walk{Features: f, ctx: ctx, port: f.port} }

func (w *walk) step() error {
	w.steps++
	if w.steps > maxSteps {
		return errors.New("its nodes refer to each other without end")
	}
	return nil
}

func (w *walk) node(name string) (*element, error) {
	e := w.nodes[name]
	if e == nil || name == "" {
		return nil, fmt.Errorf("the camera has no node %q", name)
	}
	return e, w.step()
}
