package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spectrad/internal/api"
	"spectrad/internal/connect/rollout"
	"spectrad/internal/e2e/testenv"
	"spectrad/internal/e2e/testenv/postgres"
	"spectrad/internal/hub/database"
	"spectrad/internal/modelstore"
	"spectrad/internal/record"
	"spectrad/pipeline"
)

// keyLine is the line by which a station takes the hub's orders.
func (h *hubSite) keyLine() string {
	return fmt.Sprintf("hub_key = %q", writeFile(h.t, h.dir, "hub.pem", h.do("key")))
}

func (h *hubSite) awaitStations(count int) {
	h.t.Helper()
	h.until("the hub knows the stations", func(fleet database.Fleet) bool {
		return len(fleet.Stations) == count && !slices.ContainsFunc(fleet.Stations, func(s database.Station) bool { return s.Status == nil })
	})
}

func (h *hubSite) untilRollouts(what string, so func(database.Rollouts) bool) {
	h.t.Helper()
	db := h.open()
	defer db.Close()
	eventually(h.t, what, func() bool {
		rollouts, err := db.Rollouts(h.t.Context())
		return err == nil && so(rollouts)
	})
}

// order waits for the stations' answers.
func (h *hubSite) order(args ...string) outcome {
	h.t.Helper()
	return h.try(slices.Concat([]string{"model"}, args, []string{"--timeout", "2m", "--json"})...)
}

// wantOrders demands each order's code, which is empty for one that is done.
func (o outcome) wantOrders(t *testing.T, codes ...record.Code) {
	t.Helper()
	orders := jsonLines[database.Order](t, o.stdout)
	isAsWanted := func(order database.Order, code record.Code) bool {
		return order.Code == code && (order.State == database.Done) == (code == "")
	}
	if !slices.EqualFunc(orders, codes, isAsWanted) || (o.code == 0) != (slices.Max(codes) == "") {
		t.Fatalf("want the codes %q, and got %+v", codes, o)
	}
}

func idOfModel(t *testing.T, path string) string {
	file, err := os.ReadFile(path)
	check(t, err)
	return rollout.Digest(file)
}

func (s *site) awaitModel(id string) {
	s.t.Helper()
	s.until("the model is in use", func(now api.Status) bool { return now.Instruments[0].Model == id })
}

func gradedBench(t *testing.T, model string) string {
	product := fmt.Sprintf("scans = 3\n[[instrument.product]]\nname = 'Wheat'\nmodel = %q", model)
	return simulated("bench", "asd", gradedTable(t, false), "reflectance", product, "")
}

func TestAModelIsRolledOutToAGroupAndBack(t *testing.T) {
	t.Parallel()
	first := trainGraded(t, false)
	second := trainGraded(t, true)
	onBothDatabases(t, func(t *testing.T, _ *postgres.Server, url string) {
		broker := startMosquitto(t)
		h := newHub(t, url, broker.section())
		a := namedSite(t, "a", broker.section(), h.keyLine(), "send_recordings = true", gradedBench(t, first))
		b := namedSite(t, "b", broker.section(), h.keyLine(), gradedBench(t, first))
		hub := h.start()
		h.start()
		a.start()
		stationB := b.start()
		h.awaitStations(2)
		h.try("group", "ports", "a", "c").wantFailure(t, 1, `"c" is no group`)
		h.do("group", "ports", "a", "b/bench")

		h.order("try", second, "--product", "wheat", "--to", "ports").wantOrders(t, "", "")
		a.measure(2)
		b.measure(1)
		h.untilRollouts("the trial is summed", func(r database.Rollouts) bool { return len(r.Trials) == 1 && r.Trials[0].Samples == 3 })
		if said := h.do("model", "status"); !strings.Contains(said, "disagrees on 3 of 3 samples (instruments: 2)") {
			t.Errorf("the hub says:\n%s", said)
		}

		excerpt := filepath.Join(h.dir, "disputed.session")
		h.do("recording", "a", "2", "--output", excerpt)
		replayed := jsonLines[record.Result](t, spectrad(t, "replay", excerpt, "--json"))
		if len(replayed) != 1 || replayed[0].Seq != 2 || !strings.Contains(spectrad(t, "explain", "2", excerpt), "Result 2 of a") {
			t.Errorf("the recording has %+v", replayed)
		}
		h.try("recording", "a", "9", "--output", excerpt).wantFailure(t, 1, "no stored result")
		h.try("recording", "b", "1", "--output", excerpt).wantFailure(t, 1, "mqtt.send_recordings")

		stationB.stop()
		hub.kill()
		h.do("model", "use", idOfModel(t, second)[:8], "--to", "ports", "--timeout", "0", "--operator", "Li", "--reason", "new harvest")
		a.awaitModel(idOfModel(t, second))
		broker.wipe()
		broker.start()
		b.start()
		b.awaitModel(idOfModel(t, second))
		history := jsonLines[modelstore.Changed](t, b.do("model", "history", "--json"))
		author := modelstore.Author{By: "Li", Reason: "new harvest", Via: modelstore.ViaHub}
		if !slices.ContainsFunc(history, func(c modelstore.Changed) bool { return c.Author == author }) {
			t.Errorf("the history is %+v", history)
		}

		// Going back twice does not come round again.
		for range 2 {
			h.order("back", second, "--to", "ports").wantOrders(t, "", "")
			a.awaitModel(idOfModel(t, first))
			b.awaitModel(idOfModel(t, first))
		}
	})
}

