package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tf-inventory/groups"
	"tf-inventory/internal/config"
	"tf-inventory/internal/diff"
	"tf-inventory/internal/output"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/static"
	"tf-inventory/internal/textenc"
	"tf-inventory/inventory"
	"tf-inventory/state"
	"tf-inventory/state/backend"
)

func (c *command) diff(ctx context.Context) error {
	l, err := c.loadToShow(ctx)
	if err != nil {
		return err
	}
	result := output.Comparison{Before: l.sources[0].Location, After: c.operand}
	if len(l.sources) > 1 {
		result.Before = l.config.Path
	}
	if isStatic(c.operand) {
		err = c.compareWithStatic(l, c.operand, &result)
	} else {
		err = c.compareWithState(ctx, l, &result)
	}
	if err != nil {
		return fmt.Errorf("--diff: %w", err)
	}
	if result.Differs = len(result.Changes) > 0; c.asJSON {
		err = output.JSON(c.out, result)
	} else {
		result.Write(c.out, c.style)
	}
	if err == nil && result.Differs {
		return errNotMet
	}
	return err
}

func isStatic(path string) bool {
	ext := strings.ToLower(filepath.Ext(path))
	info, err := os.Stat(path)
	switch {
	case isURL(path) || ext == ".tfstate" || ext == ".json" || err == nil && info.IsDir():
		return false
	case ext == ".ini" || ext == ".yml" || ext == ".yaml":
		return true
	case err != nil || !info.Mode().IsRegular():
		return false
	}
	start, _ := textenc.ReadAtMost(path, 4096)
	text := bytes.TrimSpace(textenc.UTF8(start))
	// A state may be JSON, a zipped plan, gzip, or the output of the setup-terraform wrapper.
	for _, prefix := range []string{"{", "PK\x03", "\x1f\x8b", "[command]/", "::"} {
		if bytes.HasPrefix(text, []byte(prefix)) {
			return false
		}
	}
	return len(text) > 0
}

func (c *command) compareWithStatic(l *loaded, path string, result *output.Comparison) error {
	data, err := textenc.ReadAtMost(path, static.MaxSize+1)
	if err != nil {
		return fmt.Errorf("%w\ncheck the path", err)
	}
	file, err := static.Parse(path, data)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	result.Changes, result.IgnoredGroups = diff.CompareStatic(l.Inventory, file)
	for _, change := range result.Changes {
		for _, name := range change.Joined {
			if clean := groups.CleanName(name, false); l.Group(name) == nil && l.Group(clean) != nil {
				c.warn(fmt.Sprintf("the file's group %s is %s here\nto keep such names, set sanitize_groups: false", name, clean))
				return nil
			}
		}
	}
	return nil
}

// compareWithState builds the inventory again, with the same rules and the other state in the place of its source.
func (c *command) compareWithState(ctx context.Context, l *loaded, result *output.Comparison) error {
	other := sourceAt(c.operand, &config.Config{Source: l.config.Source})
	snapshots, err := c.read(ctx, []backend.Source{other}, backend.Options{OnLock: l.config.OnLock})
	if err != nil {
		return err
	}
	if len(snapshots) != 1 {
		return errors.New("the pattern matches several states\nname one")
	}
	if l.absence != nil && (len(l.sources) > 1 || !isFirstPlan(snapshots[0].State)) {
		return l.absence
	}
	if snapshots[0].Applying != "" {
		c.warn(snapshots[0].Applying)
	}
	result.After = snapshots[0].Location
	i := sameProject(l.sources, snapshots[0].State)
	if i < 0 {
		return fmt.Errorf("%s shares no machine with any of the sources\nname the state that it should be compared with in --state", result.After)
	}
	sources := slices.Clone(l.sources)
	if sources[i].State = snapshots[0].State; sources[i].State.Planned != nil {
		sources[i].State = sources[i].State.Planned
	}
	after, err := l.builder.Build(sources...)
	if err != nil {
		return fmt.Errorf("with %s: %w", result.After, err)
	}
	result.Changes = diff.Compare(diff.FromInventory(l.Inventory), diff.FromInventory(after))
	return nil
}

func isFirstPlan(s *state.State) bool {
	return s.Planned != nil && !slices.ContainsFunc(s.Resources, func(r state.Resource) bool { return !r.Data })
}

// sameProject returns the source that the other state is a version of, or -1. A plan has no lineage, so ids tell.
func sameProject(sources []inventory.Source, other *state.State) int {
	if len(sources) == 1 {
		return 0
	}
	identities := func(s *state.State, visit func(identity string)) {
		for _, r := range s.Resources {
			for _, instance := range r.Instances {
				if !r.Data {
					visit(r.Address(instance.Index) + rawjson.Get(instance.Attributes, "id"))
				}
			}
		}
	}
	inOther := map[string]bool{}
	identities(other, func(identity string) { inOther[identity] = true })
	best, bestScore := -1, 0
	for i, source := range sources {
		score := 0
		if other.Lineage != "" && other.Lineage == source.State.Lineage {
			score++
		}
		identities(source.State, func(identity string) {
			if inOther[identity] {
				score++
			}
		})
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}
