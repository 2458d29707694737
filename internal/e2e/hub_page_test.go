package e2e

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"spectrad/internal/api"
	"spectrad/internal/record"
)

var pageAddress = regexp.MustCompile(`page is at (\S+)`)

func (b *tab) awaitFound(count int) {
	b.t.Helper()
	b.until(fmt.Sprint(count, " results are listed"), func() bool {
		return evaluate[int](b, `() => document.querySelectorAll('.found tbody tr').length`) == count
	})
}

func TestTheHubsPageShowsADemoFleet(t *testing.T) {
	t.Parallel()
	demo := launch(t, exec.Command(binary, "demo", "--hub"))
	eventually(t, "the demo gives its address", func() bool { return strings.Contains(demo.stderr.String(), "Ctrl-C") })
	if !strings.Contains(demo.stderr.String(), "synthetic") {
		t.Error("the demo does not say that its data is synthetic")
	}
	b := openTab(t, pageAddress.FindStringSubmatch(demo.stderr.String())[1])
	worstFirst := regexp.MustCompile(`(?s)^rail-yard\sOffline.*silo-2\sThe lamp is fading.*` +
		`river-quay\s140 results behind.*mill-east\sStands out.*harbour\sOnline`)
	b.until("the stations are listed worst first", func() bool { return worstFirst.MatchString(b.text("#stations summary")) })
	b.see("#notes", "a94be217 is on trial")
	b.look("hub-fleet")

	// What is open and typed outlasts the updates.
	b.enter("#station-name", "mill")
	b.until("two stations are listed", func() bool { return !strings.Contains(b.text("#stations"), "silo") })
	b.tap("#station-mill-east summary")
	b.see("#station-mill-east", "synthetic wheat", "sealed wheat", "Reference age", "Compare: wheat · protein")
	evaluate[bool](b, `() => window.opened = document.querySelector('#station-mill-east summary')`)
	before := b.text("#notes")
	b.until("more results have come", func() bool { return b.text("#notes") != before })
	const undisturbed = `() => opened.isConnected && opened.parentNode.open && document.activeElement === opened &&
		document.querySelector('#station-name').value === 'mill'`
	if !evaluate[bool](b, undisturbed) {
		t.Error("an update has disturbed the open station")
	}
	b.look("hub-station")

	b.tap(`#station-mill-east a[href*="measure=value"]`)
	b.see("#ranking .outlier", "mill-east")
	b.see(".plot", "The fleet's median", "mill-east")
	if outliers := b.text("#ranking .outlier"); strings.Count(outliers, "nir") != 1 {
		t.Errorf("these stand out:\n%s", outliers)
	}
	b.look("hub-compare")
	b.choose("#series", `["value","wheat","","moisture"]`)
	b.until("none stands out in moisture", func() bool { return b.text("#ranking .outlier") == "" && b.text("#ranking") != "" })

	b.tap("#to-results")
	b.tap("#older")
	b.awaitFound(100)
	b.enter("#station", "silo-1")
	b.tap("#filters")
	b.choose("#status", "bad_scan")
	b.until("only that station's faulty scans are listed", func() bool {
		found := b.text(".found tbody")
		return found != "" && strings.Count(found, "Faulty scan") == strings.Count(found, "silo-1-") && !strings.Contains(found, "mill")
	})
	b.look("hub-search")
	b.tap("#language")
	b.see(".found", "测量无效")
	b.tap(".found tbody button")
	b.see("dialog.ask", "请保持不动", "truck")
	b.look("hub-result-zh")
	b.tap("#dismiss")
	b.tap("#to-fleet")
	b.see("#stations", "光源衰减", "离线")
	b.look("hub-fleet-zh")

	demo.stop()
	b.see("#lost", "汇聚中心")
}

func TestSigningInToAHubWhoseStationsWriteMarkup(t *testing.T) {
	t.Parallel()
	const password = "correct horse"
	const markup = `<img src=x onerror="alert(1)">`
	broker := startMosquitto(t)
	newHub(t, "", "listen = '0.0.0.0:0'", broker.section()).try("run").wantFailure(t, 2, "hub.listen", "needs TLS")
	cert, key := selfSigned(t, "hub")
	h := newHub(t, "", fmt.Sprintf("listen = '127.0.0.1:0'\ncert_file = %q\nkey_file = %q", cert, key), broker.section())
	adding := exec.Command(binary, "user", "add", "owner", "--config", h.config)
	adding.Stdin = strings.NewReader(password + "\n")
	check(t, adding.Run())
	h.start()
	address := pageAddress.FindStringSubmatch(h.do("status"))[1]

	send := func(topic string, message any) {
		text, err := json.Marshal(message)
		check(t, err)
		broker.send("spectrad/port-1/"+topic, string(text))
	}
	origin := record.Origin{Station: "port-1", Store: "s", Instrument: "bench"}
	ticket := record.Acquisition{Attached: map[string]string{"truck": markup}}
	send("bench/result", record.NewResult(origin, 1, time.Now(), ticket, record.Answer{Sample: markup, Product: markup, Status: "novel"}))
	send("status", api.Status{
		Schema: record.Schema, Station: "port-1", Online: true, Time: time.Now(), Store: "s", Seq: 1,
		Alarms:      []api.Alarm{{Name: "of_a_later_release", Message: markup, Since: time.Now()}},
		Instruments: []api.Instrument{{Name: "bench", State: "novel", ModelName: markup}},
	})

	pair, err := tls.LoadX509KeyPair(cert, key)
	check(t, err)
	anonymous := visitor{t: t, client: trusting(pair), base: strings.TrimSuffix(address, "/")}
	for _, path := range []string{"fleet", "search", "series", "compare"} {
		anonymous.want(http.StatusUnauthorized, "GET", "/api/hub/"+path, "")
	}
	b := openTab(t, address, chromedp.Flag("ignore-certificate-errors-spki-list", fingerprint(pair)))
	b.enter("#user", "owner")
	b.enter("#password", password)
	b.tap("#sign-in")
	b.see("#stations", markup, "of_a_later_release")
	b.tap("#station-port-1 summary")
	b.tap("#station-port-1 a")
	b.tap("#filters")
	b.enter("#attached", "truck=none")
	b.see(".found", "Nothing was found")
	b.enter("#attached", "truck = "+markup)
	b.see(".found", markup, "novel")
	b.tap("#to-compare")
	b.see("#ranking", "port-1")
	b.see("#compare-note", "A score needs 5 instruments")
	b.tap("#sign-out")
	b.see(".gate", "Sign in")
}
