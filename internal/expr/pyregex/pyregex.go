// Package pyregex runs regular expressions as Python's re module does, on top of regexp2.
// Begin with [Pattern.Compile] and [Regexp.Each]; translate.go rewrites Python's syntax for that engine.
// Its errors never quote a pattern or a text.
package pyregex

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dlclark/regexp2"
)

// Timeout is how long the searches that share a clock may take together.
const Timeout = time.Second

// ErrTimeout says that Timeout has passed.
var ErrTimeout = errors.New("timed out")

// Anchor is where a match must lie, named after Python's functions.
type Anchor uint8

// The anchors.
const (
	Search Anchor = iota
	Match
	FullMatch
)

// Pattern is a regular expression with its options.
type Pattern struct {
	Source                string
	IgnoreCase, Multiline bool
	Anchor                Anchor
}

// Regexp is a compiled Pattern. It is safe for concurrent use.
type Regexp struct {
	// Groups is the number of capturing groups.
	Groups int
	names  map[string]int
	engine *regexp2.Regexp
	// nonEmptyHere matches only at the start of the search, and only if the match is not empty.
	nonEmptyHere func() (*regexp2.Regexp, error)
}

// Patterns can be built from data, so the cache stops growing.
const maxCached = 1000

var (
	cache  sync.Map
	cached atomic.Int64
)

// Compile returns the compiled pattern, from a cache if it can.
func (p Pattern) Compile() (*Regexp, error) {
	if known, ok := cache.Load(p); ok {
		return known.(*Regexp), nil
	}
	t, err := translate(p)
	if err != nil {
		return nil, err
	}
	body := "(?:" + string(t.out) + ")"
	build := func(source string) (*regexp2.Regexp, error) {
		options := regexp2.None
		if p.IgnoreCase {
			options |= regexp2.IgnoreCase
		}
		if p.Multiline {
			options |= regexp2.Multiline
		}
		engine, err := regexp2.Compile(source, options)
		if err != nil {
			return nil, errors.New("the pattern is not valid")
		}
		engine.MatchTimeout = Timeout
		return engine, nil
	}
	r := &Regexp{Groups: t.groups, names: t.names}
	r.nonEmptyHere = sync.OnceValues(func() (*regexp2.Regexp, error) { return build(`\G` + body + `(?!\G)`) })
	switch p.Anchor {
	case Search:
		r.engine, err = build(body)
	case Match:
		r.engine, err = build(`\A` + body)
	case FullMatch:
		r.engine, err = build(`\A` + body + `\z`)
	}
	if err != nil {
		return nil, err
	}
	if cached.Add(1) <= maxCached {
		cache.Store(p, r)
	}
	return r, nil
}

// Found is one match.
type Found struct {
	// Start and End count characters.
	Start, End int
	match      *regexp2.Match
}

// Group returns the text of a group, the whole match being 0, and whether the group took part.
func (f Found) Group(number int) (string, bool) {
	group := f.match.GroupByNumber(number)
	if group == nil || len(group.Captures) == 0 {
		return "", false
	}
	return group.String(), true
}

// Each calls visit with every match until that returns false, and adds the time that this takes to clock.
func (r *Regexp) Each(text []rune, clock *time.Duration, visit func(Found) bool) error {
	started := time.Now()
	defer func() { *clock += time.Since(started) }()
	// After an empty match Python looks for a longer one at the same place before it moves on.
	afterEmpty := false
	for at := 0; at <= len(text); {
		engine := r.engine
		if afterEmpty {
			var err error
			engine, err = r.nonEmptyHere()
			if err != nil {
				return err
			}
		}
		match, err := engine.FindRunesMatchStartingAt(text, at)
		switch {
		case err != nil || *clock+time.Since(started) > Timeout:
			return ErrTimeout
		case match == nil && afterEmpty:
			at, afterEmpty = at+1, false
		case match == nil || !visit(Found{match.Index, match.Index + match.Length, match}):
			return nil
		default:
			at, afterEmpty = match.Index+match.Length, match.Length == 0
		}
	}
	return nil
}
