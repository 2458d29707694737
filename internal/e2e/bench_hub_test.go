package e2e

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	paho "github.com/eclipse/paho.mqtt.golang"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"spectrad/internal/api"
	"spectrad/internal/connect/mqtt"
	"spectrad/internal/e2e/testenv/postgres"
	"spectrad/internal/hub"
	"spectrad/internal/hub/database"
	"spectrad/internal/hub/overview"
	"spectrad/internal/record"
)

const (
	benchStations = 1000
	benchIngested = 200_000
)

// madeUpFleet repeats one station's real result and status under the names of many, which take turns.
type madeUpFleet struct {
	result record.Result
	status api.Status
}

func newMadeUpFleet(b *testing.B) madeUpFleet {
	s := newSite(b, leafInstrument(b)("", ""))
	station := s.start()
	defer station.stop()
	return madeUpFleet{result: s.scan().Result, status: s.currentStatus()}
}

func benchStation(n int) string { return fmt.Sprintf("station-%03d", n%benchStations) }

func benchStore(n int) string { return fmt.Sprintf("01JB%022d", n%benchStations) }

// benchSample is the nth result's. Each station numbers its own samples.
func benchSample(n int) string { return fmt.Sprintf("B%d-%d", n%benchStations, n/benchStations) }

func (f madeUpFleet) nth(n int) mqtt.Message {
	r := f.result
	r.Station = benchStation(n)
	r.Store = benchStore(n)
	r.Seq = uint64(n/benchStations + 1)
	r.Sample = benchSample(n)
	r.Time = r.Time.Add(time.Duration(n) * time.Millisecond)
	text, _ := json.Marshal(r)
	return mqtt.Message{Topic: mqtt.ResultTopic(r.Station, r.Instrument), Payload: text, Size: len(text)}
}

// results has benchIngested of them.
func (f madeUpFleet) results(first int) (messages []mqtt.Message) {
	for n := range benchIngested {
		messages = append(messages, f.nth(first+n))
	}
	return messages
}

// statuses are those of a fleet that has made so many results.
func (f madeUpFleet) statuses(results int) (messages []mqtt.Message) {
	for n := range benchStations {
		s := f.status
		s.Station = benchStation(n)
		s.Store = benchStore(n)
		s.Seq = uint64(results / benchStations)
		text, _ := json.Marshal(s)
		messages = append(messages, mqtt.Message{Topic: mqtt.StationTopic(s.Station, mqtt.StatusTopic), Payload: text})
	}
	return messages
}

// queue returns once the broker has the messages for the sessions that wait.
func (m *mosquitto) queue(b *testing.B, messages []mqtt.Message) {
	client := bareClient(b, m.port)
	defer client.Disconnect(250)
	for some := range slices.Chunk(messages, 1000) {
		var last paho.Token
		for _, message := range some {
			last = client.Publish(message.Topic, 1, false, message.Payload)
		}
		awaitToken(b, last)
	}
}

// BenchmarkHub times a hub against a bare subscriber and a bare bulk insert, and then on a large archive.
// SPECTRAD_BENCH_RESULTS gives that another size.
func BenchmarkHub(b *testing.B) {
	size, err := strconv.Atoi(os.Getenv("SPECTRAD_BENCH_RESULTS"))
	if err != nil {
		size = 10_000_000
	}
	fleet := newMadeUpFleet(b)
	measure := func(b *testing.B, newURL func(name string) string) {
		for b.Loop() {
			messages := fleet.results(0)
			b.ReportMetric(float64(timeBareSubscriber(b, messages)), "subscriber-ns")
			b.ReportMetric(float64(timeBareInsert(b, newHub(b, newURL("bare"), brokerSection(1)), messages)), "insert-ns")
			broker := startMosquitto(b)
			h := newHub(b, newURL("archive"), broker.section())
			h.start().stop()
			broker.queue(b, messages)
			took, running := h.timeIngest(messages[len(messages)-1])
			running.stop()
			b.ReportMetric(float64(took), "ingest-ns")
			h.wantCount(benchIngested)
			measureLargeArchive(b, h, broker, fleet, max(size, 2*benchIngested))
		}
	}
	b.Run("sqlite", func(b *testing.B) { measure(b, func(string) string { return "" }) })
	b.Run("postgres", func(b *testing.B) {
		server := postgres.New(b)
		measure(b, func(name string) string { return server.Create(name, "template1") })
	})
}

