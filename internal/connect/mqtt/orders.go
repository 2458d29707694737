package mqtt

import "context"

// OrderTaker is the station's side of a hub's orders. Its methods do not block.
type OrderTaker interface {
	Receive(payload []byte)
	// Subscribed is called on each connection, once orders can arrive.
	Subscribed()
}

// OnOrder has the station subscribe to its hub's orders. It is called before Run.
func (p *Publisher) OnOrder(taker OrderTaker) { p.orders = taker }

// SendReport tells the hub what has come of its orders.
func (p *Publisher) SendReport(report []byte) { p.announce(ReportTopic, report) }

// Connected never waits for the network.
func (p *Publisher) Connected() bool { return p.State().Connected }

func (s *sender) takeOrders(ctx context.Context) error {
	if s.orders == nil {
		return nil
	}
	if err := s.hearHub(ctx, OrderTopic, &s.refusals.orders, s.orders.Receive); err != nil {
		return err
	}
	s.orders.Subscribed()
	return nil
}
