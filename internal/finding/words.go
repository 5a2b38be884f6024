package finding

import (
	"fmt"
	"strings"
)

// FirstFew joins the first items of a list for a message, as in "a, b and 3 more".
func FirstFew(items []string, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

// ErrorAt starts an error with a place such as "inventory.yml:3", if that is known.
func ErrorAt(origin string, err error) error {
	if origin == "" {
		return err
	}
	return fmt.Errorf("%s: %w", origin, err)
}
