package instrument

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"spectrad/acquire"
	"spectrad/drivers"
	"spectrad/internal/config"
	"spectrad/internal/connect/plc"
	"spectrad/internal/datadir"
	"spectrad/internal/modelstore"
	"spectrad/internal/record"
	"spectrad/internal/workflow"
	"spectrad/store"
	"spectrad/store/session"
)

// newSimulated makes a simulated ASD with a store of its own. It does not run yet.
func newSimulated(t *testing.T, workflows ...workflow.Workflow) *Instrument {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	header := "id"
	row := "s"
	for nm := 350.0; nm <= 2500; nm += 10 {
		header += fmt.Sprintf(",%g", nm)
		row += fmt.Sprintf(",%.4f", 0.5+0.2*math.Sin(nm/150))
	}
	must(os.WriteFile(filepath.Join(dir, "source.csv"), []byte(header+"\n"+row), 0o600))
	configuration, err := config.Parse([]byte(`
		station = {id = "s"}
		[[instrument]]
		name = "bench"
		driver = "asd"
		scans = 3
		simulate = {source = "source.csv", quantity = "reflectance", speed = 0, loops = 0}`), dir)
	must(err)
	bench := configuration.Instruments[0]
	log := slog.New(slog.DiscardHandler)
	results, err := store.Open(dir)
	must(err)
	t.Cleanup(func() { results.Close() })
	models, err := modelstore.Open(modelstore.Store{Results: results, DataDir: dir}, bench, modelstore.Configured{}, log)
	must(err)
	hook, err := bench.Hookup(results.Files(bench.Name))
	must(err)
	t.Cleanup(func() { hook.Close() })
	sessions := session.NewFolder(dir, 1<<30)
	in, err := New(Options{
		Config: bench, Origin: record.Origin{Station: "s", Store: results.ID(), Instrument: bench.Name},
		Hookup: hook, Models: models, Workflows: workflows,
		Store: results, Sessions: sessions, Budget: datadir.NewKeeper(results, sessions, dir, configuration.Station, log), Log: log,
	})
	must(err)
	return in
}

func runUntilCleanup(t *testing.T, in *Instrument) {
	t.Helper()
	var running sync.WaitGroup
	running.Go(func() {
		if err := in.Run(t.Context()); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(running.Wait)
}

// panickingStage panics as it fetches its first sample.
type panickingStage struct {
	drivers.Stage
	fetched atomic.Int32
}

func (p *panickingStage) Advance(ctx context.Context) (string, error) {
	if p.fetched.Add(1) == 1 {
		panic("boom")
	}
	return p.Stage.Advance(ctx)
}

func TestAPanicRestartsOneInstrumentAndStopsNoOther(t *testing.T) {
	faulty := newSimulated(t)
	faulty.rig.Hookup.Stage = &panickingStage{Stage: faulty.rig.Hookup.Stage}
	sound := newSimulated(t)
	runUntilCleanup(t, faulty)
	runUntilCleanup(t, sound)
	scan := func(in *Instrument) error {
		_, _, err := in.Order(t.Context(), record.Command{Action: record.Scan}, nil)
		return err
	}
	if err := scan(faulty); err == nil || !strings.Contains(err.Error(), "boom") {
		t.Fatalf("the scan that panicked gives %v", err)
	}
	if err := errors.Join(scan(sound), scan(faulty)); err != nil {
		t.Fatal(err)
	}
	if faulty.Facts().InternalError == nil || sound.Facts().InternalError != nil {
		t.Errorf("the causes for an alarm are %+v and %+v", faulty.Facts(), sound.Facts())
	}
}

func TestAResultThatCannotBeStoredBecomesABadScan(t *testing.T) {
	in := newSimulated(t)
	measured := &acquire.Measured{}
	measured.Noise = new(math.NaN())
	got := in.storeOutcome(t.Context(), acquire.Outcome{Measured: measured, Keys: []string{"file"}}, in.state.Load())
	if got.err != nil || !strings.Contains(string(got.Result), `"status":"bad_scan"`) || in.recentBug() == nil {
		t.Errorf("the reply is %s, %v", got.Result, got.err)
	}
	if seen, _ := in.options.Store.Files("bench").Seen("file"); !seen {
		t.Error("its file would be taken again")
	}
}

func TestOnlyAFullDiskIsWaitedForWithoutEnd(t *testing.T) {
	for _, c := range []struct {
		err    error
		tries  int
		advice string
	}{
		{syscall.ENOSPC, 1000, "free some disk space"},
		{syscall.EROFS, diskErrorTries, "check the disk"},
		{syscall.EIO, diskErrorTries, "check the disk"},
		{store.ErrRejected, 0, ""},
		{store.ErrDamaged, 0, ""},
	} {
		var retries storeRetries
		tries := 0
		for ; tries < 1000; tries++ {
			problem, final := retries.after(fmt.Errorf("writing: %w", c.err))
			if final != nil {
				break
			}
			if !strings.Contains(problem.Text, c.advice) {
				t.Fatalf("%v gets the advice %q", c.err, problem)
			}
		}
		if tries != c.tries {
			t.Errorf("%v is tried again %d times", c.err, tries)
		}
	}
}

// Nothing takes the samples from the queue, as if the model on trial never finished.
func TestAPLCNeverWaitsForATrial(t *testing.T) {
	in := &Instrument{loop: loop{plc: new(plc.Port), trials: make(chan trialSample, trialQueue)}}
	for seq := range uint64(5) {
		in.try(trialSample{seq: seq + 1})
	}
	if queued := <-in.trials; queued.seq != 1 || len(in.trials) != 0 {
		t.Errorf("result %d was queued, and %d more", queued.seq, len(in.trials))
	}
}
