package wait

import (
	"context"
	"testing"
	"time"
)

func TestRefusalsStayBelowTheLimitOfFail2ban(t *testing.T) {
	for _, seconds := range []time.Duration{10, 40, 300, 600, 640, 900, 3600} {
		start := time.Now()
		deadline := start.Add(seconds * time.Second)
		ctx, cancel := context.WithDeadline(t.Context(), deadline)
		var tries refusals
		for now := start; now.Before(deadline); {
			now = tries.add(ctx, now)
		}
		cancel()
		if len(tries) < 4 || tries[1].Sub(start) > 5*time.Second {
			t.Errorf("%d seconds: too few or too late tries: %v", seconds, tries)
		}
		for i := 4; i < len(tries); i++ {
			if tries[i].Sub(tries[i-4]) <= 10*time.Minute {
				t.Errorf("%d seconds: try %d is the fifth in ten minutes", seconds, i+1)
			}
		}
		if last := tries[len(tries)-1]; seconds <= 600 && deadline.Sub(last) > 10*time.Second {
			t.Errorf("%d seconds: the last try is %s before the end", seconds, deadline.Sub(last))
		}
	}
}
