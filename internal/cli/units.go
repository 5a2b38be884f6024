package cli

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// parseDuration takes a bare number for seconds.
func parseDuration(source, text string) (time.Duration, error) {
	duration, err := time.ParseDuration(text)
	if err != nil {
		duration, err = time.ParseDuration(text + "s")
	}
	if err != nil || duration <= 0 {
		return 0, fmt.Errorf("%s: %q is not a duration such as 90s or 5m", source, text)
	}
	return duration, nil
}

// parseSize takes bytes, or K, M or G (with or without iB or B) for powers of 1024.
func parseSize(source, text string) (int64, error) {
	number := strings.TrimSuffix(strings.ToUpper(text), "B")
	number = strings.TrimSuffix(number, "I")
	unit := 1.0
	for power, letter := range []string{"K", "M", "G"} {
		if rest, ok := strings.CutSuffix(number, letter); ok {
			number, unit = rest, math.Pow(1024, float64(power+1))
			break
		}
	}
	size, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	size *= unit
	if err != nil || math.IsNaN(size) || size < 1 || size > 1<<50 {
		return 0, fmt.Errorf("%s: %q is not a size such as 500MiB or 2GiB", source, text)
	}
	return int64(size), nil
}
