package e2e

import (
	"strings"
	"testing"
)

func TestVersion(t *testing.T) {
	if got := spectrad(t, "--version"); !strings.HasPrefix(got, "spectrad ") {
		t.Errorf("got %q", got)
	}
}

func TestWrongUsageExitsWithTwo(t *testing.T) {
	try(t, "--no-such-flag").wantFailure(t, 2, "--no-such-flag", "--help")
}
