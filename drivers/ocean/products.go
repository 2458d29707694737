package ocean

import (
	"fmt"
	"time"

	"spectrad/drivers/internal/detector"
)

// Ocean's vendor ids. Models since about 2021 have the second, and a protocol that the maker does not publish.
const (
	vendorID      = 0x2457
	laterVendorID = 0x0999
)

// model is what differs between the products.
type model struct {
	name   string
	pixels int
	// quest is set for a NIRQuest: it has a cooler, counts its integration time
	// in ms and not µs, inverts each pixel's top bit, and ends a spectrum with syncByte.
	quest bool
	// binary is set if it speaks the Ocean Binary Protocol.
	binary bool
}

var models = map[uint16]model{
	0x1026: {name: "NIRQuest512", pixels: 512, quest: true},
	0x1028: {name: "NIRQuest256", pixels: 256, quest: true},
	0x104B: {name: "Flame-NIR", pixels: 128},
	0x4000: {name: "STS", pixels: 1024, binary: true},
	0x4200: {name: "Spark", pixels: 1024, binary: true},
}

// times stop at 65 s, since the longer limits in the vendor's library have proved wrong on other models.
func (m model) times() detector.Times {
	step := time.Millisecond
	if m.binary {
		step = 10 * time.Microsecond
	}
	return detector.Times{Shortest: step, Longest: 65 * time.Second, Step: step}
}

func (m model) incoming() []byte {
	if m.binary {
		return []byte{replyEndpoint}
	}
	return []byte{replyEndpoint, spectrumEndpoint}
}

// otherProducts are known only by name, under their vendor and product ids.
var otherProducts = map[[2]uint16]string{
	{vendorID, 0x1002}: "USB2000", {vendorID, 0x100A}: "HR2000", {vendorID, 0x100C}: "NIR512", {vendorID, 0x1010}: "NIR256",
	{vendorID, 0x1012}: "HR4000", {vendorID, 0x1014}: "USB650", {vendorID, 0x1016}: "HR2000+", {vendorID, 0x1018}: "QE65000",
	{vendorID, 0x101E}: "USB2000+ or Flame-S", {vendorID, 0x1022}: "USB4000", {vendorID, 0x102A}: "Maya2000 Pro",
	{vendorID, 0x102C}: "Maya2000", {vendorID, 0x1040}: "Torus", {vendorID, 0x1044}: "Apex", {vendorID, 0x1046}: "Maya LSL",
	{vendorID, 0x2000}: "Jaz", {vendorID, 0x2001}: "Ocean FX", {vendorID, 0x2003}: "Ocean HDX", {vendorID, 0x4004}: "QE Pro",
	{vendorID, 0x5000}: "Ventana",

	{laterVendorID, 0x1000}: "Ocean ST", {laterVendorID, 0x1001}: "Ocean SR2", {laterVendorID, 0x1002}: "Ocean SR4",
	{laterVendorID, 0x1003}: "Ocean HR2", {laterVendorID, 0x1004}: "Ocean HR4", {laterVendorID, 0x1005}: "Ocean SR6",
	{laterVendorID, 0x1006}: "Ocean HR6",
}

func unsupported(vendor, product uint16, port string) error {
	name, known := otherProducts[[2]uint16{vendor, product}]
	if !known {
		name = "unknown Ocean model"
	}
	return fmt.Errorf("the %s on port %s (vendor %04x, product %04x) is not supported, "+
		"only the NIRQuest512, NIRQuest256, Flame-NIR, STS and Spark", name, port, vendor, product)
}
