package api

import (
	"maps"
	"slices"
)

// HubOutput is the name, among a status's outputs, of a hub's receipts. It is connected while they come.
const HubOutput = "hub"

// Receiver is an output's state, with what a message calls its far end.
type Receiver struct {
	Publishing
	Name string
}

// Receivers lists the broker, and then the other outputs that send, by name.
func (s Status) Receivers() (receivers []Receiver) {
	if s.MQTT != nil {
		receivers = append(receivers, Receiver{Publishing: *s.MQTT, Name: "the broker"})
	}
	for _, name := range slices.Sorted(maps.Keys(s.Outputs)) {
		if name == HubOutput {
			continue
		}
		receivers = append(receivers, Receiver{Publishing: s.Outputs[name], Name: "the " + name + " output"})
	}
	return receivers
}
