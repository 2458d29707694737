package main

import (
	"context"
	"fmt"
	"os"
	"os/user"
	"strings"

	"spectrad/internal/modelstore"
)

type modelHistoryCommand struct {
	configFlag `embed:""`
	jsonFlag   `embed:""`
}

func (c *modelHistoryCommand) Run(ctx context.Context, std streams) error {
	folder, err := c.archive()
	if err != nil {
		return err
	}
	history, err := folder.ModelHistory(ctx)
	if err != nil {
		return fromStation(err)
	}
	if len(history) == 0 && !c.JSON {
		fmt.Fprintln(std.log, "No change of model has been recorded.")
	}
	return printEach(std.out, history, c.JSON, describeModelChange)
}

func describeModelChange(change modelstore.Changed) string {
	what := strings.ReplaceAll(string(change.Action), "_", "-") + " " + shortID(change.Model)
	if change.Recogniser {
		what += " as the recogniser"
	}
	if change.Before != "" && (change.Action == modelstore.Use || change.Action == modelstore.RollBack) {
		what += " in place of " + shortID(change.Before)
	}
	who := fmt.Sprintf("(%s)", change.Via)
	if change.By != "" {
		who = fmt.Sprintf("by %s %s", change.By, who)
	}
	reason := change.Reason
	if reason == "" {
		reason = "no reason was given"
	}
	return printable(fmt.Sprintf("%s  %s  %s, after result %d, %s: %s",
		localTime(change.Time), strings.TrimSpace(change.Instrument+" "+change.Product), what, change.AfterSeq, who, reason))
}

func shortID(model string) string {
	if model == "" {
		return "no model"
	}
	return fmt.Sprintf("%.12s", model)
}

// loginName looks behind sudo, since commands for a service are run as the service's user.
func loginName() string {
	if name := os.Getenv("SUDO_USER"); name != "" {
		return name
	}
	current, err := user.Current()
	if err != nil {
		return fmt.Sprint("uid ", os.Getuid())
	}
	return current.Username
}
