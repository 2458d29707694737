package opcua

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/gopcua/opcua/ua"
)

const (
	// minInterval bounds the work that a client can cause, and maxInterval leaves room for a keep-alive in the shortest session.
	minInterval = 50 * time.Millisecond
	maxInterval = minSessionTimeout / keepAlivesPerTimeout
	// keepAlivesPerTimeout keeps the session of a client that only listens from expiring.
	keepAlivesPerTimeout = 3
	// lifetimeKeepAlives is the least lifetime that OPC 10000-4, 5.14.2 allows.
	lifetimeKeepAlives = 3
	maxPublishes       = 2 * maxSubscriptions
)

// lastSubscriptionID is shared, since an id must be unique in a server.
var lastSubscriptionID atomic.Uint32

// subscription samples its items once in each interval, all at one moment. It lasts as long as its session.
type subscription struct {
	id       uint32
	interval time.Duration
	// keepAlive is after how many intervals it speaks without news.
	keepAlive uint32
	// most is how many notifications the client takes in one message.
	most    int
	enabled bool
	items   []*item

	due, spoke time.Time
	sequence   uint32
}

type publishRequest struct {
	call
	acknowledgements int
}

func (s *session) subscription(id uint32) *subscription {
	i := slices.IndexFunc(s.subscriptions, func(sub *subscription) bool { return sub.id == id })
	if i < 0 {
		return nil
	}
	return s.subscriptions[i]
}

func (s *session) revise(sub *subscription, interval float64, keepAlive, most uint32) {
	sub.interval = within(interval, minInterval, maxInterval)
	sub.keepAlive = min(max(keepAlive, 1), uint32(s.timeout/keepAlivesPerTimeout/sub.interval))
	sub.due = time.Now().Add(sub.interval)
	sub.most = maxOperations
	if most > 0 {
		sub.most = int(min(most, maxOperations))
	}
}

func (s *session) createSubscription(r *ua.CreateSubscriptionRequest) (ua.Response, error) {
	if len(s.subscriptions) == maxSubscriptions {
		return nil, ua.StatusBadTooManySubscriptions
	}
	sub := &subscription{id: lastSubscriptionID.Add(1), enabled: r.PublishingEnabled}
	s.revise(sub, r.RequestedPublishingInterval, r.RequestedMaxKeepAliveCount, r.MaxNotificationsPerPublish)
	s.subscriptions = append(s.subscriptions, sub)
	return &ua.CreateSubscriptionResponse{
		SubscriptionID: sub.id, RevisedPublishingInterval: milliseconds(sub.interval), RevisedMaxKeepAliveCount: sub.keepAlive,
		RevisedLifetimeCount: max(r.RequestedLifetimeCount, lifetimeKeepAlives*sub.keepAlive),
	}, nil
}

func (s *session) modifySubscription(r *ua.ModifySubscriptionRequest) (ua.Response, error) {
	sub := s.subscription(r.SubscriptionID)
	if sub == nil {
		return nil, ua.StatusBadSubscriptionIDInvalid
	}
	s.revise(sub, r.RequestedPublishingInterval, r.RequestedMaxKeepAliveCount, r.MaxNotificationsPerPublish)
	return &ua.ModifySubscriptionResponse{
		RevisedPublishingInterval: milliseconds(sub.interval), RevisedMaxKeepAliveCount: sub.keepAlive,
		RevisedLifetimeCount: max(r.RequestedLifetimeCount, lifetimeKeepAlives*sub.keepAlive),
	}, nil
}

func (s *session) eachSubscription(ids []uint32, do func(*subscription)) ([]ua.StatusCode, error) {
	return each(ids, func(id uint32) ua.StatusCode {
		sub := s.subscription(id)
		if sub == nil {
			return ua.StatusBadSubscriptionIDInvalid
		}
		do(sub)
		return ua.StatusOK
	})
}

func (s *session) setPublishingMode(r *ua.SetPublishingModeRequest) (ua.Response, error) {
	results, err := s.eachSubscription(r.SubscriptionIDs, func(sub *subscription) { sub.enabled = r.PublishingEnabled })
	return &ua.SetPublishingModeResponse{Results: results}, err
}

func (s *session) deleteSubscriptions(r *ua.DeleteSubscriptionsRequest) (ua.Response, error) {
	results, err := s.eachSubscription(r.SubscriptionIDs, func(sub *subscription) {
		s.subscriptions = slices.DeleteFunc(s.subscriptions, func(other *subscription) bool { return other == sub })
	})
	return &ua.DeleteSubscriptionsResponse{Results: results}, err
}

func (s *session) queuePublish(asked call, r *ua.PublishRequest) error {
	if len(s.publishes) == maxPublishes {
		return ua.StatusBadTooManyPublishRequests
	}
	s.publishes = append(s.publishes, publishRequest{asked, len(r.SubscriptionAcknowledgements)})
	return nil
}

func (c *connection) refusePublishes(why ua.StatusCode) {
	for _, waiting := range c.session.publishes {
		c.fault(waiting.call, why)
	}
	c.session.publishes = nil
}

// nextDue is when the connection has something to do unasked.
func (c *connection) nextDue() time.Time {
	due := c.expires
	if c.session == nil || len(c.session.publishes) == 0 {
		return due
	}
	for _, sub := range c.session.subscriptions {
		if sub.due.Before(due) {
			due = sub.due
		}
	}
	return due
}

// publish answers Publish requests for the subscriptions that are due, the longest waiting first.
func (c *connection) publish(now time.Time) {
	s := c.session
	if s == nil {
		return
	}
	if len(s.subscriptions) == 0 {
		c.refusePublishes(ua.StatusBadNoSubscription)
	}
	slices.SortStableFunc(s.subscriptions, func(a, b *subscription) int { return a.due.Compare(b.due) })
	var present *space
	for _, sub := range s.subscriptions {
		if len(s.publishes) == 0 || sub.due.After(now) {
			return
		}
		if present == nil {
			present = c.server.space()
		}
		if response := sub.sample(present, now); response != nil {
			response.Results = make([]ua.StatusCode, s.publishes[0].acknowledgements)
			c.reply(s.publishes[0].call, response)
			s.publishes = s.publishes[1:]
		}
	}
}

// sample returns the changes, a keep-alive, or nil.
func (sub *subscription) sample(present *space, now time.Time) *ua.PublishResponse {
	changes := sub.changes(present)
	more := len(changes) == sub.most
	if !more {
		sub.due = now.Add(sub.interval)
	}
	if len(changes) == 0 && now.Sub(sub.spoke) < time.Duration(sub.keepAlive)*sub.interval-sub.interval/2 {
		return nil
	}
	sub.spoke = now
	// A keep-alive bears the number of the next message, and does not use it up.
	message := &ua.NotificationMessage{SequenceNumber: sub.sequence + 1, PublishTime: now}
	if len(changes) > 0 {
		sub.sequence++
		message.NotificationData = []*ua.ExtensionObject{ua.NewExtensionObject(&ua.DataChangeNotification{MonitoredItems: changes})}
	}
	return &ua.PublishResponse{SubscriptionID: sub.id, MoreNotifications: more, NotificationMessage: message}
}

func (sub *subscription) changes(present *space) (changes []*ua.MonitoredItemNotification) {
	for _, it := range sub.items {
		if !sub.enabled || len(changes) == sub.most {
			break
		}
		if change := it.change(present); change != nil {
			changes = append(changes, change)
		}
	}
	return changes
}
