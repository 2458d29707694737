package modelstore

import (
	"encoding/json"
	"log/slog"
	"sync"

	"spectrad/pipeline"
	"spectrad/store"
)

// choice is what the store remembers.
type choice struct {
	// Configured is the model that the configuration named when this was chosen.
	Configured string `json:"configured"`
	Models
}

// use ends any trial, since its counts were against the model before.
func (c *choice) use(id string) {
	if id == c.Current {
		return
	}
	c.Previous = c.Current
	c.Current = id
	c.Trial = nil
}

// slot holds one product's models. Whoever changes it holds its selection's changing.
type slot struct {
	models     Store
	note       store.NoteKey
	instrument string
	terms      pipeline.ProductTerms

	// mu is held only to read or swap the fields after it.
	mu             sync.Mutex
	choice         choice
	current, trial *pipeline.Model
}

// open takes up the earlier choice, or the configured model if that is new.
func (s *slot) open(in Instrument, configured *pipeline.Model, path string, log *slog.Logger) error {
	if err := s.readChoice(); err != nil {
		return err
	}
	if err := s.models.ensure(configured); err != nil {
		return err
	}
	next := s.choice
	current, usable := s.recall(in, next.Current, configured)
	reconfigured := next.Configured != configured.ID()
	author := authorOfFile(path)
	if !usable && !reconfigured {
		author = Author{Via: ViaConfiguration, Reason: "the model that was switched to is gone, or no longer fits"}
		log.Warn("the model that was switched to is gone or no longer fits, so the configured one is in use", "model", next.Current)
	}
	if reconfigured || !usable {
		current = configured
		next.Configured = configured.ID()
		next.use(configured.ID())
	}
	if current != configured {
		log.Info("the model that was switched to stays in use, since the configured one has not changed", "model", next.Current)
	}
	var changes []Changed
	if next.Current != s.choice.Current {
		changes = append(changes, Changed{Action: Use, Model: next.Current, Author: author})
	}
	if changes != nil && s.choice.Current != "" {
		log.Warn("another model is in use", "model", next.Current, "before", s.choice.Current, "why", author.Reason)
	}
	if next.Trial == nil {
		return s.adopt(next, current, nil, changes...)
	}
	trial, usable := s.recall(in, next.Trial.Model, configured)
	if !usable {
		author = Author{Via: ViaConfiguration, Reason: "the model on trial is gone, or no longer fits"}
		changes = append(changes, Changed{Action: EndTrial, Model: next.Trial.Model, Author: author})
		next.Trial = nil
	}
	return s.adopt(next, current, trial, changes...)
}

func (s *slot) readChoice() error {
	note, err := s.models.Results.Note(s.note)
	if err != nil || note == nil {
		return err
	}
	return json.Unmarshal(note, &s.choice)
}

// recall loads a model that was chosen earlier, unless it is gone or no longer fits.
func (s *slot) recall(in Instrument, id string, configured *pipeline.Model) (model *pipeline.Model, usable bool) {
	if id == configured.ID() {
		return configured, true
	}
	model, err := s.models.Load(id)
	if err != nil || Fit(model, in) != nil || s.terms.Serves(model) != nil {
		return nil, false
	}
	return model, true
}

// adopt switches only once the choice is on the disk, together with its entries in the history.
func (s *slot) adopt(next choice, current, trial *pipeline.Model, changes ...Changed) error {
	if next != s.snapshot() {
		if err := s.commit(next, changes); err != nil {
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.choice = next
	s.current = current
	s.trial = trial
	return nil
}

func (s *slot) commit(next choice, changes []Changed) error {
	note, err := json.Marshal(next)
	if err != nil {
		return err
	}
	all := store.Change{Notes: store.Notes{s.note: note}}
	for _, change := range changes {
		change.Instrument = s.instrument
		change.Product = s.terms.Name
		change.Before = s.snapshot().Current
		line, err := s.models.line(change)
		if err != nil {
			return err
		}
		all.Lines = append(all.Lines, line)
	}
	_, err = s.models.Results.Commit(all)
	return err
}

func (s *slot) snapshot() choice {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.choice
}

// loaded gives the models of the choice. Either may be nil.
func (s *slot) loaded() (current, trial *pipeline.Model) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current, s.trial
}

// inUse gives the product with the models that judge each sample, and the one on trial, which may be nil.
func (s *slot) inUse() (product pipeline.Product, trial *pipeline.Model) {
	current, trial := s.loaded()
	return pipeline.Product{ProductTerms: s.terms, Models: pipeline.PanelOf(current)}, trial
}
