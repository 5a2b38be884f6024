package static

import (
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
)

const (
	letters       = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	maxNameLength = 300
)

// withoutPort takes the port off `name:22` and `[2001:db8::1]:22`, and leaves a bare IPv6 address whole.
func withoutPort(pattern string) string {
	if endpoint, err := netip.ParseAddrPort(pattern); err == nil {
		return endpoint.Addr().String()
	}
	i := strings.LastIndexByte(pattern, ':')
	if _, err := strconv.ParseUint(pattern[i+1:], 10, 16); err != nil || i < 0 {
		return pattern
	}
	if strings.Count(pattern[:i], ":") > 0 && !strings.Contains(pattern, "[") {
		return pattern
	}
	return pattern[:i]
}

// expand returns the names that a pattern such as `web[01:10:2]-[a:c]` stands for.
func (inv *Inventory) expand(pattern string) ([]string, error) {
	if len(pattern) > maxNameLength {
		return nil, fmt.Errorf("a host's name is longer than the limit of %d bytes", maxNameLength)
	}
	names := []string{""}
	for {
		head, rest, isRange := strings.Cut(pattern, "[")
		if !isRange {
			break
		}
		bounds, tail, closed := strings.Cut(rest, "]")
		if !closed {
			return nil, errors.New("a range has no closing ]")
		}
		items, err := rangeItems(bounds, (MaxRangeHosts-inv.expanded)/max(len(names), 1))
		if err != nil {
			return nil, err
		}
		longer := make([]string, 0, len(names)*len(items))
		for _, name := range names {
			for _, item := range items {
				longer = append(longer, name+head+item)
			}
		}
		names, pattern = longer, tail
	}
	if len(names) > 1 {
		inv.expanded += len(names)
	}
	for i := range names {
		names[i] += pattern
	}
	return names, nil
}

func rangeItems(bounds string, most int) ([]string, error) {
	parts := strings.Split(bounds, ":")
	invalid := errors.New("a range must be [FIRST:LAST] or [FIRST:LAST:STEP], of numbers or single letters")
	if len(parts) != 2 && len(parts) != 3 {
		return nil, invalid
	}
	parts = append(parts, "1")
	if parts[0] == "" {
		parts[0] = "0"
	}
	first, firstErr := strconv.ParseUint(parts[0], 10, 62)
	last, lastErr := strconv.ParseUint(parts[1], 10, 62)
	step, stepErr := strconv.ParseUint(parts[2], 10, 62)
	width := 0
	if len(parts[0]) > 1 && parts[0][0] == '0' {
		width = len(parts[0])
	}
	spell := func(n uint64) string { return fmt.Sprintf("%0*d", width, n) }
	if a, b := strings.Index(letters, parts[0]), strings.Index(letters, parts[1]); len(parts[0]+parts[1]) == 2 && a >= 0 && b >= a {
		first, last, firstErr, lastErr = uint64(a), uint64(b), nil, nil
		spell = func(n uint64) string { return letters[n : n+1] }
	}
	switch {
	case errors.Join(firstErr, lastErr, stepErr) != nil || step == 0 || width > 0 && len(parts[1]) != width:
		return nil, invalid
	case first <= last && (last-first)/step >= uint64(max(most, 1)):
		return nil, fmt.Errorf("the ranges stand for more than the limit of %d hosts", MaxRangeHosts)
	}
	var items []string
	for n := first; n <= last; n += step {
		items = append(items, spell(n))
	}
	return items, nil
}
