package alarm

import (
	"strings"
	"testing"

	"spectrad/internal/api"
	"spectrad/internal/config"
)

func TestMaxRateIsAdvisedOnlyWhereItHelps(t *testing.T) {
	for _, quota := range []bool{false, true} {
		status := api.Status{MQTT: &api.Publishing{Connected: true, Backlog: 9, MaxRate: 40, BrokerQuota: quota}}
		text := backlog(status.Receivers(), config.Alarms{}).Text
		if strings.Contains(text, "raise mqtt.max_rate") == quota || !strings.Contains(text, "40 a second") {
			t.Errorf("with a quota %t: %s", quota, text)
		}
	}
}
