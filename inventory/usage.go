package inventory

import "sync/atomic"

// usage records, across workers, whether a rule was ever tried, ever ran without failing, and ever had an effect.
type usage struct {
	tried, worked, applied atomic.Bool
	// broke is set by a failure other than something being undefined.
	broke atomic.Bool
}

func (u *usage) record(worked, applied bool) {
	mark(&u.tried, true)
	mark(&u.worked, worked)
	mark(&u.applied, applied)
}

// mark writes only once, so that the cores do not fight over the flag.
func mark(flag *atomic.Bool, when bool) {
	if when && !flag.Load() {
		flag.Store(true)
	}
}

func (u *usage) alwaysFailed() bool { return u.tried.Load() && !u.worked.Load() }
func (u *usage) neverApplied() bool { return u.tried.Load() && !u.applied.Load() }
