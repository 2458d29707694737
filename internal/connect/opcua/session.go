package opcua

import (
	"crypto/rand"
	"time"

	"github.com/gopcua/opcua/ua"
)

// A client that is silent for its session's timeout is given up. These bound what it may ask for.
const (
	minSessionTimeout = 30 * time.Second
	maxSessionTimeout = 10 * time.Minute
)

// nonceSize is the least that OPC 10000-4 allows.
const nonceSize = 32

// session ends with its connection.
type session struct {
	token         *ua.NodeID
	timeout       time.Duration
	active        bool
	subscriptions []*subscription
	// publishes are the Publish requests that wait for something to say, oldest first.
	publishes []publishRequest
	// lastID numbers the monitored items.
	lastID uint32
}

// answer gives no response to a request that is answered later. Its errors are status codes.
func (c *connection) answer(asked call, request ua.Request) (ua.Response, error) {
	switch r := request.(type) {
	case *ua.FindServersRequest:
		return &ua.FindServersResponse{Servers: []*ua.ApplicationDescription{c.endpoints(r.EndpointURL)[0].Server}}, nil
	case *ua.GetEndpointsRequest:
		return &ua.GetEndpointsResponse{Endpoints: c.endpoints(r.EndpointURL)}, nil
	case *ua.CreateSessionRequest:
		return c.createSession(r)
	}
	if c.session == nil || !c.session.token.Equal(request.Header().AuthenticationToken) {
		return nil, ua.StatusBadSessionIDInvalid
	}
	c.expires = time.Now().Add(c.session.timeout)
	switch r := request.(type) {
	case *ua.ActivateSessionRequest:
		return c.activateSession(r)
	case *ua.CloseSessionRequest:
		c.refusePublishes(ua.StatusBadSessionClosed)
		c.session = nil
		c.expires = time.Now().Add(exchangeTimeout)
		return new(ua.CloseSessionResponse), nil
	}
	if !c.session.active {
		return nil, ua.StatusBadSessionNotActivated
	}
	return c.answerInSession(asked, request)
}

// answerInSession has every service that there is. None changes anything outside the session.
func (c *connection) answerInSession(asked call, request ua.Request) (ua.Response, error) {
	switch r := request.(type) {
	case *ua.ReadRequest:
		return c.server.space().read(r)
	case *ua.BrowseRequest:
		return c.server.space().browse(r)
	case *ua.BrowseNextRequest:
		return c.server.space().browseNext(r)
	case *ua.TranslateBrowsePathsToNodeIDsRequest:
		return c.server.space().translate(r)
	case *ua.RegisterNodesRequest:
		return &ua.RegisterNodesResponse{RegisteredNodeIDs: r.NodesToRegister}, nil
	case *ua.UnregisterNodesRequest:
		return new(ua.UnregisterNodesResponse), nil
	case *ua.WriteRequest:
		results, err := each(r.NodesToWrite, func(*ua.WriteValue) ua.StatusCode { return ua.StatusBadNotWritable })
		return &ua.WriteResponse{Results: results}, err
	case *ua.CreateSubscriptionRequest:
		return c.session.createSubscription(r)
	case *ua.ModifySubscriptionRequest:
		return c.session.modifySubscription(r)
	case *ua.SetPublishingModeRequest:
		return c.session.setPublishingMode(r)
	case *ua.DeleteSubscriptionsRequest:
		return c.session.deleteSubscriptions(r)
	case *ua.PublishRequest:
		return nil, c.session.queuePublish(asked, r)
	case *ua.RepublishRequest:
		return nil, ua.StatusBadMessageNotAvailable
	case *ua.CreateMonitoredItemsRequest:
		return c.session.createItems(r, c.server.space())
	case *ua.ModifyMonitoredItemsRequest:
		return c.session.modifyItems(r)
	case *ua.SetMonitoringModeRequest:
		return c.session.setMonitoringMode(r)
	case *ua.DeleteMonitoredItemsRequest:
		return c.session.deleteItems(r)
	}
	return nil, ua.StatusBadServiceUnsupported
}

// each carries out a request's operations.
func each[Operation, Result any](operations []Operation, do func(Operation) Result) ([]Result, error) {
	if len(operations) == 0 {
		return nil, ua.StatusBadNothingToDo
	}
	if len(operations) > maxOperations {
		return nil, ua.StatusBadTooManyOperations
	}
	results := make([]Result, len(operations))
	for i, operation := range operations {
		results[i] = do(operation)
	}
	return results, nil
}

// endpoints has the one endpoint, under the address by which the client has reached it.
func (c *connection) endpoints(url string) []*ua.EndpointDescription {
	if url == "" {
		url = "opc.tcp://" + c.socket.LocalAddr().String()
	}
	return []*ua.EndpointDescription{{
		EndpointURL: url,
		Server: &ua.ApplicationDescription{
			ApplicationURI: c.server.uri(), ProductURI: namespaceURI, ApplicationName: ua.NewLocalizedText("spectrad " + c.server.options.Station),
			ApplicationType: ua.ApplicationTypeServer, DiscoveryURLs: []string{url},
		},
		SecurityMode:        ua.MessageSecurityModeNone,
		SecurityPolicyURI:   ua.SecurityPolicyURINone,
		UserIdentityTokens:  []*ua.UserTokenPolicy{{PolicyID: "anonymous", TokenType: ua.UserTokenTypeAnonymous}},
		TransportProfileURI: "http://opcfoundation.org/UA-Profile/Transport/uatcp-uasc-uabinary",
	}}
}

func (c *connection) createSession(r *ua.CreateSessionRequest) (ua.Response, error) {
	if c.session != nil {
		return nil, ua.StatusBadTooManySessions
	}
	c.session = &session{
		token:   ua.NewByteStringNodeID(serverNamespace, nonce()),
		timeout: within(r.RequestedSessionTimeout, minSessionTimeout, maxSessionTimeout),
	}
	return &ua.CreateSessionResponse{
		SessionID: ua.NewByteStringNodeID(serverNamespace, nonce()), AuthenticationToken: c.session.token,
		RevisedSessionTimeout: milliseconds(c.session.timeout), ServerNonce: nonce(), ServerEndpoints: c.endpoints(r.EndpointURL),
		ServerSignature: new(ua.SignatureData), MaxRequestMessageSize: maxMessage,
	}, nil
}

// activateSession refuses a password, lest anybody think that it protects something.
func (c *connection) activateSession(r *ua.ActivateSessionRequest) (ua.Response, error) {
	switch r.UserIdentityToken.Value.(type) {
	case nil, *ua.AnonymousIdentityToken:
		c.session.active = true
		return &ua.ActivateSessionResponse{ServerNonce: nonce()}, nil
	}
	return nil, ua.StatusBadIdentityTokenRejected
}

func nonce() []byte {
	random := make([]byte, nonceSize)
	_, _ = rand.Read(random) // It never fails.
	return random
}

// within bounds a time that a client has asked for in milliseconds.
func within(asked float64, least, most time.Duration) time.Duration {
	if !(asked > milliseconds(least)) {
		return least
	}
	return time.Duration(min(asked, milliseconds(most))) * time.Millisecond
}

func milliseconds(d time.Duration) float64 { return float64(d.Milliseconds()) }
