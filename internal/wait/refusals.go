package wait

import (
	"context"
	"time"
)

const (
	// By default, fail2ban bans an address at its fifth failure in ten minutes. A user whom cloud-init has not made yet
	// counts as one.
	maxRefusals = 4
	banWindow   = 10*time.Minute + 5*time.Second
	// Since 9.8, sshd charges 5 seconds for a refusal, and shuts out an address that owes 15. With this pause, four
	// refusals stay below that.
	leastPauseAfterRefusal = 2 * time.Second
)

// refusals are the times at which one sshd has refused the login.
type refusals []time.Time

// add notes a refusal, and returns when to try again. The few tries are spread so that a key which is seconds late
// costs seconds, and the last one comes shortly before the deadline.
func (r *refusals) add(ctx context.Context, now time.Time) time.Time {
	*r = append(*r, now)
	first, count := (*r)[0], len(*r)
	deadline, hasDeadline := ctx.Deadline()
	span := deadline.Sub(first)
	if !hasDeadline || span > banWindow+time.Minute {
		span = banWindow / 2 // More tries follow when the window has passed.
	}
	var next time.Time
	switch {
	case count >= maxRefusals:
		next = (*r)[count-maxRefusals].Add(banWindow)
	case count == 1:
		next = first.Add(min(span/4, 5*time.Second))
	case count == 2:
		next = first.Add(min(span/2, 45*time.Second))
	default:
		next = first.Add(span - min(span/5, 10*time.Second))
	}
	if soonest := now.Add(leastPauseAfterRefusal); next.Before(soonest) {
		return soonest
	}
	return next
}
