package mqtt

// A result that is too large for the broker goes whole in parts, on a topic of their own. An abridged
// copy then takes its place among the results, so that a consumer of those has the answer, and no gap.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"spectrad/internal/record"
)

// partOverhead is ample for a Part's fields beside its data.
const partOverhead = 1000

var errCannotAbridge = errors.New("they are above its limit on a message's size, and cannot be abridged")

// Part is a piece of a result's JSON.
type Part struct {
	Schema  int    `json:"schema"`
	Station string `json:"station"`
	record.Identity
	// Part counts from 1 to Parts.
	Part  int    `json:"part"`
	Parts int    `json:"parts"`
	Data  []byte `json:"data"`
}

// abridge leaves out an object's largest fields until it has at most so many bytes, and names them in "omitted".
func abridge(object []byte, limit int) ([]byte, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(object, &fields); err != nil {
		return nil, errCannotAbridge
	}
	names := slices.Sorted(maps.Keys(fields))
	slices.SortStableFunc(names, func(a, b string) int { return len(fields[b]) - len(fields[a]) })
	for i, name := range names {
		delete(fields, name)
		fields["omitted"], _ = json.Marshal(names[:i+1]) // texts always encode
		if text, err := json.Marshal(fields); err == nil && len(text) <= limit {
			return text, nil
		}
	}
	return nil, errCannotAbridge
}

// sendParts returns once the broker has acknowledged each part of a result. No other message is under way meanwhile.
func (s *sender) sendParts(ctx context.Context, f flight) error {
	part := Part{Schema: record.Schema, Station: s.options.Station}
	_ = json.Unmarshal(f.entry.JSON, &part.Identity) // it has just been abridged, so it is an object
	// Base64 takes four bytes for three.
	pieces := slices.Collect(slices.Chunk(f.entry.JSON, (s.profile.maxMessage-partOverhead)/4*3))
	part.Parts = len(pieces)
	for i, piece := range pieces {
		part.Part = i + 1
		part.Data = piece
		text, _ := json.Marshal(part) // plain values always encode
		f.token = s.transmit(PartTopic(s.options.Station, f.entry.Instrument), false, text)
		if err := awaitWithin(ctx, f.token, timeoutFor(len(text))); err != nil {
			// A broker that keeps hanging up on a part has its result held.
			f.part = true
			s.flights = append(s.flights, f)
			return fmt.Errorf("publishing a part of a large result: %w", err)
		}
	}
	return nil
}
