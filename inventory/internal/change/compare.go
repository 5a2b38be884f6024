package change

import (
	"slices"
	"strings"

	"tf-inventory/inventory/internal/machine"
	"tf-inventory/state"
)

// Outcome is how a present state stands to a baseline.
type Outcome struct {
	// Verdicts has one for each object and machine of the present state.
	Verdicts map[Key]Verdict
	// Gone has the objects of the baseline's Views that exist no more.
	Gone map[Key]bool
	// Deposed are the addresses of the old machines that await their deletion. They are leaving, but are no hosts.
	Deposed []string
	// GroupDoubts says, by a group's address, why the apply may take away members that the plan does not name.
	GroupDoubts map[string]*Doubt
	// Mismatch, unless it is "", says what in the present state the baseline does not explain.
	Mismatch string
	// Shared counts the objects that both have. A common lineage counts as one.
	Shared int
}

// comparison is the work on one Outcome.
type comparison struct {
	*Baseline
	Outcome
	// now has the present object for each earlier one that is still there.
	now map[*earlier]*object
	// beforeMove has the earlier objects that the plan moves, by the addresses that they leave.
	beforeMove map[string]*earlier
	// twins are the objects that may be an earlier one or its replacement, since both have one identity.
	twins []twin
	// unplanned are the present objects that a plan which hides its drift does not know.
	unplanned []*object
	// sawDone and sawPending say whether any step of the plan has surely been taken, or surely has not.
	sawDone, sawPending bool
}

// Compare sorts the objects of a present state, given its machines.
func (b *Baseline) Compare(present *state.State, machines []*machine.Machine) *Outcome {
	c := &comparison{Baseline: b, now: map[*earlier]*object{}, beforeMove: map[string]*earlier{}}
	c.Verdicts, c.Gone, c.GroupDoubts = map[Key]Verdict{}, map[Key]bool{}, map[string]*Doubt{}
	objects := slices.DeleteFunc(objectsOf(present, machines), func(o *object) bool {
		return b.stated != nil && !b.stated[o.resource.Address(state.Index{})]
	})
	c.findPendingMoves(objects)
	for _, o := range objects {
		if !o.isListed() {
			c.sortManaged(o)
		}
	}
	c.noteProgress(objects)
	c.settleTwins()
	for _, o := range objects {
		if o.isListed() {
			c.Verdicts[o.Key] = c.verdictOnListed(o)
		}
	}
	c.findGone(b.objectsOf(present.Deposed()))
	c.findGroupDoubts()
	switch {
	case b.stated != nil: // The file is known to explain the state.
	case b.IsPlan():
		c.checkPlan(present, objects)
	default:
		c.checkEarlierState(present, objects)
	}
	return &c.Outcome
}

// findPendingMoves leaves out the moves that are done, since the address that one has freed may be another's now.
func (c *comparison) findPendingMoves(objects []*object) {
	for _, e := range c.byAddress {
		if e.step.PreviousAddress != "" {
			c.beforeMove[e.step.PreviousAddress] = e
		}
	}
	for _, o := range objects {
		if e := c.byAddress[o.address]; e != nil && c.beforeMove[o.address] == nil {
			delete(c.beforeMove, e.step.PreviousAddress)
		}
	}
}

// sortManaged gives its verdict to an object that Terraform creates and destroys.
func (c *comparison) sortManaged(o *object) {
	e := c.find(o)
	switch {
	case e != nil && e.isReplaced() && o.address == e.address && !e.replacementWillDiffer():
		c.twins = append(c.twins, twin{e, o})
	case e != nil && e.isReplaced() && e.forcedProgressIn(o) == done:
		c.add(o) // The cloud has given it the old id.
	case e != nil:
		c.keep(e, o)
	case !c.IsPlan() && c.predates(o):
		c.Verdicts[o.Key] = Verdict{Kind: Kept, Reason: "it is older than the earlier state, so it was imported"}
	case !c.IsPlan():
		c.Verdicts[o.Key] = Verdict{Kind: New, Reason: "the earlier state does not have it"}
	case c.stepAt(o.address).Creates:
		c.add(o)
	case c.byAddress[o.address] != nil:
		c.mismatch(o.address + " is not the one that the plan knows")
	case c.hidesDrift:
		c.Verdicts[o.Key] = Verdict{Kind: Kept, Reason: "it exists no more, so the plan has no step for it"}
		c.unplanned = append(c.unplanned, o)
	default:
		c.mismatch("the state has " + o.address + ", which the plan neither knows nor creates")
	}
}

