// Package parallel spreads jobs that can fail, or be cancelled, over the cores.
package parallel

import (
	"cmp"
	"context"
	"sync/atomic"

	"spectrad/internal/vec"
)

// For runs job(0) to job(n-1) as vec.For does. No further job starts once one has failed or ctx has ended, and the
// error of the lowest failed index is returned.
func For(ctx context.Context, n int, job func(i int) error) error {
	var failed atomic.Bool
	errs := make([]error, n)
	vec.For(n, func(i int) {
		if failed.Load() || ctx.Err() != nil {
			return
		}
		if errs[i] = job(i); errs[i] != nil {
			failed.Store(true)
		}
	})
	return cmp.Or(cmp.Or(errs...), ctx.Err())
}
