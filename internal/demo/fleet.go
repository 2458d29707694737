package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"net/url"
	"time"

	paho "github.com/eclipse/paho.mqtt.golang"

	"spectrad/internal/api"
	"spectrad/internal/config"
	"spectrad/internal/connect/mqtt"
	"spectrad/internal/hub/database"
	"spectrad/internal/modelstore"
	"spectrad/internal/record"
)

// The made-up stations that have something wrong.
const (
	drifting = "mill-east"
	alarmed  = "silo-2"
	lagging  = "river-quay"
	offline  = "rail-yard"
)

var intakes = []string{"harbour", drifting, "mill-west", offline, lagging, "silo-1", alarmed}

const (
	day = 24 * time.Hour
	// The past is played with a truck at each station every pastPace, and the present with one every livePace.
	history  = 28 * day
	pastPace = 3 * time.Hour
	livePace = 3 * time.Second
	// The drift begins driftFor ago, and adds driftPerDay percent of protein.
	driftFor    = 12 * day
	driftPerDay = 0.09
	offlineFor  = 5 * time.Hour
	// unsent is how many results the lagging station is behind.
	unsent = 140

	wheatModel = "5d1c0a7e93b24f68"
	trialModel = "a94be2170c6d385f"
)

// intake is a made-up station, which publishes as a real one does.
type intake struct {
	name, version string
	began         time.Time
	random        *rand.Rand
	seq           uint64
	control       record.ControlReading
}

type fleet []*intake

func newFleet(version string) (f fleet) {
	began := time.Now()
	for n, name := range intakes {
		f = append(f, &intake{name: name, version: version, began: began, random: rand.New(rand.NewPCG(1, uint64(n)))})
	}
	return f
}

// round has each station measure once.
func (f fleet) round(at time.Time) (messages []mqtt.Message) {
	add := func(topic string, message any) {
		text, _ := json.Marshal(message) // plain values always encode
		messages = append(messages, mqtt.Message{Topic: topic, Payload: text, Size: len(text)})
	}
	for _, in := range f {
		if in.name == offline && in.began.Sub(at) < offlineFor {
			continue
		}
		add(mqtt.ResultTopic(in.name, "nir"), in.measure(at))
		add(mqtt.StationTopic(in.name, mqtt.StatusTopic), in.status(at))
	}
	return messages
}

// archivePast puts the weeks before the demo straight into the archive.
func (f fleet) archivePast(ctx context.Context, c config.Hub) error {
	db, err := database.Open(c)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := db.Migrate(ctx); err != nil {
		return err
	}
	var past []database.Message
	for ago := history; ago > 0; ago -= pastPace {
		for _, m := range f.round(f[0].began.Add(-ago)) {
			// As a retained one, a status counts as heard at its own time.
			m.Retained = true
			past = append(past, database.Read(m))
		}
	}
	_, err = db.Ingester().Ingest(ctx, past)
	return err
}

// play publishes until ctx ends.
func (f fleet) play(ctx context.Context, broker *url.URL) error {
	settings := paho.NewClientOptions().AddBroker(broker.String()).SetClientID("demo-fleet").SetLogger(slog.New(slog.DiscardHandler))
	client := paho.NewClient(settings)
	if err := await(ctx, client.Connect()); err != nil {
		return err
	}
	defer client.Disconnect(0)
	for {
		for _, m := range f.round(time.Now()) {
			if err := await(ctx, client.Publish(m.Topic, 1, false, m.Payload)); err != nil {
				return err
			}
		}
		select {
		case <-time.After(livePace):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func await(ctx context.Context, token paho.Token) error {
	select {
	case <-token.Done():
		return token.Error()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// bias is the instrument's error in protein.
func (in *intake) bias(at time.Time) float64 {
	if in.name != drifting {
		return 0
	}
	return driftPerDay * max(float64(at.Sub(in.began)+driftFor)/float64(day), 0)
}

func (in *intake) store() string { return "demo-" + in.name }

func percentage(value float64) record.ValueAnswer {
	const halfInterval = 0.3
	estimate := record.Estimate{Value: value, Low: value - halfInterval, High: value + halfInterval}
	return record.ValueAnswer{Status: record.OK, Value: &value, Estimate: &estimate, Unit: "%"}
}

func (in *intake) measure(at time.Time) record.Result {
	in.seq++
	season := 0.2 * math.Sin(float64(at.Sub(in.began))/float64(4*day))
	answer := record.Answer{
		Sample: fmt.Sprintf("%s-%04d", in.name, in.seq), Product: "wheat", Model: wheatModel, ModelName: "synthetic wheat", Status: record.OK,
		Values: record.Values{
			"protein":  percentage(12.2 + season + 0.4*in.random.NormFloat64() + in.bias(at)),
			"moisture": percentage(13.5 - season + 0.5*in.random.NormFloat64()),
		},
	}
	if in.random.Float64() < 0.03 {
		answer.Status = record.BadScan
		answer.Reason = "the sample moved during the scan"
		answer.Code = record.Moving
		answer.Values = nil
	}
	ticket := map[string]string{"truck": fmt.Sprintf("T-%03d", in.random.IntN(200))}
	origin := record.Origin{Station: in.name, Store: in.store(), Instrument: "nir"}
	return record.NewResult(origin, in.seq, at, record.Acquisition{Scans: 10, Attached: ticket}, answer)
}

func (in *intake) status(at time.Time) api.Status {
	plan := record.ControlPlan{Name: "sealed wheat", Every: 12 * time.Hour, MaxDeviation: 0.03}
	if at.Sub(in.control.Time) >= plan.Every {
		registered := *percentage(12).Estimate
		in.control = record.ControlReading{Time: at, Name: plan.Name, Deviation: 0.003 + 0.002*in.random.Float64() + in.bias(at)/50}
		protein := registered.Value + 0.05*in.random.NormFloat64() + in.bias(at)
		in.control.Values = []record.ControlValue{{Product: "wheat", Column: "protein", Unit: "%", Registered: registered, Value: protein}}
	}
	instrument := api.Instrument{
		Name: "nir", Driver: "synthetic", Simulated: true, State: api.Ready, Product: "wheat", Model: wheatModel, ModelName: "synthetic wheat",
		Lamp: 0.97, Control: &api.Control{ControlPlan: plan, Latest: in.control},
		Reference: &record.ReferenceUse{White: 1, AgeSeconds: (at.Unix() + 400*int64(len(in.name))) % 3600},
	}
	status := api.Status{Schema: record.Schema, Station: in.name, Online: true, Version: in.version, Time: at, Store: in.store(), Seq: in.seq}
	switch in.name {
	case alarmed:
		instrument.Lamp = 0.68
		status.Alarms = []api.Alarm{{Name: "lamp_fading", Instrument: "nir", Message: "the lamp gives 68% of its first light", Since: in.began}}
	case lagging:
		status.Seq += unsent
	case offline:
		status.Online = in.began.Sub(at) >= offlineFor+pastPace
	case "harbour":
		instrument.Trial = &modelstore.Trial{Model: trialModel, Samples: int(in.seq), Disagreements: int(in.seq) / 40}
	}
	status.Instruments = []api.Instrument{instrument}
	return status
}