// timeBareSubscriber is paho as it comes, which counts what has waited in its session.
func timeBareSubscriber(b *testing.B, messages []mqtt.Message) time.Duration {
	broker := startMosquitto(b)
	defer broker.kill()
	var count atomic.Int64
	all := make(chan struct{})
	options := paho.NewClientOptions().AddBroker(fmt.Sprint("tcp://127.0.0.1:", broker.port)).SetClientID("subscriber").SetCleanSession(false).
		SetLogger(slog.New(slog.DiscardHandler)).SetDefaultPublishHandler(func(paho.Client, paho.Message) {
		if count.Add(1) == int64(len(messages)) {
			close(all)
		}
	})
	client := paho.NewClient(options)
	awaitToken(b, client.Connect())
	awaitToken(b, client.Subscribe(mqtt.ResultTopic("+", "+"), 1, nil))
	client.Disconnect(250)
	broker.queue(b, messages)
	client = paho.NewClient(options)
	began := time.Now()
	awaitToken(b, client.Connect())
	defer client.Disconnect(250)
	select {
	case <-all:
	case <-time.After(waitTimeout):
		b.Fatalf("the bare subscriber has %d messages", count.Load())
	}
	return time.Since(began)
}

// timeBareInsert has the rows in memory, and commits as many at a time as the hub does at most.
func timeBareInsert(b *testing.B, h *hubSite, messages []mqtt.Message) time.Duration {
	check(b, os.Mkdir(filepath.Join(h.dir, "hub"), 0o700))
	db := h.open()
	defer db.Close()
	check(b, db.Migrate(b.Context()))
	var table database.Table
	var rows [][]any
	for _, m := range messages {
		// A classifier's result has one row.
		for into, row := range database.Read(m).Rows {
			table = into
			rows = append(rows, row)
		}
	}
	conn, err := db.Pool().Conn(b.Context())
	check(b, err)
	defer conn.Close()
	insert := insertRows
	if !db.IsFile() {
		insert = copyRows
	}
	began := time.Now()
	for some := range slices.Chunk(rows, hub.MaxBatch) {
		insert(b, conn, table, some)
	}
	return time.Since(began)
}

