package drivertable

import (
	"context"
	"fmt"
	"strings"

	"spectrad/drivers"
	"spectrad/drivers/imager"
	"spectrad/drivers/imager/gige"
	imagersim "spectrad/simulators/imager"
)

// jumboPacket spares a simulated camera, which is on loopback, most of its packets.
const jumboPacket = 9000

func (s imagerSettings) connectCamera(_ *Hookup, in Instrument) (drivers.Opener, error) {
	if strings.Contains(in.Address, "/") {
		return nil, fmt.Errorf(`a camera's address is a host, not %q; for a folder, set imager.kind = "videometer"`, in.Address)
	}
	options := imager.Options{
		Gated:      s.Gated,
		Settle:     s.LightSettle.Duration,
		MMPerPixel: s.MMPerPixel,
		Features:   s.Features,
		Registers:  s.Registers,
		Transport:  gige.Transport{PacketSize: s.PacketSize, PacketDelay: s.PacketDelay.Duration},
		Longest:    in.Acquire.MaxExposure,
		Timeout:    in.Timeout,
	}
	for _, lights := range s.Lights {
		options.Lights = append(options.Lights, imager.Lights{Port: lights.Port, Bands: lights.Bands, Percent: s.Percent})
	}
	if err := options.Validate(); err != nil {
		return nil, err
	}
	return func(ctx context.Context) (drivers.Instrument, error) { return imager.Open(ctx, in.Address, options) }, nil
}

func (s imagerSettings) simulateCamera(h *Hookup, in Instrument) (drivers.Opener, error) {
	source, bench, err := h.trays(in.Simulation)
	if err != nil {
		return nil, err
	}
	server, err := imagersim.Listen(freeLoopbackPort, bench, source)
	if err != nil {
		return nil, fmt.Errorf("simulate: %w", err)
	}
	h.onClose(server.Close)
	in.Address = server.Address()
	for _, lights := range server.Controllers {
		s.Lights = append(s.Lights, lightsSettings{Port: lights.Port, Bands: lights.Bands})
	}
	if s.MMPerPixel == 0 {
		s.MMPerPixel = source.MMPerPixel
	}
	s.LightSettle = Duration{}
	s.PacketSize = jumboPacket
	in.Sections.Imager = s
	h.wired = in
	return s.connectCamera(h, in)
}
