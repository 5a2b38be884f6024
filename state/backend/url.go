package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/project"
	"tf-inventory/state/backend/internal/settings"
	"tf-inventory/state/backend/internal/store"
)

// IsURL reports whether a location is a URL, of any scheme, and not a path.
func IsURL(location string) bool {
	scheme, _, found := strings.Cut(location, "://")
	return found && !strings.Contains(scheme, "/")
}

func (r *reader) findAtURL(ctx context.Context, source resolvedSource, base target) ([]*target, error) {
	row := rowForURL(source.StateFile)
	if row == nil {
		return nil, unknownScheme()
	}
	s, err := settingsOfURL(row, source)
	if err != nil {
		return nil, err
	}
	if !row.url.hasWorkspaces {
		if err := source.refuseWorkspace(); err != nil {
			return nil, err
		}
	}
	if row.url.setting == "" {
		return r.findInBucket(ctx, source, base, s)
	}
	backend, err := row.openStore(s, r.shared)
	if err != nil {
		return nil, err
	}
	_, address, _ := strings.Cut(source.StateFile, "://")
	base.path = splitPath(web.RedactURL(address))
	base.Object, err = backend.Object(store.DefaultWorkspace)
	return []*target{&base}, err
}

func unknownScheme() error {
	var schemes []string
	for _, row := range table {
		if row.url != nil {
			schemes = append(schemes, row.url.schemes...)
		}
	}
	last := len(schemes) - 1
	return fmt.Errorf("only %s:// and %s:// URLs can be read\n"+
		"for another backend, name the project's directory or set backend_type",
		strings.Join(schemes[:last], "://, "), schemes[last])
}

// settingsOfURL puts what the URL says over the user's settings.
func settingsOfURL(row *row, source resolvedSource) (*settings.Settings, error) {
	if source.BackendType != "" && source.BackendType != row.name {
		return nil, fmt.Errorf("this URL does not go with backend_type %q\nremove one of them", source.BackendType)
	}
	user, err := source.userSettings()
	if err != nil {
		return nil, err
	}
	if err := row.checkSettingNames(source.BackendConfig); err != nil {
		return nil, err
	}
	inURL, err := row.url.parse(source.StateFile)
	if err != nil {
		return nil, err
	}
	values := settings.Merge(row.settings, append(user, inURL)...)
	s := &settings.Settings{Type: row.name, Schema: row.settings, Dir: source.projectDir, Values: values}
	if s.UsesUnsupported() || row.pullIf != nil && row.pullIf(s) {
		return nil, errors.New("a URL cannot be read with a setting or variable that only `state pull` supports\n" +
			"name the project's directory, or set backend_type and backend_config")
	}
	return s, nil
}

// parse returns the settings that a URL stands for. As with the AWS command line, a key is not percent-decoded.
func (f *urlForm) parse(location string) (settings.Values, error) {
	if f.setting != "" {
		return settings.Values{f.setting: cty.StringVal(location)}, nil
	}
	_, address, _ := strings.Cut(location, "://")
	address, query, _ := strings.Cut(address, "?")
	bucket, key, _ := strings.Cut(address, "/")
	if strings.ContainsAny(bucket, "@:") {
		return nil, errors.New("this URL takes no credentials and no port\n" + f.credentialsHint)
	}
	if bucket == "" || key == "" {
		return nil, fmt.Errorf("the URL lacks a bucket or a key\nwrite it as %s://BUCKET/KEY", f.schemes[0])
	}
	values := settings.Values{"bucket": cty.StringVal(bucket), "key": cty.StringVal(key)}
	parameters, err := url.ParseQuery(query)
	isUnknown := func(name string) bool { return !slices.Contains(f.query, name) }
	if err != nil || slices.ContainsFunc(slices.Collect(maps.Keys(parameters)), isUnknown) {
		return nil, fmt.Errorf("the query of this URL takes only %s\ngive other settings in backend_config",
			strings.Join(f.query, ", "))
	}
	for name := range parameters {
		values[name] = cty.StringVal(parameters.Get(name))
	}
	return values, nil
}

