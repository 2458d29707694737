package alarm

import (
	"spectrad/internal/api"
	"spectrad/internal/record"
)

func noReceipts(status api.Status) *record.Problem {
	hub, has := status.Outputs[api.HubOutput]
	if !has || hub.Connected {
		return nil
	}
	return record.Problemf(record.NoReceipts, "%d results are kept for want of the hub's receipt: %s", hub.Backlog, hub.Problem).
		With(record.Figures{"backlog": hub.Backlog})
}
