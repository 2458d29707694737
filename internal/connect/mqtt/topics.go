package mqtt

import "strings"

// The last levels of the topics that a hub has to do with.
const (
	StatusTopic = "status"
	AlarmTopic  = "alarm"
	// A station asks for a receipt on QueryTopic, and gets it on ReceiptTopic.
	QueryTopic   = "query"
	ReceiptTopic = "receipt"
	// A station gets its hub's orders on OrderTopic, and answers on ReportTopic.
	OrderTopic  = "order"
	ReportTopic = "report"
)

// SplitTopic returns the station and the name of a StationTopic.
func SplitTopic(topic string) (station, name string) {
	station, name, _ = strings.Cut(strings.TrimPrefix(topic, "spectrad/"), "/")
	return station, name
}

// StationTopic is one of a station's own.
func StationTopic(station, name string) string { return "spectrad/" + station + "/" + name }

// ResultTopic is where an instrument's results go.
func ResultTopic(station, instrument string) string {
	return StationTopic(station, instrument+"/result")
}

// statusTopic is where a station's retained status goes.
func statusTopic(station string) string { return StationTopic(station, StatusTopic) }

// markTopic is retained. The status will not do alone: after a crash it is the will, which is as old
// as the connection. The topic has a root of its own, where consumers of spectrad/# do not see it.
func markTopic(station string) string { return "spectrad-mark/" + station }

// PartTopic is where the parts of a result go that is too large for the broker.
func PartTopic(station, instrument string) string { return StationTopic(station, instrument+"/part") }
