package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/record"
	"spectrad/store"
)

type resultsCommand struct {
	configFlag `embed:""`
	After      uint64 `placeholder:"SEQ" help:"Only the results after this one."`
	jsonFlag   `embed:""`
}

func (c *resultsCommand) Run(ctx context.Context, std streams) error {
	configuration, err := c.load()
	if err != nil {
		return err
	}
	out, count := bufio.NewWriter(std.out), 0
	err = eachResult(ctx, string(configuration.Station.DataDir), c.After, func(result []byte) error {
		if count++; c.JSON {
			_, err := fmt.Fprintf(out, "%s\n", result)
			return err
		}
		return printResult(out, result)
	})
	if err == nil && count == 0 && !c.JSON {
		fmt.Fprintln(std.log, "There are no results.")
	}
	return errors.Join(err, out.Flush())
}

// eachResult goes through a station's results, whether it is running or not.
func eachResult(ctx context.Context, dataDir string, after uint64, visit func(result []byte) error) error {
	err := eachServed(ctx, dataDir, after, visit)
	if errors.Is(err, api.ErrNotRunning) {
		err = eachStored(ctx, dataDir, after, visit)
	}
	if errors.Is(err, store.ErrBusy) {
		// The station was just starting.
		err = eachServed(ctx, dataDir, after, visit)
	}
	return err
}

func eachServed(ctx context.Context, dataDir string, after uint64, visit func([]byte) error) error {
	stream, err := api.NewClient(dataDir).Results(ctx, after)
	if err != nil {
		return err
	}
	defer stream.Close()
	for decoder := json.NewDecoder(stream); ; {
		var result json.RawMessage
		if err := decoder.Decode(&result); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("the station broke off the list (%w): see its log", err)
		}
		if err := visit(result); err != nil {
			return err
		}
	}
}

func eachStored(ctx context.Context, dataDir string, after uint64, visit func([]byte) error) error {
	results, err := store.OpenReadOnly(dataDir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer results.Close()
	for entry, err := range results.Results(after) {
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		if err := visit(entry.JSON); err != nil {
			return err
		}
	}
	return nil
}

// printResult puts a stored result on one line for a person.
func printResult(w io.Writer, text []byte) error {
	var result record.Result
	if err := json.Unmarshal(text, &result); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "%5d  %s  %s  %s\n", result.Seq, result.Time.Local().Format(time.DateTime), result.Instrument,
		describeAnswer(result.Answer))
	return err
}
