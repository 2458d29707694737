// Package metrics shows a station's status to Prometheus and to health checks.
// It shows counts and levels, and never a sample's name or one answer by itself.
package metrics

import (
	"encoding/json"
	"maps"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"spectrad/internal/api"
	"spectrad/internal/record"
)

// maxScrapes at once allow for a pair of Prometheus servers, and bound what a flood of requests costs.
const maxScrapes = 4

// Handler serves /metrics and /health.
func Handler(status func() api.Status) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector(status), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapes, DisableCompression: true}))
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) {
		names := []string{}
		for _, alarm := range status().Alarms {
			names = append(names, alarm.Name)
		}
		w.Header().Set("Content-Type", "application/json")
		if len(names) > 0 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"healthy": len(names) == 0, "alarms": names}) // it fails only if the caller has gone
	})
	return mux
}

// collector reads the status afresh for each scrape.
type collector func() api.Status

// Describe names nothing in advance, since alarms come and go.
func (collector) Describe(chan<- *prometheus.Desc) {}

// emitter sends metrics that share labels.
type emitter struct {
	out    chan<- prometheus.Metric
	labels prometheus.Labels
}

func (e emitter) with(labels prometheus.Labels) emitter { return emitter{out: e.out, labels: labels} }

func (e emitter) send(kind prometheus.ValueType, name, help string, value float64) {
	e.out <- prometheus.MustNewConstMetric(prometheus.NewDesc("spectrad_"+name, help, nil, e.labels), kind, value)
}

func (e emitter) gauge(name, help string, value float64) {
	e.send(prometheus.GaugeValue, name, help, value)
}

func flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}

func (c collector) Collect(out chan<- prometheus.Metric) {
	status := c()
	station := emitter{out: out}
	names := prometheus.Labels{"station": status.Station, "version": status.Version, "store": status.Store}
	station.with(names).gauge("info", "The station's names.", 1)
	station.gauge("seq", "The number of the latest result.", float64(status.Seq))
	station.gauge("disk_used_bytes", "What results and session files take.", float64(status.Disk.Used))
	station.gauge("disk_budget_bytes", "What they may take.", float64(status.Disk.Budget))
	station.gauge("disk_free_bytes", "What the disk has left.", float64(status.Disk.Free))
	station.gauge("alarms", "Alarms that are raised.", float64(len(status.Alarms)))
	for _, alarm := range status.Alarms {
		station.with(prometheus.Labels{"alarm": alarm.Name, "instrument": alarm.Instrument}).gauge("alarm", "An alarm that is raised.", 1)
	}
	if mqtt := status.MQTT; mqtt != nil {
		station.gauge("mqtt_connected", "Whether the broker is connected.", flag(mqtt.Connected))
		station.gauge("mqtt_backlog", "Results that the broker has not acknowledged.", float64(mqtt.Backlog))
		station.gauge("mqtt_held", "Results that the broker keeps refusing.", float64(mqtt.Held))
	}
	for name, output := range status.Outputs {
		e := station.with(prometheus.Labels{"output": name})
		e.gauge("output_connected", "Whether an output other than MQTT is connected.", flag(output.Connected))
		e.gauge("output_backlog", "Results that it has not delivered.", float64(output.Backlog))
		e.gauge("output_held", "Results that it keeps having refused.", float64(output.Held))
	}
	for _, instrument := range status.Instruments {
		collectInstrument(station, instrument)
	}
}

func collectInstrument(station emitter, in api.Instrument) {
	e := station.with(prometheus.Labels{"instrument": in.Name})
	e.gauge("instrument_ready", "Whether the instrument can measure.", flag(in.State == api.Ready))
	for _, status := range []record.Status{record.OK, record.Ambiguous, record.Unknown, record.BadScan} {
		byStatus := station.with(prometheus.Labels{"instrument": in.Name, "status": string(status)})
		byStatus.send(prometheus.CounterValue, "results_total", "Results since the station started.", float64(in.Results[status]))
	}
	if in.Reference != nil {
		e.gauge("white_age_seconds", "The age of the latest white.", float64(in.Reference.AgeSeconds))
	}
	if in.Lamp > 0 {
		e.gauge("lamp_ratio", "The latest white's level over the first one's.", in.Lamp)
	}
	if in.NoiseRise > 0 {
		e.gauge("noise_ratio", "The latest white's noise over the first one's.", in.NoiseRise)
	}
	if in.Control != nil {
		e.gauge("control_deviation_ratio", "How differently the control sample reads.", in.Control.Latest.Deviation)
		for _, v := range in.Control.Latest.Values {
			station.with(prometheus.Labels{"instrument": in.Name, "product": v.Product, "value": v.Column}).
				gauge("control_value_difference", "A value of the control sample, less the registered one.", v.Value-v.Registered.Value)
		}
	}
	for _, totals := range in.Values {
		collectValue(station, in.Name, totals)
	}
}

// collectValue gives a sum and a count, from which a query takes the mean over any time.
func collectValue(station emitter, instrument string, t api.ValueTotals) {
	labels := prometheus.Labels{"instrument": instrument, "product": t.Product, "value": t.Column, "unit": t.Unit}
	e := station.with(labels)
	e.gauge("value_sum", "The sum of the values that were ok, since the station started.", t.Sum)
	e.send(prometheus.CounterValue, "values_failed_total", "Values beyond their product's limits.", float64(t.Failed))
	for _, status := range []record.Status{record.OK, record.Ambiguous, record.Unknown, record.BadScan} {
		byStatus := maps.Clone(labels)
		byStatus["status"] = string(status)
		station.with(byStatus).send(prometheus.CounterValue, "values_total", "Values since the station started.", float64(t.Statuses[status]))
	}
}
