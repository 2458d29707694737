//go:build amd64 || arm64 || arm

package link

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// SystemBus returns this computer's USB.
func SystemBus() Bus { return sysfs{devices: "/sys/bus/usb/devices", nodes: "/dev/bus/usb"} }

// sysfs lists devices from the kernel's own records, so that none is disturbed.
type sysfs struct{ devices, nodes string }

func (s sysfs) Devices(vendor uint16) ([]USBDevice, error) {
	entries, err := os.ReadDir(s.devices)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("this system shows no USB (%s is missing); in a container or virtual machine, pass the device through", s.devices)
	}
	if err != nil {
		return nil, err
	}
	var found []USBDevice
	for _, entry := range entries {
		dir := attributes(filepath.Join(s.devices, entry.Name()))
		// Interfaces are listed too. They, and a device that has just gone, have no vendor.
		if dir.number("idVendor", 16) != int(vendor) {
			continue
		}
		node := filepath.Join(s.nodes, fmt.Sprintf("%03d/%03d", dir.number("busnum", 10), dir.number("devnum", 10)))
		found = append(found, USBDevice{
			Product: uint16(dir.number("idProduct", 16)),
			Serial:  dir.text("serial"),
			Port:    entry.Name(),
			Open:    func() (Bulk, error) { return openUSBFS(node, dir) },
		})
	}
	return found, nil
}

// attributes is a folder of sysfs. An attribute that is missing reads as empty or 0.
type attributes string

func (a attributes) text(name string) string {
	content, _ := os.ReadFile(filepath.Join(string(a), name))
	return strings.TrimSpace(string(content))
}

func (a attributes) number(name string, base int) int {
	n, _ := strconv.ParseUint(a.text(name), base, 16)
	return int(n)
}

// packetSize reads an endpoint of a device's interface 0, at the speed of the port it is on.
func (a attributes) packetSize(endpoint byte) int {
	path := fmt.Sprintf("%s:%d.0/ep_%02x/wMaxPacketSize", filepath.Base(string(a)), a.number("bConfigurationValue", 10), endpoint)
	return a.number(path, 16)
}
