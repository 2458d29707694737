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
	configFlag  `embed:""`
	filterFlags `embed:""`
	jsonFlag    `embed:""`
}

func (c *resultsCommand) Run(ctx context.Context, std streams) error {
	filter, err := c.filter()
	if err != nil {
		return err
	}
	folder, err := c.archive()
	if err != nil {
		return err
	}
	out, count := bufio.NewWriter(std.out), 0
	for result, err := range folder.Results(ctx, filter) {
		switch count++; {
		case err == nil && c.JSON:
			_, err = fmt.Fprintf(out, "%s\n", result)
		case err == nil:
			err = printResult(out, result)
		}
		if err != nil {
			return errors.Join(fromStation(err), out.Flush())
		}
	}
	if count == 0 && !c.JSON {
		fmt.Fprintln(std.log, "No results were found.")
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
