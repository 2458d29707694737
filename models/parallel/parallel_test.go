package parallel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
)

func TestEveryJobRunsOnce(t *testing.T) {
	runs := make([]int, 1000)
	if err := For(t.Context(), len(runs), func(i int) error { runs[i]++; return nil }); err != nil {
		t.Fatal(err)
	}
	if slices.Min(runs) != 1 || slices.Max(runs) != 1 {
		t.Errorf("jobs ran between %d and %d times", slices.Min(runs), slices.Max(runs))
	}
}

func TestFailureIsReturned(t *testing.T) {
	err := For(t.Context(), 1000, func(i int) error {
		if i == 7 {
			return fmt.Errorf("job %d", i)
		}
		return nil
	})
	if err == nil || err.Error() != "job 7" {
		t.Errorf("got %v", err)
	}
}

func TestCancelledContextStartsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := For(ctx, 10, func(int) error { return errors.New("ran") }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
