package link

import (
	"net"
	"testing"
)

func TestOnlyOneHostIsEverAddressed(t *testing.T) {
	for address, want := range map[string]bool{
		"192.0.2.7": true, "169.254.3.4": true, "127.0.0.1": true, "255.255.255.255": false, "224.0.0.1": false, "0.0.0.0": false, "": false,
	} {
		if isUnicast(net.ParseIP(address)) != want {
			t.Errorf("%q: want %v", address, want)
		}
	}
}