// find returns the earlier object that a present one is, or nil.
func (c *comparison) find(o *object) *earlier {
	here := c.byAddress[o.address]
	for _, e := range []*earlier{here, c.beforeMove[o.address]} {
		if e != nil && c.now[e] == nil && e.has(o.identity) {
			return e
		}
	}
	// A move to another type gives the object that type's kind of identity.
	if e := c.beforeMove[o.address]; e != nil && c.now[e] == nil && e.resource.Type != o.resource.Type {
		return e
	}
	if c.stepAt(o.address).Creates {
		return nil // Another address may have freed the id.
	}
	// It may have been moved by `state mv`, or by a plan that is not at hand.
	for _, e := range c.byIdentity[o.identity] {
		if c.now[e] == nil && e.mayHaveMovedTo(o) {
			return e
		}
	}
	if here != nil && c.now[here] == nil && (here.changesIdentityInPlace() || here.isRespelledAs(o)) {
		return here
	}
	return nil
}

func (e *earlier) mayHaveMovedTo(o *object) bool {
	return e.machine != nil && o.machine != nil || e.resource.Type == o.resource.Type && e.Member == ""
}

// changesIdentityInPlace is true where an update gives a machine another MAC address, or renames what has its name
// for an id.
func (e *earlier) changesIdentityInPlace() bool {
	if e.machine == nil {
		return !e.step.Deletes && (e.step.Updates || e.step.PreviousAddress != "")
	}
	return e.step.Updates && e.refreshed.machine.IdentityWillChange(e.step.After)
}

// isRespelledAs is true where a provider's upgrade has added or dropped an id, or changed its case. A plan shows
// such an id only as it is after the upgrade.
func (e *earlier) isRespelledAs(o *object) bool {
	return e.machine == nil && (e.identity == "" || o.identity == "" || strings.EqualFold(e.identity, o.identity))
}

// predates reports whether a machine was created well before one that the file has, and so existed in the file's time.
func (b *Baseline) predates(o *object) bool {
	if o.machine == nil || o.machine.CreationTime().IsZero() {
		return false
	}
	return o.machine.CreationTime().Add(clockSlack).Before(b.lastCreation)
}

// keep records that an earlier object is still there.
func (c *comparison) keep(e *earlier, o *object) {
	c.now[e] = o
	if o.identity != "" {
		c.Shared++
	}
	c.Verdicts[o.Key] = c.verdictOnEarlier(e, o)
}

// add records that the plan has created an object.
func (c *comparison) add(o *object) {
	c.sawDone = true
	c.Verdicts[o.Key] = Verdict{Kind: New, Reason: "the plan creates it"}
	if c.byAddress[o.address] != nil {
		c.Verdicts[o.Key] = Verdict{Kind: New, Reason: "it is the plan's replacement for another"}
	}
}

func (c *comparison) verdictOnEarlier(e *earlier, o *object) Verdict {
	switch step := e.step; {
	case !c.IsPlan() && !isSame(e.attributes(), o.attributes()):
		return Verdict{Kind: Updated, Reason: "the earlier state has other attributes"}
	case !c.IsPlan():
		return Verdict{Kind: Kept, Reason: "the earlier state has the same"}
	case e.hasVanished:
		return Verdict{Kind: Leaving, Reason: "the plan found that it exists no more"}
	case step.Deletes && step.Creates:
		return Verdict{Kind: Leaving, Reason: "the plan replaces it"}
	case step.Deletes:
		return Verdict{Kind: Leaving, Reason: "the plan destroys it"}
	case step.Forgets:
		return Verdict{Kind: Kept, Reason: "the plan only removes it from the state"}
	case step.Updates:
		return Verdict{Kind: Updated, Reason: "the plan changes it in place"}
	case step.Imports:
		return Verdict{Kind: Kept, Reason: "the plan only imports it"}
	case step.PreviousAddress != "":
		return Verdict{Kind: Kept, Reason: "the plan only moves it"}
	}
	return Verdict{Kind: Kept, Reason: "the plan leaves it alone"}
}

// attributes returns the JSON of the object, or of the member alone.
func (o *object) attributes() string {
	if o.Member != "" {
		return o.machine.AllAttributes()
	}
	return o.Instance.Attributes
}

// findGone looks at the earlier objects that are not current ones now.
func (c *comparison) findGone(deposed []*object) {
	stillDeposed := map[string][]string{}
	for _, o := range deposed {
		stillDeposed[o.address] = append(stillDeposed[o.address], o.identity)
		if o.machine != nil && c.IsPlan() {
			c.Deposed = append(c.Deposed, o.address)
		}
	}
	for _, e := range c.earlier {
		if c.now[e] != nil || slices.ContainsFunc(stillDeposed[e.address], e.has) {
			continue
		}
		// A forgotten or imported object exists outside the state.
		if e.step.Forgets || e.step.Imports || c.IsPlan() && c.isYetToBeRecorded(e) {
			continue
		}
		c.Gone[e.Key] = true
		if c.IsPlan() && !e.isListed() && !e.isDeposed && !e.hasVanished && !e.step.Deletes {
			c.mismatch("the state lacks " + e.address + ", which the plan keeps")
		}
	}
}
