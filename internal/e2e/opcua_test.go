package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"spectrad/internal/api"
	"spectrad/internal/e2e/testenv"
	"spectrad/internal/record"
)

type uaValue struct {
	Value   any
	Quality string
}

// uaClient is asyncua, subscribed to all of an instrument's variables.
type uaClient struct {
	t       *testing.T
	asks    io.Writer
	answers *json.Decoder
}

func connectUA(t *testing.T, address, instrument string) *uaClient {
	t.Helper()
	// The Python that has asyncua lies beside its tools.
	tool, err := filepath.EvalSymlinks(testenv.Program(t, "uaread"))
	check(t, err)
	python := filepath.Join(filepath.Dir(tool), "python3")
	cmd := exec.CommandContext(t.Context(), python, "testdata/opcua_client.py", "opc.tcp://"+address, instrument)
	cmd.Stderr = t.Output()
	asks, err := cmd.StdinPipe()
	check(t, err)
	answers, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	return &uaClient{t: t, asks: asks, answers: json.NewDecoder(answers)}
}

func (c *uaClient) ask(command string) (answer map[string]uaValue) {
	c.t.Helper()
	_, err := fmt.Fprintln(c.asks, command)
	check(c.t, err)
	check(c.t, c.answers.Decode(&answer))
	return answer
}

// want demands these of a read, and that the subscription tells all that a read does.
func (c *uaClient) want(values map[string]uaValue) {
	c.t.Helper()
	got := c.ask("read")
	for name, want := range values {
		if got[name] != want {
			c.t.Errorf("%s is %v, and should be %v", name, got[name], want)
		}
	}
	eventually(c.t, "the subscription has caught up", func() bool { return reflect.DeepEqual(c.ask("heard"), c.ask("read")) })
}

func uaSection(t *testing.T) (section, address string) {
	address = fmt.Sprint("127.0.0.1:", freePort(t))
	return fmt.Sprintf("[opcua]\nlisten = %q", address), address
}

func TestOPCUAShowsValuesAndTheLot(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "uaread")
	section, address := uaSection(t)
	cups := cupTable(t, cupOf{"wheat", 13, 14}, cupOf{"wheat", 13.1, 14}, cupOf{"barley", 12, 13})
	s := newSite(t, section, simulated("nir", "asd", cups, "reflectance", grainProducts(t), "loops = 0"))
	station := s.start()
	s.until("it is ready", func(status api.Status) bool { return status.Instruments[0].State == api.Ready })
	silent, err := net.Dial("tcp", address)
	check(t, err)
	defer silent.Close()

	const protein = "nir.Result.Values." + proteinColumn
	client := connectUA(t, address, "nir")
	client.want(map[string]uaValue{
		"nir.State": {"ready", "Good"}, "nir.Product": {"wheat", "Good"}, "nir.Lot.Name": {nil, "Good"}, "nir.Lot.Count": {nil, "BadNoData"},
		protein + ".Value": {nil, "BadWaitingForInitialData"}, "nir.Result.Label": {nil, "BadWaitingForInitialData"},
	})
	for attempt, got := range client.ask("meddle") {
		if (got.Quality == "Good") != (attempt == "many") {
			t.Errorf("%s gives %s", attempt, got.Quality)
		}
	}

	s.do("lot", "open", "L7")
	s.scan()
	second := s.scan()
	client.want(map[string]uaValue{
		protein + ".Value": {*second.Values[proteinColumn].Value, "Good"}, protein + ".Unit": {"%", "Good"}, protein + ".Status": {"ok", "Good"},
		protein + ".Conformity": {"pass", "Good"}, "nir.Result.Seq": {2.0, "Good"}, "nir.Result.Label": {nil, "BadNoData"},
		"nir.Lot.Name": {"L7", "Good"}, "nir.Lot.Count": {2.0, "Good"},
	})
	if mean := client.ask("read")["nir.Lot.Means."+proteinColumn]; mean.Quality != "Good" {
		t.Errorf("the lot's mean is %v", mean)
	}

	if other := s.scan(); other.Status != record.Unknown {
		t.Fatalf("barley as wheat is %s", other.Status)
	}
	client.want(map[string]uaValue{protein + ".Value": {nil, "BadOutOfRange"}, "nir.Result.Status": {"unknown", "Good"}})
	station.stop()
}

func TestOPCUAWithdrawsALabelWhileTheInstrumentIsLost(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "uaread")
	section, address := uaSection(t)
	model := trainCups(t, "grains", calibrationCups("wheat", "barley"), "--label", "grain")
	cup := cupTable(t, cupOf{"wheat", 12, 13})
	simulator := exec.Command(binary, "simulate", "asd", "--source", cup, "--quantity", "reflectance", "--speed", "0")
	bench := launch(t, simulator)
	eventually(t, "the simulator listens", func() bool { return bench.stdout.lines() != "" })
	wire := strings.TrimSpace(bench.stdout.lines())
	s := newSite(t, section, fmt.Sprintf("[[instrument]]\nname = 'a'\ndriver = 'asd'\naddress = %q\nmodel = %q", wire, model))
	s.start()
	s.do("reference", "white")
	fmt.Fprintln(bench.stdin, "next")
	eventually(t, "the cup is in place", func() bool { return strings.Contains(bench.stdout.lines(), "sample") })
	s.scan()

	client := connectUA(t, address, "a")
	client.want(map[string]uaValue{"a.Result.Label": {"wheat", "Good"}})
	bench.kill()
	s.until("it is lost", func(status api.Status) bool { return status.Instruments[0].State == api.Fault })
	client.want(map[string]uaValue{
		"a.Result.Label": {nil, "BadNoCommunication"}, "a.Result.Status": {"ok", "UncertainNoCommunicationLastUsableValue"},
		"a.State": {"fault", "Good"},
	})
}
