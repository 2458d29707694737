package workflow

import (
	"maps"

	"spectrad/internal/record"
	"spectrad/store"
)

// Tickets is the workflow that puts the fields attached to a scan into its result.
type Tickets struct{}

type ticket struct{ fields map[string]string }

func (*ticket) Release() {}

// Admit checks the fields. Of those given for several spots, the last hold.
func (Tickets) Admit(request Request) (Admission, error) {
	fields, err := record.Ticket(request.Command.Attached)
	if err != nil || len(fields) == 0 {
		return nil, err
	}
	return &ticket{fields: fields}, nil
}

// Stage adds them to the sample.
func (Tickets) Stage(sample *Sample, admitted Admission, _ *store.Change) (Staged, error) {
	if t, ok := admitted.(*ticket); ok && !sample.Lost {
		sample.Attached = maps.Clone(t.fields)
	}
	return Staged{}, nil
}
