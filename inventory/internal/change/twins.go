package change

import (
	"strings"

	"tf-inventory/internal/rawjson"
)

// twin is a present object with the identity of one that the plan replaces, where the replacement may get that identity
// too. That is so on Proxmox if the code fixes the VM's id and its MAC address.
type twin struct {
	old     *earlier
	present *object
}

// progress says whether a step has been taken.
type progress int

const (
	unclear progress = iota
	pending
	done
)

var doubtOfTwin = &Doubt{
	Problem: "may be the old machine or its replacement, since the state has the same id and attributes for both",
	Remedy:  "mark the old one with `terraform taint` in the place of -replace, and plan again",
}

func (e *earlier) replacementWillDiffer() bool {
	return e.machine != nil && e.refreshed.machine.ReplacementWillDiffer(e.step.After)
}

// forcedProgressIn looks in a present object for the planned values that only a replacement can have.
func (e *earlier) forcedProgressIn(o *object) progress {
	result := unclear
	for _, path := range e.step.ForcedBy {
		at := func(attributes string) string {
			value := "null"
			rawjson.Follow(attributes, path, func(json string, _ bool) { value = json })
			return value
		}
		now, planned := at(o.attributes()), at(e.step.After)
		isOld := isSame(now, at(e.attributes())) || isSame(now, at(e.refreshed.attributes()))
		switch {
		case len(leavesOf(now)) == 0 || strings.Contains(planned, rawjson.Unknown):
		case !isOld && isSame(now, planned):
			return done
		case isOld && !isSame(now, planned):
			result = pending
		}
	}
	return result
}

// settleTwins tells each twin by its attributes. Where those say nothing, it goes by the plan's other steps, if they
// have all been taken or none has.
func (c *comparison) settleTwins() {
	progresses := make([]progress, len(c.twins))
	for i, t := range c.twins {
		progresses[i] = t.progress()
		c.note(progresses[i])
	}
	isAllDone, isAllPending := c.sawDone && !c.sawPending, c.sawPending && !c.sawDone
	for i, t := range c.twins {
		if progresses[i] == done || progresses[i] == unclear && isAllDone {
			c.add(t.present)
			continue
		}
		c.keep(t.old, t.present)
		if progresses[i] == unclear && !isAllPending {
			verdict := c.Verdicts[t.present.Key]
			verdict.Doubt = doubtOfTwin
			c.Verdicts[t.present.Key] = verdict
		}
	}
}

func (t twin) progress() progress {
	now := leavesOf(t.present.attributes())
	wasTainted := t.old.Instance.Tainted || t.old.refreshed.Instance.Tainted
	differs := now.contradicts(leavesOf(t.old.attributes())) && now.contradicts(leavesOf(t.old.refreshed.attributes()))
	switch {
	case differs && t.old.forcedProgressIn(t.present) == pending:
		return unclear // A later refresh may have changed the old machine.
	case differs:
		return done
	case wasTainted && t.present.Instance.Tainted:
		return pending
	case wasTainted:
		return done
	}
	return t.old.progressIn(t.present)
}

// progressIn looks in a present object for the values that the step sets.
func (e *earlier) progressIn(o *object) progress {
	now, recorded, refreshed := leavesOf(o.attributes()), leavesOf(e.attributes()), leavesOf(e.refreshed.attributes())
	result := unclear
	for path, planned := range leavesOf(e.step.After) {
		switch {
		case planned == rawjson.Quote(rawjson.Unknown) || planned == recorded[path] || planned == refreshed[path]:
		case now[path] == planned:
			return done
		case now[path] == recorded[path] || now[path] == refreshed[path]:
			result = pending
		}
	}
	return result
}

func (c *comparison) note(p progress) {
	c.sawDone = c.sawDone || p == done
	c.sawPending = c.sawPending || p == pending
}

// noteProgress looks at the steps for all objects but the twins.
func (c *comparison) noteProgress(objects []*object) {
	if len(c.twins) == 0 {
		return
	}
	isTaken := map[string]bool{}
	for _, o := range objects {
		isTaken[o.address] = true
	}
	for address, step := range c.steps {
		e := c.byAddress[address]
		switch present := c.now[e]; {
		case present != nil && step.Deletes, step.Creates && !isTaken[address]:
			c.note(pending)
		case present != nil && step.Updates:
			c.note(e.progressIn(present))
		case present == nil && step.Deletes && !step.Creates:
			c.note(done)
		}
	}
}
