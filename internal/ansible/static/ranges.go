package static

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const (
	letters       = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	maxNameLength = 300
)

var errBadRange = errors.New("a range must be [FIRST:LAST] or [FIRST:LAST:STEP], of numbers or single letters")

var errTooManyInRanges = fmt.Errorf("the ranges stand for more than the limit of %d hosts", MaxRangeHosts)

// expandRanges returns the names that a pattern such as `web[01:10:2]-[a:c]` stands for, if they are within limit.
func expandRanges(pattern string, limit int) ([]string, error) {
	if len(pattern) > maxNameLength {
		return nil, fmt.Errorf("a host's name is longer than the limit of %d bytes", maxNameLength)
	}
	head, rest, hasRange := strings.Cut(pattern, "[")
	if !hasRange {
		return []string{pattern}, nil
	}
	bounds, tail, isClosed := strings.Cut(rest, "]")
	if !isClosed {
		return nil, errors.New("a range has no closing ]")
	}
	items, err := rangeItems(bounds, limit)
	if err != nil || len(items) == 0 {
		return nil, err
	}
	tails, err := expandRanges(tail, limit/len(items))
	if err != nil {
		return nil, err
	}
	names := make([]string, 0, len(items)*len(tails))
	for _, item := range items {
		for _, tail := range tails {
			names = append(names, head+item+tail)
		}
	}
	return names, nil
}

// A hostRange counts through numbers, or through positions in letters.
type hostRange struct {
	first, last, step uint64
	isOfLetters       bool
	// width is the length to which numbers are padded with zeros.
	width int
}

func rangeItems(bounds string, limit int) ([]string, error) {
	r, err := parseRange(bounds)
	if err != nil || r.first > r.last {
		return nil, err
	}
	if (r.last-r.first)/r.step >= uint64(max(limit, 1)) {
		return nil, errTooManyInRanges
	}
	var items []string
	for n := r.first; n <= r.last; n += r.step {
		if r.isOfLetters {
			items = append(items, letters[n:n+1])
		} else {
			items = append(items, fmt.Sprintf("%0*d", r.width, n))
		}
	}
	return items, nil
}

func parseRange(bounds string) (hostRange, error) {
	parts := strings.Split(bounds, ":")
	if len(parts) == 2 {
		parts = append(parts, "1")
	}
	if len(parts) != 3 {
		return hostRange{}, errBadRange
	}
	first, last := parts[0], parts[1]
	// 62 bits leave room to add a step without overflow.
	step, err := strconv.ParseUint(parts[2], 10, 62)
	if err != nil || step == 0 {
		return hostRange{}, errBadRange
	}

	firstLetter, lastLetter := strings.Index(letters, first), strings.Index(letters, last)
	if len(first) == 1 && len(last) == 1 && firstLetter >= 0 && lastLetter >= firstLetter {
		return hostRange{first: uint64(firstLetter), last: uint64(lastLetter), step: step, isOfLetters: true}, nil
	}

	r := hostRange{step: step}
	if len(first) > 1 && first[0] == '0' {
		r.width = len(first)
	}
	var firstErr, lastErr error
	// The added zero makes a missing first number 0.
	r.first, firstErr = strconv.ParseUint("0"+first, 10, 62)
	r.last, lastErr = strconv.ParseUint(last, 10, 62)
	if firstErr != nil || lastErr != nil || r.width > 0 && len(last) != r.width {
		return hostRange{}, errBadRange
	}
	return r, nil
}
