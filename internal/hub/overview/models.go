package overview

import (
	"context"
	"slices"

	"spectrad/internal/connect/rollout"
	"spectrad/internal/hub/database"
	"spectrad/internal/modelstore"
)

// Trial is a model's, over all the instruments that try it, whether or not the hub ordered that.
type Trial struct {
	Model         string `json:"model"`
	Instruments   int    `json:"instruments"`
	Samples       int    `json:"samples"`
	Disagreements int    `json:"disagreements"`
}

// Rollout counts the orders to do one thing with a model, while some are waiting or were refused.
type Rollout struct {
	Action  rollout.Action `json:"action"`
	Model   string         `json:"model"`
	Done    int            `json:"done"`
	Waiting int            `json:"waiting"`
	Refused int            `json:"refused"`
}

func isOpen(order database.Order) bool {
	return order.State == database.Waiting || order.State == database.Refused
}

func (s *survey) addModels(ctx context.Context, db *database.DB) error {
	all, err := db.Rollouts(ctx)
	if err != nil {
		return err
	}
	s.slots = map[string][]rollout.Slot{}
	for _, slot := range all.Slots {
		s.slots[slot.Station] = append(s.slots[slot.Station], slot.Slot)
	}
	s.orders = map[string][]database.Order{}
	for _, order := range all.Orders {
		if order.Action != rollout.Recording {
			s.orders[order.Station] = append(s.orders[order.Station], order)
		}
	}
	return nil
}

// trials are from the slots if there are any, since a status has only that of the product in use.
func (s Station) trials() (trials []*modelstore.Trial) {
	for _, slot := range s.Slots {
		trials = append(trials, slot.Trial)
	}
	if len(s.Slots) == 0 && s.Presence != database.Retired {
		for _, in := range s.Instruments {
			trials = append(trials, in.Trial)
		}
	}
	return slices.DeleteFunc(trials, func(t *modelstore.Trial) bool { return t == nil })
}

func trials(stations []Station) []Trial {
	list := []Trial{}
	for _, s := range stations {
		for _, t := range s.trials() {
			i := slices.IndexFunc(list, func(sum Trial) bool { return sum.Model == t.Model })
			if i < 0 {
				i = len(list)
				list = append(list, Trial{Model: t.Model})
			}
			list[i].Instruments++
			list[i].Samples += t.Samples
			list[i].Disagreements += t.Disagreements
		}
	}
	return list[:min(len(list), pageRows)]
}

func rollouts(stations []Station) []Rollout {
	list := []Rollout{}
	for _, s := range stations {
		for _, order := range s.Orders {
			i := slices.IndexFunc(list, func(r Rollout) bool { return r.Action == order.Action && r.Model == order.Model })
			if i < 0 {
				i = len(list)
				list = append(list, Rollout{Action: order.Action, Model: order.Model})
			}
			list[i].count(order.State)
		}
	}
	list = slices.DeleteFunc(list, func(r Rollout) bool { return r.Waiting+r.Refused == 0 })
	return list[:min(len(list), pageRows)]
}

func (r *Rollout) count(state database.OrderState) {
	switch state {
	case database.Done:
		r.Done++
	case database.Waiting:
		r.Waiting++
	case database.Refused:
		r.Refused++
	case database.Withdrawn:
	}
}
