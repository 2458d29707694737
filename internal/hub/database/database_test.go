package database

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"spectrad/internal/config"
	"spectrad/internal/connect/mqtt"
	"spectrad/internal/connect/receipt"
	"spectrad/internal/e2e/testenv/postgres"
	"spectrad/internal/record"
)

// archive is a database under test.
type archive struct {
	*DB
	t testing.TB
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// openArchive migrates as two hubs that start at once do.
func openArchive(t testing.TB, c config.Hub) archive {
	t.Helper()
	var db *DB
	var starting sync.WaitGroup
	for range 2 {
		opened, err := Open(c)
		check(t, err)
		t.Cleanup(func() { _ = opened.Close() })
		starting.Go(func() {
			if err := opened.Migrate(t.Context()); err != nil {
				t.Error(err)
			}
		})
		db = opened
	}
	starting.Wait()
	return archive{DB: db, t: t}
}

func TestBothDatabases(t *testing.T) {
	t.Parallel()
	server := postgres.New(t)
	for name, test := range map[string]func(*testing.T, archive){
		"tables": testTables, "set_aside": testSetAside, "gaps": testGaps, "parts": testParts,
		"statuses": testStatuses, "search": testSearch, "retiring": testRetiring, "newer": testNewerTables,
	} {
		t.Run("sqlite/"+name, func(t *testing.T) { test(t, openArchive(t, config.Hub{DataDir: config.Path(t.TempDir())})) })
		t.Run("postgres/"+name, func(t *testing.T) {
			t.Parallel()
			test(t, openArchive(t, config.Hub{Database: server.Create(name, "template1")}))
		})
	}
}

func message(topic, payload string) Message {
	return Read(mqtt.Message{Topic: "spectrad/" + topic, Payload: []byte(payload), Size: len(payload)})
}

func resultText(seq int, fields string) string {
	return fmt.Sprintf(`{"schema":1,"station":"a","store":"S","seq":%d,"time":"2027-01-12T08:15:%02d.113Z","instrument":"bench",%s}`,
		seq, seq%60, fields)
}

func resultOf(seq int, fields string) Message {
	return message("a/bench/result", resultText(seq, fields))
}

func plain(seqs ...int) (messages []Message) {
	for _, seq := range seqs {
		messages = append(messages, resultOf(seq, `"status":"ok"`))
	}
	return messages
}

func (a archive) ingest(messages ...Message) []receipt.Receipt {
	a.t.Helper()
	receipts, err := a.Ingester().Ingest(a.t.Context(), messages)
	check(a.t, err)
	return receipts
}

func (a archive) ask(stores ...receipt.Holding) receipt.Receipt {
	a.t.Helper()
	text, _ := json.Marshal(receipt.Query{Station: "a", ID: "q", HasHub: true, Stores: stores})
	return a.ingest(message("a/query", string(text)))[0]
}

func (a archive) fleet() Fleet {
	a.t.Helper()
	fleet, err := a.Fleet(a.t.Context())
	check(a.t, err)
	return fleet
}

// want compares a query's rows, with a bar between their columns.
func (a archive) want(query string, want ...string) {
	a.t.Helper()
	rows, err := a.writer.Query(query)
	check(a.t, err)
	defer rows.Close()
	names, _ := rows.Columns()
	var got []string
	for rows.Next() {
		cells := make([]any, len(names))
		for i := range cells {
			cells[i] = &cells[i]
		}
		check(a.t, rows.Scan(slices.Clone(cells)...))
		var texts []string
		for _, cell := range cells {
			if at, ok := cell.(time.Time); ok {
				cell = timestamp(at)
			}
			texts = append(texts, fmt.Sprint(cell))
		}
		got = append(got, strings.ReplaceAll(strings.Join(texts, "|"), "<nil>", ""))
	}
	if !slices.Equal(got, want) {
		a.t.Errorf("%s:\ngot  %q\nwant %q", query, got, want)
	}
}

func testTables(_ *testing.T, a archive) {
	messages := []Message{
		resultOf(1, `"sample":"B 1\u0000","status":"ok","label":"檀","verdict":"match","later":[1],"model":7,"attached":{"farmer":"Wu"}`),
		resultOf(2, `"status":"ok","value":12.5,"estimate":{"value":12.5,"low":12,"high":13}`),
		resultOf(3, `"status":"unknown","product":"wheat","values":{"oil":{"status":"unknown","value":"none","unit":"%",`+
			`"estimate":{"value":2,"low":1,"high":1e999}}}`),
		resultOf(4, `"kind":"lot","lot":"L1","count":400,"limit":0.95,"purity":{"value":0.98,"low":0.96,"high":1},"verdict":"pass"`),
		resultOf(5, fmt.Sprintf(`"sample":%q,"values":{%[1]q:{}}`, strings.Repeat("檀", 5000))),
	}
	a.ingest(append(messages, messages...)...)
	a.ingest(messages...)
	a.want(`SELECT seq, time, sample, label, model, product FROM results WHERE seq < 4 ORDER BY seq`,
		"1|2027-01-12T08:15:01.113Z|B 1\uFFFD|檀||", "2|2027-01-12T08:15:02.113Z||||", "3|2027-01-12T08:15:03.113Z||||wheat")
	a.want(`SELECT seq, name, status, value, estimate, low, high, unit FROM result_values WHERE seq < 5 ORDER BY seq`,
		"2||ok|12.5|12.5|12|13|", "3|oil|unknown||2|1||%")
	a.want(`SELECT seq, name, value FROM result_fields`, "1|farmer|Wu")
	a.want(`SELECT lot, verdict, kernels, purity_limit, purity_low, mean FROM lots`, "L1|pass|400|0.95|0.96|")
	a.want(`SELECT published FROM results WHERE seq = 1`, string(messages[0].Payload))
	a.want(`SELECT count(*) FROM set_aside`, "0")
}

func testSetAside(t *testing.T, a archive) {
	bad := []Message{
		message("a/bench/result", "{"), message("a/bench/result", "\xff\x00"), message("a/bench/result", "[]"), message("a/bench/result", ""),
		message("a/bench/result", strings.Replace(resultText(1, `"x":1`), `"seq":1`, `"seq":-1`, 1)),
		message("a/bench/result", strings.Replace(resultText(1, `"x":1`), "2027", "0000", 1)),
		message("a b/bench/result", resultText(1, `"x":1`)), message("a/alarm", `{"station":"a"}`),
		message("a/query", `{"station":"a","id":"q","stores":[{"store":"S","sent":9999,"check":{"from":1,"to":9999}}]}`),
		message("b/bench/result", resultText(2, `"x":1`)), message("b/status", `{"station":"a","online":false}`),
		Read(mqtt.Message{Topic: "spectrad/a/bench/result", Payload: []byte("{"), Size: mqtt.MaxMessage + 1}),
		resultOf(1, `"status":"unknown","estimate":{"value":1}`),
	}
	a.ingest(slices.Concat(plain(1), bad, plain(2))...)
	a.ingest(bad...)
	fleet := a.fleet()
	want := map[record.Code]uint64{record.MessageMalformed: 9, record.WrongStation: 2, record.MessageTooLarge: 1, record.ResultConflicts: 1}
	if diff := cmp.Diff(want, fleet.SetAside); diff != "" || fleet.Results != 2 || len(fleet.Stations) != 1 {
		t.Errorf("%s\n%+v", diff, fleet)
	}
	a.want(`SELECT count(*) FROM result_values`, "0")

	var flood []Message
	for n := range keptAside {
		flood = append(flood, message("a/status", fmt.Sprint("noise ", n)))
	}
	a.ingest(flood...)
	a.want(`SELECT count(*), min(number) FROM set_aside`, "1000|14")
}

func testGaps(t *testing.T, a archive) {
	a.ingest(plain(3, 4, 7)...)
	sum := receipt.Checksum(plain(3)[0].Payload) + receipt.Checksum(plain(4)[0].Payload)
	got := a.ask(receipt.Holding{Store: "S", Sent: 9, Gone: receipt.Spans{{From: 1, To: 3}}, Check: &record.Span{From: 3, To: 9}})
	want := receipt.Standing{Store: "S", Through: 4, Missing: receipt.Spans{{From: 5, To: 6}, {From: 8, To: 9}}, Checked: 2, Sum: sum}
	if diff := cmp.Diff(want, got.Stores[0]); diff != "" {
		t.Error(diff)
	}
	// What comes between two queries counts at once, even if it was given up.
	ingester := a.Ingester()
	for _, seq := range []int{3, 1, 6, 11} {
		_, err := ingester.Ingest(t.Context(), plain(seq))
		check(t, err)
	}
	if got := a.fleet().Tally; got != (Tally{Results: 6, Missing: 4, Lost: 1}) {
		t.Errorf("%+v", got)
	}
	// A station that has begun afresh will never send the rest, unless it is restored from a backup.
	a.ask(receipt.Holding{Store: "T"})
	a.want(`SELECT first_seq, last_seq FROM gaps WHERE lost ORDER BY first_seq`, "2|2", "5|5", "8|10")
	got = a.ask(receipt.Holding{Store: "S", Sent: 5, Check: &record.Span{From: 5, To: 5}}, receipt.Holding{Store: "U"})
	if got.Stores[0].Through != 4 || got.Stores[0].Checked != 0 {
		t.Errorf("%+v", got)
	}
}

func testParts(_ *testing.T, a archive) {
	whole := resultText(1, `"kernels":[]`)
	var parts []Message
	for i, piece := range slices.Collect(slices.Chunk([]byte(whole), len(whole)/2+1)) {
		text, _ := json.Marshal(mqtt.Part{Station: "a", Identity: record.Identity{Store: "S", Seq: 1}, Part: i + 1, Parts: 2, Data: piece})
		parts = append(parts, message("a/bench/part", string(text)))
	}
	a.ingest(parts[0], resultOf(1, `"omitted":["kernels"]`))
	a.want(`SELECT published FROM results`)
	a.ingest(parts[0], parts[1], resultOf(1, `"omitted":["kernels"]`))
	a.want(`SELECT published FROM results`, whole)
	a.want(`SELECT (SELECT count(*) FROM parts), (SELECT count(*) FROM set_aside)`, "0|0")
}

func statusAt(minute int, store, fields string) Message {
	return message("a/status", fmt.Sprintf(`{"station":"a","online":true,"store":%q,"seq":2,"time":"2020-01-12T08:%02d:00Z",%s}`,
		store, minute, fields))
}

func testStatuses(t *testing.T, a archive) {
	const alarm = `"alarm":"lamp_fading","instrument":"bench","since":"2020-01-12T08:00:00Z"`
	first := statusAt(1, "S", `"alarms":[{`+alarm+`}],"instruments":[{"name":"bench","model":"m1","reference":{"age_s":30},`+
		`"control":{"latest":{"time":"2020-01-12T07:00:00Z","deviation":0.01}}}]`)
	first.Retained = true
	if invited := a.ingest(first); len(invited) != 1 || invited[0].ID != "" {
		t.Errorf("%+v", invited)
	}
	a.want(`SELECT model, white_taken FROM instruments`, "m1|2020-01-12T08:00:30.000Z")
	a.want(`SELECT alarm, cleared FROM alarms`, "lamp_fading|")
	if s := a.fleet().Stations[0]; s.Presence != Silent || s.Missing != 2 || s.Status.Instruments[0].Model != "m1" {
		t.Errorf("%+v", s)
	}
	// A hub that lags behind another brings the older status last.
	a.ingest(statusAt(3, "S", `"instruments":[{"name":"bench","model":"m2"}]`), first)
	a.want(`SELECT model FROM instruments`, "m2")
	a.want(`SELECT deviation, shift FROM controls`, "0.01|")
	a.want(`SELECT cleared FROM alarms`, "2020-01-12T08:03:00.000Z")
	a.ingest(message("a/alarm", `{"station":"a","time":"2020-01-12T08:02:00Z","state":"cleared",`+alarm+`}`))
	a.want(`SELECT cleared FROM alarms`, "2020-01-12T08:02:00.000Z")
	invited := a.ingest(message("a/status", `{"station":"a","online":false}`))
	if len(invited) > 0 || a.fleet().Stations[0].Presence != Offline {
		t.Errorf("%+v", invited)
	}
}

func testSearch(t *testing.T, a archive) {
	var messages []Message
	for seq := range 2*pageResults + 1 {
		messages = append(messages, plain(seq+10)...)
	}
	// PostgreSQL's COPY takes the first batch, and fails on the second.
	a.ingest(messages[:copyFrom]...)
	a.ingest(append(messages,
		resultOf(1, `"sample":"Log 1","status":"unknown","lot":"50%"`), resultOf(2, `"sample":"LOG1","status":"ok","verdict":"match"`),
		resultOf(3, `"sample":"log 12","status":"ok","lot":"50x","product":"Wheat","conformity":"pass","attached":{"farmer":"Wu"}`))...)
	at := time.Date(2027, 1, 12, 8, 15, 2, 0, time.UTC)
	for want, filter := range map[string]record.Filter{
		"[1 2]": {Sample: "log1"}, "[1]": {Words: []string{"og 50%"}}, "[2]": {Verdicts: []record.Verdict{record.Match}},
		"[2 3]": {Statuses: []record.Status{record.OK}, To: 9, Instrument: "BENCH"}, "[3]": {Words: []string{"log"}, Last: 1},
		"[2 62]": {Since: at, Until: at.Add(time.Second), To: 100}, "[]": {Sample: "log"},
		"[3] ": {Product: "wheat", Attached: []string{"Farmer=wu"}, Verdicts: []record.Verdict{record.Pass}}, "[] ": {Product: "whea"},
	} {
		if got := fmt.Sprint(a.seqs(Filter{Filter: filter})); got != strings.TrimSpace(want) {
			t.Errorf("%+v gives %s, want %s", filter, got, want)
		}
	}
	if got := a.seqs(Filter{Filter: record.Filter{Until: at.Add(time.Hour)}}); len(got) != len(messages)+3 {
		t.Errorf("by time there are %v", got)
	}
	for station, want := range map[string]int{"": len(messages) + 3, "a": len(messages) + 3, "b": 0} {
		if got := a.seqs(Filter{Station: station}); len(got) != want || !slices.IsSorted(got) {
			t.Errorf("station %q has %v", station, got)
		}
	}
}

func (a archive) seqs(filter Filter) (seqs []uint64) {
	for text, err := range a.Results(a.t.Context(), filter) {
		check(a.t, err)
		var is record.Identity
		check(a.t, json.Unmarshal(text, &is))
		seqs = append(seqs, is.Seq)
	}
	return seqs
}

func testRetiring(t *testing.T, a archive) {
	a.ingest(statusAt(1, "S", `"alarms":[]`))
	check(t, a.RetireStation(t.Context(), "a", true))
	if a.ask(receipt.Holding{Store: "S", Sent: 2}).Retired {
		t.Error("the station is let go before its results are in")
	}
	if fleet := a.fleet(); fleet.Stations[0].Presence != Retired || fleet.Lost != 2 {
		t.Errorf("%+v", fleet)
	}
	a.ingest(plain(1, 2)...)
	if !a.ask(receipt.Holding{Store: "S", Sent: 2}).Retired {
		t.Error("the station is not let go")
	}
	a.ingest(statusAt(2, "T", `"alarms":[]`))
	if a.fleet().Stations[0].Presence != Online {
		t.Error("a new station of that name is retired too")
	}
	if err := a.RetireStation(t.Context(), "b", true); record.CauseOf(err).Code != record.NotFound {
		t.Error(err)
	}
}

func testNewerTables(t *testing.T, a archive) {
	_, err := a.writer.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)`)
	check(t, err)
	if err := a.Migrate(t.Context()); !errors.Is(err, ErrUnfit) {
		t.Error(err)
	}
}

func FuzzNoMessageFailsABatch(f *testing.F) {
	topics := []string{"a/bench/result", "a/status", "a/alarm", "a/query", "a/bench/part"}
	f.Add(byte(0), resultText(1, `"values":{"a":{"value":1}},"attached":{"a":"b"}`))
	f.Add(byte(1), string(statusAt(1, "S", `"alarms":[{"alarm":"x","since":"2020-01-12T08:00:00Z"}],"instruments":[{"name":"b"}]`).Payload))
	f.Add(byte(2), `{"station":"a","time":"2020-01-12T08:02:00Z","state":"cleared","alarm":"x","since":"2020-01-12T08:00:00Z"}`)
	f.Add(byte(3), `{"station":"a","id":"q","stores":[{"store":"S","sent":9007199254740991,`+
		`"gone":[{"from":1,"to":2}],"check":{"from":3,"to":4}}]}`)
	f.Add(byte(4), `{"station":"a","store":"S","seq":1,"part":1,"parts":1,"data":"e30="}`)
	db := openArchive(f, config.Hub{DataDir: config.Path(f.TempDir())}).DB
	f.Fuzz(func(t *testing.T, topic byte, payload string) {
		a := archive{DB: db, t: t}
		a.ingest(message(topics[int(topic)%len(topics)], payload))
		a.fleet()
	})
}
