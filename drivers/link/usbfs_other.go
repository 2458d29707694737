//go:build !(linux && (amd64 || arm64 || arm))

package link

import "errors"

// SystemBus returns this computer's USB.
func SystemBus() Bus { return noBus{} }

type noBus struct{}

func (noBus) Devices(uint16) ([]USBDevice, error) {
	return nil, errors.New("USB instruments need Linux on amd64, arm64 or arm; on this system they can only be simulated")
}