// findInBucket returns the states under the URL's key, which may be a pattern.
func (r *reader) findInBucket(
	ctx context.Context, source resolvedSource, base target, s *settings.Settings,
) ([]*target, error) {
	row := rowFor(s.Type)
	bucket, err := row.openBucket(s, r.shared)
	if err != nil {
		return nil, err
	}
	base.refusesPlain, err = ownerOfURL(source, base).RefusesPlainState()
	if err != nil {
		return nil, err
	}
	bucket = store.RememberListings(bucket)
	layout := row.layoutOfKey(s, s.Given("key"))
	if err := s.Err(); err != nil {
		return nil, err
	}
	keys, err := matchKeys(ctx, bucket, layout, cmp.Or(source.Workspace, store.DefaultWorkspace))
	if err != nil {
		return nil, err
	}
	var targets []*target
	for _, key := range keys {
		t := base
		t.path = splitPath(s.Given("bucket") + "/" + key.Path)
		t.matched = slices.Concat(base.matched, key.Wildcards)
		backend := store.InBucket(bucket, row.layoutOfKey(s, key.Path))
		found, err := inWorkspaces(ctx, backend, t, source.Workspace, "")
		if err != nil {
			return nil, err
		}
		if source.Workspace == "" {
			found[0].workspace, found[0].backend = "", nil // the key may be that of any workspace
		}
		targets = append(targets, found...)
	}
	return targets, nil
}

// layoutOfKey returns the layout in which the key of a URL is that of the default workspace.
func (b *row) layoutOfKey(s *settings.Settings, key string) store.Layout {
	if !b.url.hasWorkspaces {
		return store.Layout{Default: key}
	}
	s.Values["key"] = cty.StringVal(key)
	return b.layout(s)
}

// ownerOfURL returns the project that the source names. One that just lies beside the config has a state of its own.
func ownerOfURL(source resolvedSource, t target) *project.Project {
	if source.ProjectPath == "" {
		return &project.Project{}
	}
	return t.encryptionProject()
}

// matchKeys expands the layout's default key. A key counts if any workspace that matches has it.
func matchKeys(ctx context.Context, bucket store.Bucket, layout store.Layout, workspace string) ([]globMatch, error) {
	pattern := layout.Default
	if !strings.Contains(pattern, "*") {
		return []globMatch{{Path: pattern}}, nil
	}
	keys, err := listKeys(ctx, bucket, layout, workspace)
	if err != nil {
		return nil, err
	}
	if slices.Contains(keys, pattern) {
		return []globMatch{{Path: pattern}}, nil
	}
	keys = slices.DeleteFunc(keys, func(key string) bool {
		return strings.HasSuffix(key, ".tflock") || strings.HasSuffix(key, "/")
	})
	matches, err := globKeys(keys, pattern)
	if err != nil {
		return nil, fmt.Errorf("%w\ncheck its brackets", err)
	}
	if len(matches) == 0 {
		return nil, errors.New("the pattern matches no object\n" +
			"check it; * stays within one element of the key, and ** spans any number")
	}
	return matches, nil
}

// listKeys returns the keys that the matching workspaces have, without the part that names the workspace.
func listKeys(ctx context.Context, bucket store.Bucket, layout store.Layout, workspace string) ([]string, error) {
	var keys []string
	if matchesName(workspace, store.DefaultWorkspace) {
		beforeWildcard := layout.Default[:strings.IndexAny(layout.Default, `*?[\`)]
		listed, err := bucket.List(ctx, beforeWildcard)
		if err != nil {
			return nil, err
		}
		keys = append(keys, listed...)
	}
	if workspace == store.DefaultWorkspace {
		return keys, nil
	}
	listed, err := bucket.List(ctx, layout.Prefix)
	for _, key := range listed {
		name, rest, found := strings.Cut(strings.TrimPrefix(key, layout.Prefix), "/")
		if found && name != store.DefaultWorkspace && matchesName(workspace, name) {
			keys = append(keys, rest)
		}
	}
	return keys, err
}
