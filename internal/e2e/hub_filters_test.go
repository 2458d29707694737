package e2e

import (
	"fmt"
	"testing"

	"spectrad/internal/hub/database"
)

func TestHubFindsByModelAndOperator(t *testing.T) {
	t.Parallel()
	broker := startMosquitto(t)
	h := newHub(t, "", broker.section())
	h.start()
	l := trainOnLeaves(t, "leaf_species_asd.csv", "nm", 350, 2500)
	s := newSite(t, broker.section(), simulated("bench", "asd", l.others, "reflectance%", fmt.Sprintf("model = %q", l.model), ""))
	s.start()
	s.scan()
	result := s.scan("--operator", "Li").Result
	h.until("both results and a status that names its connection are archived", func(fleet database.Fleet) bool {
		return fleet.Results == 2 && fleet.Stations[0].Status != nil && !fleet.Stations[0].Status.ConnectedAt.IsZero()
	})
	for _, c := range []struct {
		flag, value string
		want        int
	}{
		{"--operator", "LI", 1},
		{"--operator", "Wu", 0},
		{"--model", result.Model[:8], 2},
		{"--model", result.ModelName, 2},
		{"--model", l.model, 2},
		{"--model", "other", 0},
	} {
		if got := jsonLines[struct{}](t, h.do("results", "--json", c.flag, c.value)); len(got) != c.want {
			t.Errorf("%s %s finds %d results, want %d", c.flag, c.value, len(got), c.want)
		}
	}
}
