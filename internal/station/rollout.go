package station

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"spectrad/internal/connect/mqtt"
	"spectrad/internal/connect/rollout"
	"spectrad/internal/datadir/export"
	"spectrad/internal/modelstore"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/internal/workflow/evidence"
	"spectrad/store/session"
)

// orderedOutput is the MQTT output of a station that takes a hub's orders.
type orderedOutput struct {
	*mqtt.Output
	agent *rollout.Agent
}

func (o orderedOutput) Run(ctx context.Context) {
	var running sync.WaitGroup
	running.Go(func() { o.agent.Run(ctx) })
	o.Output.Run(ctx)
	running.Wait()
}

// withOrders gives the MQTT output, which takes orders only if the configuration names a hub's key.
func (s *Station) withOrders() (Output, error) {
	section := s.config.MQTT
	if section.HubKey == "" {
		return s.mqtt, nil
	}
	key, err := evidence.TrustedKey(string(section.HubKey))
	if err != nil {
		_ = s.mqtt.Close()
		return nil, ConfigError{fmt.Errorf("mqtt.hub_key: %w", err)}
	}
	agent, err := rollout.NewAgent(rollout.Options{
		ID: s.config.Station.ID, Key: key, Models: section.TakeModels, Recordings: section.SendRecordings,
		Station: ordered{s}, Broker: s.mqtt, Store: s.store, Log: s.log,
	})
	if err != nil {
		_ = s.mqtt.Close()
		return nil, err
	}
	s.mqtt.OnOrder(agent)
	return orderedOutput{Output: s.mqtt, agent: agent}, nil
}

// ordered is the station as a hub's orders see it.
type ordered struct{ station *Station }

// productsOrNone has the empty name for an instrument without products.
func (u *unit) productsOrNone() []string {
	if products := u.models.Products(); products != nil {
		return products
	}
	return []string{""}
}

func (o ordered) Slots() (slots []rollout.Slot) {
	for _, u := range o.station.units {
		for _, product := range u.productsOrNone() {
			slots = append(slots, rollout.Slot{
				Instrument: u.Name(), Product: product, Models: u.models.ModelsOf(product), Adjusted: u.models.UsesOwnAdjustment(product),
			})
		}
	}
	return slots
}

// unitFor never takes the product that happens to be in use for one that the order does not name.
func (o ordered) unitFor(order rollout.Order) (*unit, error) {
	var found []*unit
	var all []string
	for _, u := range o.station.units {
		products := u.productsOrNone()
		all = append(all, strings.TrimSpace(u.Name()+" "+strings.Join(products, ", ")))
		isNamed := order.Instrument == "" || strings.EqualFold(u.Name(), order.Instrument)
		if isNamed && slices.ContainsFunc(products, func(name string) bool { return spectrum.Fold(name) == spectrum.Fold(order.Product) }) {
			found = append(found, u)
		}
	}
	has := strings.Join(all, "; ")
	switch len(found) {
	case 0:
		return nil, record.Problemf(record.NoSuchProduct, "the station has no such instrument and product: it has %s", has)
	case 1:
		return found[0], nil
	}
	return nil, record.Problemf(record.Invalid, "several instruments could be meant: name each as STATION/INSTRUMENT. The station has %s", has)
}

func (o ordered) Ready(order rollout.Order) bool {
	u, err := o.unitFor(order)
	return err != nil || u.models.HasConnected()
}

func (o ordered) HasModel(id string) bool {
	_, err := o.station.modelStore().Load(id)
	return err == nil
}

var orderedActions = map[rollout.Action]modelstore.Action{
	rollout.Trial: modelstore.Try, rollout.Use: modelstore.Use, rollout.Back: modelstore.RollBack,
}

func (o ordered) ChangeModel(order rollout.Order, file []byte) error {
	u, err := o.unitFor(order)
	if err != nil {
		return err
	}
	if file != nil {
		if _, err := u.models.Offer(file); err != nil {
			return fmt.Errorf("%w; the model in use stays", err)
		}
	}
	return u.models.Obey(modelstore.Ordered{
		Product: order.Product, Action: orderedActions[order.Action], Model: order.Model, ReplaceAdjusted: order.ReplaceAdjusted,
		Author: modelstore.Author{By: order.By, Reason: order.Reason, Via: modelstore.ViaHub},
	})
}

func (o ordered) Recording(ctx context.Context, order rollout.Order) ([]byte, error) {
	s := o.station
	if order.Store != s.store.ID() {
		return nil, record.Problemf(record.NoResultMatches, "the station's store is %s now, whose results have other numbers", s.store.ID())
	}
	recording, err := s.recording("")
	if err != nil {
		return nil, err
	}
	var excerpt boundedExcerpt
	job := export.Job{What: "session", Extension: session.Extension}
	_, _, err = job.Write(ctx, &excerpt, s.store.Search(ctx, record.Filter{From: order.Seq, To: order.Seq}), recording)
	return excerpt.written.Bytes(), err
}

type boundedExcerpt struct{ written bytes.Buffer }

func (b *boundedExcerpt) Write(p []byte) (int, error) {
	if b.written.Len()+len(p) > rollout.MaxRecording {
		return 0, record.Problemf(record.RecordingTooLarge, "the recording has over %d MiB: run `spectrad export session` at the station",
			rollout.MaxRecording>>20)
	}
	return b.written.Write(p)
}
