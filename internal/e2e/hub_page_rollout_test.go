package e2e

import "testing"

func TestTheHubsPageFollowsARollout(t *testing.T) {
	t.Parallel()
	first := trainGraded(t, false)
	second := trainGraded(t, true)
	broker := startMosquitto(t)
	h := newHub(t, "", "listen = '127.0.0.1:0'", broker.section())
	a := namedSite(t, "a", broker.section(), h.keyLine(), gradedBench(t, first))
	away := namedSite(t, "away", broker.section(), h.keyLine(), gradedBench(t, first))
	h.start()
	a.start()
	leaving := away.start()
	h.awaitStations(2)
	leaving.stop()
	h.try("model", "try", second, "--product", "wheat", "--to", "away", "--timeout", "1ms")
	h.order("try", second, "--product", "wheat", "--to", "a").wantOrders(t, "")
	a.measure(2)

	b := openTab(t, pageAddress.FindStringSubmatch(h.do("status"))[1])
	b.see("#notes", "1 done, 1 waiting, 0 refused", "otherwise on 2 of 2 samples")
	b.see("#station-away", "Offline", "An order waits")
	b.tap("#station-a summary")
	b.see("#station-a", "Carried out", "On trial")
	b.look("hub-rollout")
	away.start()
	b.see("#station-away", "Online")
	b.see("#notes", "instruments: 2")
	h.order("use", second, "--product", "wheat", "--to", "a").wantOrders(t, "")
	b.see("#station-a", "Use model", "Reference age")
	b.tap("#station-a a")
	b.awaitFound(2)
}
