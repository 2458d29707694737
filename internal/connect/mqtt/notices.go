package mqtt

import (
	"context"

	paho "github.com/eclipse/paho.mqtt.golang"
)

// maxNotices is how many notices wait for a broker. Beyond that the oldest go.
const maxNotices = 256

// notice is a message that is no result, such as an alarm or a reply.
type notice struct {
	topic   string
	payload []byte
}

// SendAlarm publishes an alarm that was raised or cleared.
func (p *Publisher) SendAlarm(event []byte) { p.announce(AlarmTopic, event) }

// SendReply publishes the reply to a command.
func (p *Publisher) SendReply(reply []byte) { p.announce("reply", reply) }

// announce publishes on spectrad/<station>/<topic>, without waiting. While there
// is no connection the message waits in memory. One that is under way when a
// connection fails is lost, since the retained status tells the same.
func (p *Publisher) announce(topic string, payload []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.notices) == maxNotices {
		p.notices = p.notices[1:]
	}
	p.notices = append(p.notices, notice{topic: StationTopic(p.options.Station, topic), payload: payload})
	signal(p.noticed)
}

// sendNotices sends those that the window has room for.
func (s *sender) sendNotices() {
	for s.hasRoom(window) {
		s.mu.Lock()
		if len(s.notices) == 0 {
			s.mu.Unlock()
			return
		}
		next := s.notices[0]
		s.notices = s.notices[1:]
		s.mu.Unlock()
		if !s.profile.takes(next.payload) {
			next.payload, _ = abridge(next.payload, s.profile.maxMessage) // a notice is always an object
		}
		s.launch(flight{}, next.topic, false, next.payload)
	}
}

// takeCommands subscribes a new connection, if the station takes commands. A
// broker that refuses must still get the results.
func (p *Publisher) takeCommands(ctx context.Context, c *client) {
	if p.options.Commands == nil {
		return
	}
	receive := func(m paho.Message) { p.options.Commands(m.Payload(), m.Retained()) }
	err := c.subscribe(ctx, StationTopic(p.options.Station, "command"), 1, receive)
	if err != nil {
		p.log.Warn("remote commands will not arrive", "problem", err)
	}
}