func TestAStationTakesOnlyWhatItShould(t *testing.T) {
	t.Parallel()
	first := trainGraded(t, false)
	second := trainGraded(t, true)
	table := gradedTable(t, false)
	broker := startMosquitto(t)
	h := newHub(t, "", broker.section())
	other := newHub(t, "", broker.section())
	s := namedSite(t, "own", broker.section(), h.keyLine(), gradedBench(t, first))
	unkeyed := namedSite(t, "unkeyed", broker.section(), gradedBench(t, first))
	foreign := namedSite(t, "foreign", broker.section(), other.keyLine(), gradedBench(t, first))
	closed := namedSite(t, "closed", broker.section(), h.keyLine(), "take_models = false", gradedBench(t, first))
	h.start()
	for _, each := range []*site{s, unkeyed, foreign, closed} {
		each.start()
	}
	h.awaitStations(4)
	h.do("model", "use", second, "--product", "wheat", "--to", "unkeyed", "--timeout", "0")
	h.order("use", second, "--to", "closed,foreign").wantOrders(t, record.OrderNotAllowed, record.OrderNotSigned)
	h.order("use", first, "--to", "own").wantOrders(t, record.NoSuchProduct)

	unfit := filepath.Join(s.dir, "unfit.model")
	spectrad(t, "train", table, "--label", "kind", "--unit", "cm-1", "--quantity", "reflectance", "--output", unfit)
	h.order("use", unfit, "--product", "wheat", "--to", "own").wantFailure(t, 1)
	s.awaitModel(idOfModel(t, first))

	transferred := transferredCopy(t, first)
	s.do("model", "use", transferred)
	h.order("back", first, "--to", "own").wantOrders(t, record.NoSuchProduct)
	h.do("model", "add", first, "--product", "wheat")
	h.order("back", first, "--product", "wheat", "--to", "own").wantOrders(t, record.OwnAdjustment)
	h.order("try", second, "--to", "own").wantOrders(t, "")
	for range 2 {
		h.order("use", second, "--to", "own").wantOrders(t, record.OwnAdjustment)
		h.order("use", second, "--to", "own", "--replace-adjusted").wantOrders(t, "")
		h.order("back", second, "--to", "own").wantOrders(t, "")
		s.awaitModel(idOfModel(t, transferred))
	}
	if said := h.do("model", "status"); !strings.Contains(said, "(adjusted there)") {
		t.Errorf("the hub says:\n%s", said)
	}
	for _, each := range []*site{unkeyed, foreign, closed} {
		each.awaitModel(idOfModel(t, first))
	}

	check(t, os.Remove(filepath.Join(h.dir, "hub", "hub.key")))
	h.order("use", second, "--to", "own").wantFailure(t, 1, "hub key --replace")
}

// transferredCopy is a model that says that it was transferred from another.
func transferredCopy(t *testing.T, path string) string {
	model, err := pipeline.LoadFile(path)
	check(t, err)
	spec := model.Spec
	spec.Transferred = &pipeline.Transferred{From: model.ID()}
	sealed, err := pipeline.Seal(spec)
	check(t, err)
	return writeFile(t, t.TempDir(), "transferred.model", string(sealed.Bytes()))
}

func TestAHubFromABackupRevivesNoOrderAndGivesNewOnes(t *testing.T) {
	t.Parallel()
	first := trainGraded(t, false)
	second := trainGraded(t, true)
	dir := t.TempDir()
	passwords := writeFile(t, dir, "passwords", "test:secret\nhub:secret\n")
	check(t, exec.Command(testenv.Program(t, "mosquitto_passwd"), "-U", passwords).Run())
	broker := startMosquitto(t, "password_file "+passwords, "acl_file "+writeFile(t, dir, "acl", fromFleetManual(t, "acl")))
	password := fmt.Sprintf("password_file = %q", writeFile(t, dir, "password", "secret"))
	h := newHub(t, "", broker.section(), "username = 'hub'", password)
	s := newSite(t, broker.section(), "username = 'test'", password, h.keyLine(), gradedBench(t, first))
	hub := h.start()
	station := s.start()
	h.awaitStations(1)
	hub.stop()
	h.do("model", "use", second, "--product", "wheat", "--to", "test", "--timeout", "0")
	restored := newHub(t, "", broker.section(), "username = 'hub'", password)
	check(t, os.CopyFS(filepath.Join(restored.dir, "hub"), os.DirFS(filepath.Join(h.dir, "hub"))))

	hub = h.start()
	s.awaitModel(idOfModel(t, second))
	h.order("back", second, "--to", "test").wantOrders(t, "")
	hub.stop()
	station.stop()
	s.start()
	restored.start()
	restored.untilRollouts("the old order is closed", func(r database.Rollouts) bool { return r.Orders[0].State == database.Done })
	s.awaitModel(idOfModel(t, first))
	restored.order("use", second, "--to", "test").wantOrders(t, "")
	s.awaitModel(idOfModel(t, second))
}
