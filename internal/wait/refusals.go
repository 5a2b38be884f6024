package wait

import (
	"context"
	"slices"
	"strings"
	"time"

	"tf-inventory/internal/sshargs"
)

// By default, fail2ban bans an address at its fifth failure in ten minutes. It does not count a refused key. It counts
// a user that does not exist or is not allowed, and a login that offers too many keys.
const (
	maxCounted = 4
	banWindow  = 10*time.Minute + 5*time.Second
)

const (
	// Since 9.8, sshd charges 5 seconds for a refusal, and shuts out an address that owes 15. With this pause, the
	// first four refusals stay below that. Later ones are too far apart to add up.
	leastPauseAfterRefusal = 2 * time.Second
	longPauseAfterRefusal  = 15 * time.Second
	// lateKey is the time by which cloud-init has usually put a key in place.
	lateKey = 100 * time.Second
)

// imageUsers come with the common cloud images, and exist before sshd starts.
var imageUsers = strings.Fields("root admin ubuntu debian ec2-user centos rocky almalinux fedora cloud-user " +
	"azureuser opc core alpine arch bitnami")

// refusals are the times at which one sshd has refused the login.
type refusals []time.Time

// lacksOnlyKey reports whether a refusal is one that fail2ban does not count. sshd refuses a missing user in the same
// words as a missing key, so the name must tell. It counts only if ssh's arguments give it: a local name is a guess.
func lacksOnlyKey(refusal error, args []string) bool {
	options, destination := sshargs.Parse(args)
	user := strings.Trim(sshargs.First(options, "User"), `"`)
	if user == "" && len(destination) > 0 {
		user, _, _ = strings.Cut(destination[0], "@")
	}
	return slices.Contains(imageUsers, user) && strings.Contains(refusal.Error(), " "+user+"@")
}

// add notes a refusal, and returns when to try again. Where fail2ban may count the tries, they are few, and are spread
// for a key that is seconds late, for one that cloud-init brings, and for one that comes just in time.
func (r *refusals) add(ctx context.Context, now time.Time, isUncounted bool) time.Time {
	*r = append(*r, now)
	first, count := (*r)[0], len(*r)
	deadline, hasDeadline := ctx.Deadline()
	span := deadline.Sub(first)
	if !hasDeadline || span > banWindow+time.Minute {
		span = banWindow / 2 // More tries follow when the window has passed.
	}
	var next time.Time
	switch {
	case count >= maxCounted:
		next = (*r)[count-maxCounted].Add(banWindow)
	case count == 1 && isUncounted:
		next = first.Add(min(span/6, 5*time.Second))
	case count == 1:
		next = first.Add(min(span/6, longPauseAfterRefusal))
	case count == 2:
		next = first.Add(min(span/2, lateKey))
	default:
		next = first.Add(span - min(span/5, 10*time.Second))
	}
	pause := next.Sub(now)
	if isUncounted {
		pause = min(pause, longPauseAfterRefusal)
	}
	return now.Add(max(pause, leastPauseAfterRefusal))
}
