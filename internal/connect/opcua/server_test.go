package opcua

import (
	"errors"
	"io"
	"log/slog"
	"net"
	"testing"

	"github.com/gopcua/opcua/id"
	"github.com/gopcua/opcua/ua"
	"github.com/gopcua/opcua/uacp"

	"spectrad/internal/api"
	"spectrad/internal/record"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listen(t testing.TB, shown ...Instrument) *Server {
	s, err := Listen("127.0.0.1:0", Options{Instruments: func() []Instrument { return shown }, Log: slog.New(slog.DiscardHandler)})
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func dial(t *testing.T, s *Server) *uacp.Conn {
	socket, err := net.DialTCP("tcp", nil, s.listener.Addr().(*net.TCPAddr))
	must(t, err)
	t.Cleanup(func() { socket.Close() })
	conn, err := uacp.NewConn(socket, nil)
	must(t, err)
	return conn
}

func wantError(t *testing.T, conn *uacp.Conn, want ua.StatusCode) {
	t.Helper()
	_, err := conn.Receive()
	if got, ok := errors.AsType[*uacp.Error](err); !ok || got.ErrorCode != uint32(want) {
		t.Errorf("got %v, and want %v", err, want)
	}
}

func TestConnectionsAreLimited(t *testing.T) {
	s := listen(t)
	for range maxConnections {
		must(t, dial(t, s).Handshake(t.Context(), "opc.tcp://localhost"))
	}
	wantError(t, dial(t, s), ua.StatusBadTCPServerTooBusy)
}

func TestOnlyAHelloOpensAConnection(t *testing.T) {
	s := listen(t)
	conn := dial(t, s)
	must(t, conn.Send("RHEF", &uacp.ReverseHello{ServerURI: s.listener.Addr().String()}))
	wantError(t, conn, ua.StatusBadTCPMessageTypeInvalid)
	if _, err := conn.Receive(); !errors.Is(err, io.EOF) {
		t.Errorf("it stays open: %v", err)
	}
}

func withValue(answer, value record.Status, state api.Condition) Instrument {
	result := &record.Result{Answer: record.Answer{Status: answer, Values: record.Values{"a.b": {Status: value, Value: new(1.5)}}}}
	return Instrument{Status: api.Instrument{Name: "i", State: state}, Connected: true, Columns: []string{"a.b"}, Result: result}
}

func TestOnlyAnAnswerThatIsOKIsGood(t *testing.T) {
	statuses := []record.Status{record.OK, record.Ambiguous, record.Unknown, record.BadScan, "", "novel"}
	target := &ua.ReadValueID{NodeID: ua.NewStringNodeID(stationNamespace, "i.Result.Values.a..b.Value"), AttributeID: ua.AttributeIDValue}
	for _, state := range []api.Condition{api.Ready, api.Fault} {
		for _, answer := range statuses {
			for _, value := range statuses {
				got := listen(t, withValue(answer, value, state)).space().attribute(target)
				good := answer == record.OK && value == record.OK && state == api.Ready
				if (got.Status == ua.StatusOK) != good || (got.Value != nil) != (value == record.OK) {
					t.Errorf("%s, with the answer %q and the value %q, gives %+v", state, answer, value, got)
				}
			}
		}
	}
}

func TestBrowsingGoesOnPageByPage(t *testing.T) {
	present := listen(t).space()
	asked := &ua.BrowseDescription{
		NodeID: standardID(id.RootFolder), ReferenceTypeID: standardID(id.HierarchicalReferences), IncludeSubtypes: true,
	}
	first := present.browsePage(page{Asked: asked, Most: 2})
	response, err := present.browseNext(&ua.BrowseNextRequest{ContinuationPoints: [][]byte{first.ContinuationPoint}})
	must(t, err)
	rest := response.(*ua.BrowseNextResponse).Results[0]
	if len(first.References) != 2 || len(rest.References) != 1 || rest.ContinuationPoint != nil {
		t.Errorf("got %+v, and then %+v", first, rest)
	}
}

// FuzzRequests gives a session with a subscription whatever decodes, and demands a reply that encodes.
func FuzzRequests(f *testing.F) {
	header := &ua.RequestHeader{AuthenticationToken: standardID(0), AdditionalHeader: ua.NewExtensionObject(nil)}
	target := &ua.ReadValueID{
		NodeID: standardID(id.Server_ServerStatus), AttributeID: ua.AttributeIDValue, DataEncoding: new(ua.QualifiedName),
	}
	for _, seed := range []ua.Request{
		&ua.ReadRequest{RequestHeader: header, NodesToRead: []*ua.ReadValueID{target}},
		&ua.BrowseNextRequest{RequestHeader: header, ContinuationPoints: [][]byte{make([]byte, 32)}},
		&ua.CreateSubscriptionRequest{RequestHeader: header},
		&ua.CreateMonitoredItemsRequest{RequestHeader: header, SubscriptionID: 1, ItemsToCreate: []*ua.MonitoredItemCreateRequest{
			{ItemToMonitor: target, MonitoringMode: ua.MonitoringModeReporting, RequestedParameters: new(ua.MonitoringParameters)},
		}},
	} {
		kind, err := ua.Encode(ua.NewFourByteExpandedNodeID(0, ua.ServiceTypeID(seed)))
		must(f, err)
		body, err := ua.Encode(seed)
		must(f, err)
		f.Add(append(kind, body...))
	}
	s := listen(f, withValue(record.OK, record.OK, api.Ready))
	f.Fuzz(func(t *testing.T, message []byte) {
		_, decoded, err := ua.DecodeService(message)
		request, ok := decoded.(ua.Request)
		if err != nil || !ok {
			return
		}
		c := &connection{server: s, session: &session{
			timeout: minSessionTimeout, publishes: []publishRequest{{}}, subscriptions: []*subscription{{id: 1, enabled: true, most: 1}},
		}}
		if response, err := c.answerInSession(call{}, request); err == nil && response != nil {
			c.reply(call{}, response)
		}
		c.publish(s.started)
		for _, r := range c.replies {
			_, err := ua.Encode(r.complete())
			must(t, err)
		}
	})
}
