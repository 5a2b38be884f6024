package resources

import (
	"tf-inventory/internal/expr"
	"tf-inventory/state"
)

// Outputs returns some root outputs of a state by name.
func Outputs(s *state.State, outputs []state.Output) *expr.Document {
	return expr.LazyMap(rootLabel(s, ""), func() []expr.Member {
		var members []expr.Member
		for _, output := range outputs {
			members = append(members, expr.Member{Name: output.Name, Value: expr.NewDocument(output.Value)})
		}
		return members
	})
}

// IsDestroyed reports whether a document is the Tree or the Outputs of a state that holds nothing.
func IsDestroyed(document *expr.Document) bool { return document.Label() == labelDestroyed }

// rootLabel returns the usual label of a state's document, unless the state holds nothing.
func rootLabel(s *state.State, usual string) string {
	if len(s.Resources)+len(s.Outputs) == 0 {
		return labelDestroyed
	}
	return usual
}
