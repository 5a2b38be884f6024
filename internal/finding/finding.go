// Package finding has the one type for all that the program has to say about an inventory, short of failing to read
// it. The table in codes.go gives each kind of finding its level.
package finding

import (
	"slices"
	"strings"
)

// Finding is one thing that is wrong with an inventory, or worth a look.
type Finding struct {
	Code Code `json:"code"`
	// Subject is the host, group, rule, source or file concerned.
	Subject string `json:"subject"`
	// Message says what is wrong, and on further lines what to do.
	Message string `json:"message"`

	// isAllowed is set if the config's `allow` has the code.
	isAllowed bool
}

// New returns a finding. The first line says what is wrong, and the others what to do.
func New(code Code, subject string, lines ...string) Finding {
	return Finding{Code: code, Subject: subject, Message: strings.Join(lines, "\n")}
}

// At starts the message with a place such as "inventory.yml:3", if that is known.
func (f Finding) At(origin string) Finding {
	if origin != "" {
		f.Message = origin + ": " + f.Message
	}
	return f
}

// List is some findings, in the order in which they are shown.
type List []Finding

// Add appends findings.
func (l *List) Add(findings ...Finding) { *l = append(*l, findings...) }

// AddOnce appends a finding unless the list has it. It is for a cause that many hosts share.
func (l *List) AddOnce(f Finding) {
	if !slices.Contains(*l, f) {
		l.Add(f)
	}
}

// WithAllowed returns a copy in which the findings with an allowed code have no level, so OfLevel passes over them.
// Each error gains a last line, which says how to allow it in the config at configPath.
func (l List) WithAllowed(allowed []Code, configPath string) List {
	marked := slices.Clone(l)
	for i, f := range marked {
		marked[i].isAllowed = slices.Contains(allowed, f.Code)
		if f.Code.Level == Error {
			marked[i].Message += "\nto accept this as it is, " + howToAllow(f.Code, allowed, configPath)
		}
	}
	return marked
}

// howToAllow does not propose a second `allow`, which would not load.
func howToAllow(code Code, allowed []Code, configPath string) string {
	if len(allowed) > 0 {
		return "add " + code.Name + " to `allow` in " + configPath
	}
	return "add to " + configPath + ": allow: [" + code.Name + "]"
}

// OfLevel returns the findings that have one of the levels, and are not allowed.
func (l List) OfLevel(levels ...Level) List {
	return l.where(func(f Finding) bool { return !f.isAllowed && slices.Contains(levels, f.Code.Level) })
}

// WithCode returns the findings that have one of the codes, allowed or not.
func (l List) WithCode(codes ...Code) List {
	return l.where(func(f Finding) bool { return slices.Contains(codes, f.Code) })
}

// Without returns the findings that have none of the codes.
func (l List) Without(codes ...Code) List {
	return l.where(func(f Finding) bool { return !slices.Contains(codes, f.Code) })
}

// where never returns nil, so that JSON gets a list.
func (l List) where(holds func(Finding) bool) List {
	kept := List{}
	for _, f := range l {
		if holds(f) {
			kept.Add(f)
		}
	}
	return kept
}
