package inventory

import "tf-inventory/internal/rawjson"

// input is what the machines of one build share.
type input struct {
	defaultGroups defaultGroups

	sources []*source
	// bySource is set when outputs are kept apart by source, and each source has a group.
	bySource bool
	// outputs is the JSON of tf_outputs.
	outputs string
	// stateVars are the values of state_vars.
	stateVars []Var
	// shared is what the rules see. sharedWithSecrets only serves to tell whether a sensitive value would matter.
	shared, sharedWithSecrets sharedVars
}

// source is a Source with its place in the build.
type source struct {
	Source
	position int
	input    *input
}

func (b *Builder) newInput(sources []Source) (*input, error) {
	in := &input{bySource: b.config.BySource || len(sources) > 1}
	for i, s := range sources {
		in.sources = append(in.sources, &source{Source: s, position: i, input: in})
	}
	in.outputs = in.outputsJSON(b.config.IncludeSensitive)
	in.shared = in.newSharedVars(b.config.IncludeSensitive)
	in.sharedWithSecrets = in.newSharedVars(true)
	var err error
	in.stateVars, err = b.evaluateStateVars(in)
	return in, err
}

// isEmpty reports whether the state was destroyed or never applied.
func (s *source) isEmpty() bool { return len(s.State.Resources)+len(s.State.Outputs) == 0 }

// isEmpty reports whether every state is.
func (in *input) isEmpty() bool {
	for _, s := range in.sources {
		if !s.isEmpty() {
			return false
		}
	}
	return true
}

func (in *input) outputsJSON(includeSensitive bool) string {
	out := []byte{'{'}
	for _, s := range in.sources {
		if in.bySource {
			out = rawjson.AppendKey(out, s.Name)
			out = append(out, '{')
		}
		for _, output := range s.State.Outputs {
			if !output.Sensitive || includeSensitive {
				out = rawjson.AppendKey(out, output.Name)
				out = rawjson.AppendCompact(out, output.Value)
			}
		}
		if in.bySource {
			out = append(out, '}')
		}
	}
	return string(append(out, '}'))
}
