package instrument

import (
	"maps"
	"slices"

	"spectrad/acquire"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/internal/workflow"
)

// admissions are all that the unfinished samples belong to. That is fixed when a sample begins,
// and the command's ticket then travels with the sample to its result, however that comes about.
type admissions struct {
	workflows []workflow.Workflow
	// byTicket has an entry, which may be nil, for each workflow.
	byTicket   map[uint64][]workflow.Admission
	lastTicket uint64
}

func newAdmissions(workflows []workflow.Workflow) admissions {
	return admissions{workflows: workflows, byTicket: map[uint64][]workflow.Admission{}}
}

// of gives each workflow's admission under a ticket.
func (a *admissions) of(ticket uint64) []workflow.Admission {
	admitted := make([]workflow.Admission, len(a.workflows))
	copy(admitted, a.byTicket[ticket])
	return admitted
}

// admit makes a scan the next spot of the open sample, or else admits the sample that it begins.
func (a *admissions) admit(command *record.Command, values map[string]string, open *acquire.OpenSample) error {
	request := workflow.Request{Command: command, Values: values, Continues: open != nil && continues(*command, open)}
	if request.Continues {
		command.Sample = open.Sample
		command.Declared = open.Declared
		command.Filing = open.Filing
	}
	// The earlier ticket stays as it is, since this scan may yet be passed over.
	admitted := a.of(command.Ticket)
	ticket := a.lastTicket + 1
	for i, w := range a.workflows {
		admission, err := w.Admit(request)
		if err != nil {
			return err
		}
		if admission == nil {
			continue
		}
		admitted[i] = admission
		// It is entered at once, so that it is released even if a later workflow refuses the scan.
		a.byTicket[ticket] = admitted
		a.lastTicket = ticket
		command.Ticket = ticket
	}
	return nil
}

// continues reports whether a scan says nothing that sets it apart from the open sample.
func continues(command record.Command, open *acquire.OpenSample) bool {
	agrees := func(given, known string) bool { return given == "" || spectrum.SameName(given, known) }
	if command.Trigger != 0 || !agrees(command.Consignment, open.Consignment) || !agrees(command.Declared, open.Declared) {
		return false
	}
	if !agrees(command.ForProduct, open.ForProduct) {
		return false
	}
	// A sample that belongs to nothing has only its name to go by.
	return command.Sample == open.Sample || (open.Ticket != 0 && agrees(command.Sample, open.Sample))
}

// release lets go of every sample that the scheduler neither has open nor waits for.
func (a *admissions) release(state *acquire.State) {
	var live []uint64
	if state.Open != nil {
		live = append(live, state.Open.Ticket)
	}
	if state.Waiting != nil {
		live = append(live, state.Waiting.Ticket)
	}
	// Several tickets of one sample may hold the same admission.
	ended := map[workflow.Admission]bool{}
	for _, admitted := range a.byTicket {
		for _, admission := range admitted {
			ended[admission] = admission != nil
		}
	}
	for _, ticket := range live {
		for _, admission := range a.byTicket[ticket] {
			ended[admission] = false
		}
	}
	maps.DeleteFunc(a.byTicket, func(ticket uint64, _ []workflow.Admission) bool { return !slices.Contains(live, ticket) })
	for admission, hasEnded := range ended {
		if hasEnded {
			admission.Release()
		}
	}
}