// insertRows is SQLite's quickest way: one prepared statement, in one transaction.
func insertRows(b *testing.B, conn *sql.Conn, into database.Table, rows [][]any) {
	tx, err := conn.BeginTx(b.Context(), nil)
	check(b, err)
	marks := strings.Repeat(",?", len(into.Columns))[1:]
	statement, err := tx.Prepare(fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", into.Name, strings.Join(into.Columns, ","), marks))
	check(b, err)
	defer statement.Close()
	for _, row := range rows {
		if _, err := statement.Exec(row...); err != nil {
			b.Fatal(err)
		}
	}
	check(b, tx.Commit())
}

// copyRows is PostgreSQL's.
func copyRows(b *testing.B, conn *sql.Conn, into database.Table, rows [][]any) {
	check(b, conn.Raw(func(driver any) error {
		_, err := driver.(*stdlib.Conn).Conn().CopyFrom(b.Context(), pgx.Identifier{into.Name}, into.Columns, pgx.CopyFromRows(rows))
		return err
	}))
}

// timeIngest starts the hub, and times it until the last of the messages that wait for it is committed.
func (h *hubSite) timeIngest(last mqtt.Message) (time.Duration, *process) {
	var result record.Result
	check(h.t, json.Unmarshal(last.Payload, &result))
	db := h.open()
	defer db.Close()
	running := h.launch()
	eventually(h.t, "the hub runs", func() bool { return strings.Contains(running.stderr.String(), "the hub is running") })
	began := time.Now()
	eventually(h.t, "the last result is archived", func() bool {
		const query = `SELECT seq FROM results WHERE station = $1 AND store = $2 AND seq = $3`
		return db.Pool().QueryRow(query, result.Station, result.Store, result.Seq).Scan(new(int64)) == nil
	})
	return time.Since(began), running
}

func (h *hubSite) wantCount(results int) {
	h.t.Helper()
	fleet := jsonLines[database.Fleet](h.t, h.do("status", "--json"))[0]
	if fleet.Tally != (database.Tally{Results: uint64(results)}) || len(fleet.Stations) != benchStations {
		h.t.Fatalf("%d stations have %+v, want %d results", len(fleet.Stations), fleet.Tally, results)
	}
}

func (h *hubSite) addPage() {
	text, err := os.ReadFile(h.config)
	check(h.t, err)
	writeFile(h.t, h.dir, "hub.toml", strings.Replace(string(text), "[hub]", "[hub]\nlisten = '127.0.0.1:0'", 1))
}

// timePage makes a call as the page does, while the hub is still summing the archive.
func timePage[Reply any](b *testing.B, h *hubSite, call, metric string) (reply Reply) {
	base, token, _ := strings.Cut(pageAddress.FindStringSubmatch(h.do("status"))[1], "#token=")
	request, err := http.NewRequestWithContext(b.Context(), http.MethodGet, base+"api/hub/"+call, nil)
	check(b, err)
	request.Header.Set("Authorization", "Bearer "+token)
	began := time.Now()
	response, err := http.DefaultClient.Do(request)
	check(b, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		b.Fatalf("%s: %s", call, response.Status)
	}
	check(b, json.NewDecoder(response.Body).Decode(&reply))
	b.ReportMetric(float64(time.Since(began)), metric)
	return reply
}

// measureLargeArchive fills the archive without the broker, but for its last results and every station's status.
func measureLargeArchive(b *testing.B, h *hubSite, broker *mosquitto, fleet madeUpFleet, size int) {
	db := h.open()
	defer db.Close()
	batches := make(chan []database.Message, 1)
	go func() {
		defer close(batches)
		for n := benchIngested; n < size-benchIngested && b.Context().Err() == nil; {
			var batch []database.Message
			for end := min(n+benchIngested/4, size-benchIngested); n < end; n++ {
				batch = append(batch, database.Read(fleet.nth(n)))
			}
			batches <- batch
		}
	}()
	began := time.Now()
	ingester := db.Ingester()
	for batch := range batches {
		_, err := ingester.Ingest(b.Context(), batch)
		check(b, err)
	}
	b.ReportMetric(float64(time.Since(began)), "fill-ns")

	h.addPage()
	last := fleet.results(size - benchIngested)
	broker.queue(b, slices.Concat(fleet.statuses(size-benchIngested), last))
	took, running := h.timeIngest(last[len(last)-1])
	b.ReportMetric(float64(took), "large-ingest-ns")

	if state := timePage[overview.Fleet](b, h, "fleet", "fleet-ns"); state.Total != benchStations {
		b.Fatalf("the page has %d stations", state.Total)
	}
	found := timePage[database.Page](b, h, "search?sample="+benchSample(size/3), "search-ns").Results
	if len(found) != 1 || found[0].Sample != benchSample(size/3) {
		b.Fatalf("the search finds %+v", found)
	}
	timePage[database.Page](b, h, "search?words=nowhere", "words-ns")
	began = time.Now()
	printed := h.do("results", "--json", "--sample", benchSample(size/2))
	b.ReportMetric(float64(time.Since(began)), "command-ns")
	if printed != string(fleet.nth(size/2).Payload)+"\n" {
		b.Fatalf("the command finds %q", printed)
	}
	b.ReportMetric(running.memory("VmHWM"), "MB")
	running.stop()
	b.ReportMetric(float64(running.cmd.ProcessState.UserTime()+running.cmd.ProcessState.SystemTime()), "large-ingest-cpu-ns")
	h.wantCount(size)
}
