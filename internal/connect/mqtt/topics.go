package mqtt

// stationTopic is one of a station's own.
func stationTopic(station, name string) string { return "spectrad/" + station + "/" + name }

// ResultTopic is where an instrument's results go.
func ResultTopic(station, instrument string) string {
	return stationTopic(station, instrument+"/result")
}

// statusTopic is where a station's retained status goes.
func statusTopic(station string) string { return stationTopic(station, "status") }

// markTopic is retained. The status will not do alone: after a crash it is the will, which is as old
// as the connection. The topic has a root of its own, where consumers of spectrad/# do not see it.
func markTopic(station string) string { return "spectrad-mark/" + station }

// partTopic is where the parts of a result go that is too large for the broker.
func partTopic(station, instrument string) string { return stationTopic(station, instrument+"/part") }
