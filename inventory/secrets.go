package inventory

import (
	"tf-inventory/internal/secret"
	"tf-inventory/state"
)

// SecretsOf collects the secrets of the sources' states.
func SecretsOf(sources []Source) secret.Known {
	states := make([]*state.State, len(sources))
	for i, source := range sources {
		states[i] = source.State
	}
	return secret.Find(states...)
}
