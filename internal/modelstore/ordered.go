package modelstore

import (
	"slices"

	"spectrad/internal/record"
	"spectrad/pipeline"
)

// maxAncestors bounds the search for the model that an adjusted one goes back to.
const maxAncestors = modelsKept

// Ordered is a change that a hub asks for. Its Action is Try, Use, or RollBack, which withdraws the Model.
type Ordered struct {
	Product string
	Action  Action
	// Model is the id of one that the store has, unless it is withdrawn.
	Model string
	// ReplaceAdjusted lets it displace the station's own adjustment.
	ReplaceAdjusted bool
	Author          Author
}

// Obey is Change for a hub, which cannot see the station: what is so already counts as done, and the station's own
// adjustment is not displaced unasked.
func (s *Selection) Obey(order Ordered) error {
	if err := order.Author.check(); err != nil {
		return err
	}
	s.changing.Lock()
	defer s.changing.Unlock()
	slot, err := s.slotFor(order.Product)
	if err != nil {
		return err
	}
	current, trial := slot.loaded()
	if order.Action == RollBack {
		return s.withdraw(order, current, trial)
	}
	if order.Model == current.ID() || (order.Action == Try && order.Model == trial.ID()) {
		return nil
	}
	displaced := []*pipeline.Model{trial}
	if order.Action == Use {
		displaced = append(displaced, current)
	}
	for _, model := range displaced {
		if !order.ReplaceAdjusted && model.ID() != order.Model && s.isOwnAdjustment(model) {
			return record.Problemf(record.OwnAdjustment, "the station's model %.12s was adjusted or transferred there, and stays: "+
				"adjust the new one too, or give the order again with --replace-adjusted", model.ID())
		}
	}
	_, err = s.change(order.Product, order.Action, order.Model, order.Author)
	return err
}

func (s *Selection) withdraw(order Ordered, current, trial *pipeline.Model) (err error) {
	switch {
	case order.Model == trial.ID():
		_, err = s.change(order.Product, EndTrial, "", order.Author)
	case order.Model == current.ID():
		_, err = s.change(order.Product, RollBack, "", order.Author)
	case s.isOwnAdjustment(current) && s.descendsFrom(current, order.Model):
		err = record.Problemf(record.OwnAdjustment, "the station uses its own adjustment of that model, %.12s, which stays: "+
			"order another into use with --replace-adjusted", current.ID())
	}
	return err
}

// UsesOwnAdjustment reports whether the model in use for one of Products is the station's own adjustment.
func (s *Selection) UsesOwnAdjustment(product string) bool {
	current, _ := s.slotNamed(product).loaded()
	return s.isOwnAdjustment(current)
}

// isOwnAdjustment reports whether a model was adjusted or transferred, and is not known to have come from a hub.
func (s *Selection) isOwnAdjustment(model *pipeline.Model) bool {
	if parentsOf(model) == nil {
		return false
	}
	history, _ := s.models.History() // without it, the model counts as the station's
	return !slices.ContainsFunc(history, func(c Changed) bool {
		return c.Model == model.ID() && c.Via == ViaHub && (c.Action == Use || c.Action == Try)
	})
}

// parentsOf lists the ids of the models that one was adjusted or transferred from.
func parentsOf(model *pipeline.Model) (ids []string) {
	if model == nil {
		return nil
	}
	for _, output := range model.Outputs() {
		if output.Adjusted != nil {
			ids = append(ids, output.Adjusted.From)
		}
		if output.Transferred != nil {
			ids = append(ids, output.Transferred.From)
		}
	}
	return ids
}

// descendsFrom follows a model's parents as far as the store has them.
func (s *Selection) descendsFrom(model *pipeline.Model, ancestor string) bool {
	ancestors := parentsOf(model)
	for i := 0; i < len(ancestors) && i < maxAncestors; i++ {
		parent, _ := s.models.Load(ancestors[i]) // one that is gone has no parents
		for _, id := range parentsOf(parent) {
			if !slices.Contains(ancestors, id) {
				ancestors = append(ancestors, id)
			}
		}
	}
	return slices.Contains(ancestors, ancestor)
}

// HasConnected reports whether the instrument has said what it is, so that Fits can hold a model to all of it.
func (s *Selection) HasConnected() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.connected
}
