package opcua

import (
	"reflect"
	"slices"

	"github.com/gopcua/opcua/ua"
)

// item is an attribute that a client monitors.
type item struct {
	id, handle uint32
	target     *ua.ReadValueID
	reporting  bool
	trigger    ua.DataChangeTrigger
	// sent is nil until the client has been told of it.
	sent *ua.DataValue
}

// configure takes the client's parameters. A deadband is refused, since it would hide results.
func (it *item) configure(asked *ua.MonitoringParameters) ua.StatusCode {
	trigger := ua.DataChangeTriggerStatusValue
	switch filter := asked.Filter.Value.(type) {
	case nil:
	case *ua.DataChangeFilter:
		if filter.DeadbandType != uint32(ua.DeadbandTypeNone) && filter.DeadbandValue != 0 {
			return ua.StatusBadMonitoredItemFilterUnsupported
		}
		trigger = filter.Trigger
	default:
		return ua.StatusBadMonitoredItemFilterUnsupported
	}
	it.trigger = trigger
	it.handle = asked.ClientHandle
	return ua.StatusOK
}

// change returns what the client is yet to be told, or nil.
func (it *item) change(present *space) *ua.MonitoredItemNotification {
	if !it.reporting {
		return nil
	}
	value := present.attribute(it.target)
	if it.sent != nil && !it.differs(value) {
		return nil
	}
	it.sent = value
	return &ua.MonitoredItemNotification{ClientHandle: it.handle, Value: value}
}

func (it *item) differs(value *ua.DataValue) bool {
	switch {
	case value.Status != it.sent.Status:
		return true
	case it.trigger == ua.DataChangeTriggerStatus:
		return false
	case it.trigger == ua.DataChangeTriggerStatusValueTimestamp && !value.SourceTimestamp.Equal(it.sent.SourceTimestamp):
		return true
	}
	return !reflect.DeepEqual(value.Value, it.sent.Value)
}

func (s *session) itemCount() (count int) {
	for _, sub := range s.subscriptions {
		count += len(sub.items)
	}
	return count
}

func (s *session) createItems(r *ua.CreateMonitoredItemsRequest, present *space) (ua.Response, error) {
	sub := s.subscription(r.SubscriptionID)
	if sub == nil {
		return nil, ua.StatusBadSubscriptionIDInvalid
	}
	results, err := each(r.ItemsToCreate, func(asked *ua.MonitoredItemCreateRequest) *ua.MonitoredItemCreateResult {
		id, status := s.addItem(sub, asked, present)
		return &ua.MonitoredItemCreateResult{
			StatusCode: status, MonitoredItemID: id, RevisedSamplingInterval: milliseconds(sub.interval), RevisedQueueSize: 1,
			FilterResult: ua.NewExtensionObject(nil),
		}
	})
	return &ua.CreateMonitoredItemsResponse{Results: results}, err
}

func (s *session) addItem(sub *subscription, asked *ua.MonitoredItemCreateRequest, present *space) (uint32, ua.StatusCode) {
	if s.itemCount() == maxItems {
		return 0, ua.StatusBadTooManyMonitoredItems
	}
	n, status := present.find(asked.ItemToMonitor)
	if status != ua.StatusOK {
		return 0, status
	}
	// The client's own node id would keep its whole message in memory.
	target := &ua.ReadValueID{NodeID: n.id, AttributeID: asked.ItemToMonitor.AttributeID}
	it := &item{target: target, reporting: asked.MonitoringMode == ua.MonitoringModeReporting}
	if status := it.configure(asked.RequestedParameters); status != ua.StatusOK {
		return 0, status
	}
	s.lastID++
	it.id = s.lastID
	sub.items = append(sub.items, it)
	return it.id, ua.StatusOK
}

// withItem does something to the item at a place in the list.
func (sub *subscription) withItem(id uint32, do func(place int) ua.StatusCode) ua.StatusCode {
	place := slices.IndexFunc(sub.items, func(it *item) bool { return it.id == id })
	if place < 0 {
		return ua.StatusBadMonitoredItemIDInvalid
	}
	return do(place)
}

func (s *session) modifyItems(r *ua.ModifyMonitoredItemsRequest) (ua.Response, error) {
	sub := s.subscription(r.SubscriptionID)
	if sub == nil {
		return nil, ua.StatusBadSubscriptionIDInvalid
	}
	results, err := each(r.ItemsToModify, func(asked *ua.MonitoredItemModifyRequest) *ua.MonitoredItemModifyResult {
		status := sub.withItem(asked.MonitoredItemID, func(place int) ua.StatusCode {
			return sub.items[place].configure(asked.RequestedParameters)
		})
		return &ua.MonitoredItemModifyResult{
			StatusCode: status, RevisedSamplingInterval: milliseconds(sub.interval), RevisedQueueSize: 1, FilterResult: ua.NewExtensionObject(nil),
		}
	})
	return &ua.ModifyMonitoredItemsResponse{Results: results}, err
}

func (s *session) eachItem(subscriptionID uint32, ids []uint32, do func(sub *subscription, place int)) ([]ua.StatusCode, error) {
	sub := s.subscription(subscriptionID)
	if sub == nil {
		return nil, ua.StatusBadSubscriptionIDInvalid
	}
	return each(ids, func(id uint32) ua.StatusCode {
		return sub.withItem(id, func(place int) ua.StatusCode {
			do(sub, place)
			return ua.StatusOK
		})
	})
}

func (s *session) setMonitoringMode(r *ua.SetMonitoringModeRequest) (ua.Response, error) {
	results, err := s.eachItem(r.SubscriptionID, r.MonitoredItemIDs, func(sub *subscription, place int) {
		sub.items[place].reporting = r.MonitoringMode == ua.MonitoringModeReporting
		sub.items[place].sent = nil
	})
	return &ua.SetMonitoringModeResponse{Results: results}, err
}

func (s *session) deleteItems(r *ua.DeleteMonitoredItemsRequest) (ua.Response, error) {
	results, err := s.eachItem(r.SubscriptionID, r.MonitoredItemIDs, func(sub *subscription, place int) {
		sub.items = slices.Delete(sub.items, place, place+1)
	})
	return &ua.DeleteMonitoredItemsResponse{Results: results}, err
}
