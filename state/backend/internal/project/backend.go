package project

import (
	"fmt"
	"iter"
	"maps"
	"os"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tf-inventory/internal/shellwords"
	"tf-inventory/internal/userfile"
	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/settings"
)

// The backend types that a project has without a backend block.
const (
	Local      = "local"
	StateStore = "state_store"
)

// Backend is a project's backend as it is in force.
type Backend struct {
	*settings.Settings
	// Replaced is set if the user's type has replaced the project's backend.
	Replaced bool
	// Initialised is set when Terraform, run in the project as it is, would use just these settings.
	Initialised bool
}

// SchemaOf returns the settings that a type of backend takes.
type SchemaOf func(backendType string) settings.Schema

// Backend combines the backend block, the record of the last init and the user's layers of values, which outrank both.
// If wantedType is set and the project's backend is of another type, only the user's values count.
func (p *Project) Backend(schemaOf SchemaOf, wantedType string, userLayers ...settings.Values) (*Backend, error) {
	block, err := p.backendBlock()
	if err != nil {
		return nil, err
	}
	b := &Backend{Settings: p.declaredSettings(block)}
	if wantedType != "" && wantedType != b.Type {
		b.Type, b.Values, b.Reasons = wantedType, settings.Values{}, nil
		b.Replaced = true
	}
	b.Schema, b.HasBlock = schemaOf(b.Type), !b.Replaced
	user := settings.Merge(b.Schema, userLayers...)
	switch {
	case b.Replaced:
	case p.record != nil:
		err = p.applyRecord(b, block != nil, user)
		b.Initialised = len(user) == 0
	case block != nil:
		err = p.applyInitArguments(b.Values)
	default:
		b.Initialised = len(user) == 0 // a local state needs no init
	}
	b.Values.Overlay(b.Schema, user)
	return b, err
}

// declaredSettings evaluates the backend block, which may be nil. The record stands in where there is no code at all.
func (p *Project) declaredSettings(block *hcl.Block) *settings.Settings {
	s := &settings.Settings{Type: Local, Dir: p.Dir, Tool: p.Tool, Values: settings.Values{}}
	switch {
	case block != nil:
		s.Type = block.Type
		if block.Type == "backend" {
			s.Type = web.Printable(block.Labels[0])
		}
		s.Values, s.Reasons = p.newScope().body(block.Body)
	case p.record != nil && len(p.files) == 0:
		s.Type, s.Values = p.record.backendType, maps.Clone(p.record.values)
	}
	return s
}

func (p *Project) backendBlock() (*hcl.Block, error) {
	blocks, err := p.blocks("terraform",
		hcl.BlockHeaderSchema{Type: "backend", LabelNames: []string{"type"}},
		hcl.BlockHeaderSchema{Type: "cloud"},
		hcl.BlockHeaderSchema{Type: StateStore, LabelNames: []string{"type"}})
	var last *hcl.Block
	for _, b := range blocks {
		if last != nil && !isOverride(b.DefRange.Filename) {
			return nil, fmt.Errorf("two backends, at %s and %s\nremove one",
				position(last.DefRange), position(b.DefRange))
		}
		last = b.Block
	}
	return last, err
}

// applyRecord replaces the block's values with the record's, except for those that were edited since the init.
func (p *Project) applyRecord(b *Backend, hasBlock bool, user settings.Values) error {
	const hint = "run `terraform init`, with -migrate-state to move the state or -reconfigure to leave it"
	if b.Type != p.record.backendType {
		return fmt.Errorf("the project now has the %s backend, but it was initialised with %s\n%s",
			b.Type, web.Printable(p.record.backendType), hint)
	}
	// A value that differs from the record's may have been overridden by -backend-config. Only the hash tells.
	isEdited := p.record.hashOf(b.Values) != p.record.hash
	var moved string
	if isEdited {
		moved = p.record.movedSetting(b.Settings, user)
	}
	blockWasRemoved := !hasBlock && len(p.files) > 0
	if blockWasRemoved && !p.record.values.Get("path").IsNull() && user.Get("path").IsNull() {
		moved = "path"
	}
	if moved != "" {
		return fmt.Errorf("the %s backend's setting %q has changed since the project was initialised\n%s",
			b.Type, moved, hint)
	}
	edited := settings.Values{}
	for name, value := range b.Values {
		if isEdited && value.IsWhollyKnown() && !settings.IsBlank(value) {
			edited[name] = value
		}
	}
	b.Values = maps.Clone(p.record.values)
	maps.Copy(b.Values, edited)
	return nil
}

// applyInitArguments adds the -backend-config arguments that init would take from the environment.
func (p *Project) applyInitArguments(values settings.Values) error {
	for flag, argument := range initArguments() {
		name, value, isPair := strings.Cut(argument, "=")
		switch {
		case flag != "backend-config" || argument == "":
		case isPair:
			values[strings.TrimSpace(name)] = cty.StringVal(value)
		default:
			more, err := ReadBackendFile(userfile.Resolve(p.Dir, argument))
			if err != nil {
				return fmt.Errorf("TF_CLI_ARGS_init: %w", err)
			}
			maps.Copy(values, more)
		}
	}
	return nil
}

// initArguments yields each flag that the environment gives to init, without its dashes, and its value.
func initArguments() iter.Seq2[string, string] {
	return func(yield func(flag, argument string) bool) {
		// Terraform refuses a line with an open quote, so no state was ever stored by it.
		words, _ := shellwords.Split(os.Getenv("TF_CLI_ARGS_init")+" "+os.Getenv("TF_CLI_ARGS"), false)
		for i, word := range words {
			flag, argument, joined := strings.Cut(word, "=")
			if !joined && i+1 < len(words) {
				argument = words[i+1]
			}
			if strings.HasPrefix(flag, "-") && !yield(strings.TrimLeft(flag, "-"), argument) {
				return
			}
		}
	}
}

// ReadBackendFile reads a file as `init -backend-config=FILE` does.
func ReadBackendFile(path string) (settings.Values, error) {
	body, err := parseFile(path)
	if err != nil {
		return nil, err
	}
	for name, attr := range attributes(body) {
		if literal(attr.Expr) == nil {
			return nil, fmt.Errorf("%s: the value of %q is not a literal\nput a string in double quotes",
				position(attr.Range), name)
		}
	}
	values, _ := new(scope).body(body)
	if !values.Get("terraform").IsNull() {
		return nil, fmt.Errorf("%s: a backend config file has no terraform block\nkeep only the `name = value` lines",
			path)
	}
	return values, nil
}
