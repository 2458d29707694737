package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"spectrad/internal/record"
)

type resultsCommand struct {
	configFlag `embed:""`
	From       uint64 `placeholder:"SEQ" help:"The first result."`
	jsonFlag   `embed:""`
}

func (c *resultsCommand) Run(ctx context.Context, std streams) error {
	folder, err := c.archive()
	if err != nil {
		return err
	}
	out, count := bufio.NewWriter(std.out), 0
	for result, err := range folder.History(ctx, max(c.From, 1)-1) {
		switch count++; {
		case err == nil && c.JSON:
			_, err = fmt.Fprintf(out, "%s\n", result)
		case err == nil:
			err = printResult(out, result)
		}
		if err != nil {
			return errors.Join(err, out.Flush())
		}
	}
	if count == 0 && !c.JSON {
		fmt.Fprintln(std.log, "There are no results.")
	}
	return out.Flush()
}

// printResult puts a stored result on one line for a person.
func printResult(w io.Writer, text []byte) error {
	var result record.Result
	if err := json.Unmarshal(text, &result); err != nil {
		return err
	}
	line := describeAnswer(result.Answer)
	if result.Kind == record.LotKind {
		var lot record.Lot
		if err := json.Unmarshal(text, &lot); err != nil {
			return err
		}
		line = describeLot(lot)
	}
	if result.Unchanged {
		line += " | the same scene as before"
	}
	_, err := fmt.Fprintf(w, "%5d  %s  %s  %s\n", result.Seq, result.Time.Local().Format(time.DateTime), result.Instrument, line)
	return err
}
