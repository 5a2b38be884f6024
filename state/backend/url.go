package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tf-inventory/state/backend/internal/redact"
	"tf-inventory/state/backend/internal/settings"
	"tf-inventory/state/backend/internal/store"
)

// IsURL reports whether a location is a URL, of any scheme, and not a path.
func IsURL(location string) bool {
	scheme, _, found := strings.Cut(location, "://")
	return found && !strings.Contains(scheme, "/")
}

func (r *reader) findURL(ctx context.Context, p place, t target) ([]*target, error) {
	scheme, rest, _ := strings.Cut(p.StateFile, "://")
	s := &settings.Settings{Type: strings.ToLower(scheme), Dir: p.projectDir}
	switch s.Type {
	case "s3", "http":
	case "https":
		s.Type = "http"
	default:
		return nil, errors.New("only s3://, http:// and https:// URLs can be read\nfor another backend, name the project's directory or set backend_type")
	}
	if p.BackendType != "" && p.BackendType != s.Type {
		return nil, fmt.Errorf("this URL does not go with backend_type %q\nremove one of them", p.BackendType)
	}
	var err error
	if s.Values, err = p.userValues(); err != nil {
		return nil, err
	}
	if err := checkSettingNames(s.Type, p.BackendConfig); err != nil {
		return nil, err
	}
	if s.Type == "s3" {
		return r.findS3(ctx, p, t, s, rest)
	}
	s.Values["address"] = cty.StringVal(p.StateFile)
	b, err := store.HTTP(s)
	if err = cmp.Or(err, p.refuseWorkspace()); err != nil {
		return nil, err
	}
	t.path = splitPath(redact.URL(rest))
	t.Object, err = b.Object(store.DefaultWorkspace)
	return []*target{&t}, err
}

// findS3 reads BUCKET/KEY?SETTINGS. As with the AWS command line, the key is not percent-decoded.
func (r *reader) findS3(ctx context.Context, p place, base target, s *settings.Settings, address string) ([]*target, error) {
	address, query, _ := strings.Cut(address, "?")
	bucket, key, _ := strings.Cut(address, "/")
	if strings.ContainsAny(bucket, "@:") {
		return nil, errors.New("an s3:// URL takes no credentials and no port\nset AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL, or use backend_config")
	} else if bucket == "" || key == "" {
		return nil, errors.New("the URL lacks a bucket or a key\nwrite it as s3://BUCKET/KEY")
	}
	given := settings.Values{"bucket": cty.StringVal(bucket), "key": cty.StringVal(key)}
	parameters, err := url.ParseQuery(query)
	allowed := []string{"endpoint", "region", "profile", "use_path_style", "use_lockfile"}
	if err != nil || slices.ContainsFunc(slices.Collect(maps.Keys(parameters)), func(name string) bool { return !slices.Contains(allowed, name) }) {
		return nil, fmt.Errorf("the query of an s3:// URL takes only %s\ngive other settings in backend_config", strings.Join(allowed, ", "))
	}
	for name := range parameters {
		given[name] = cty.StringVal(parameters.Get(name))
	}
	s.Values.Overlay(given)
	b, err := store.NewS3(s, &r.s3Clients)
	if err != nil {
		return nil, err
	}
	keys, err := matchKeys(ctx, b, key, cmp.Or(p.Workspace, store.DefaultWorkspace))
	if err != nil {
		return nil, err
	}
	var targets []*target
	for _, key := range keys {
		t := base
		t.path, t.match = splitPath(bucket+"/"+key.path), slices.Concat(base.match, key.match)
		found, err := inWorkspaces(ctx, b.WithKey(key.path), t, cmp.Or(p.Workspace, store.DefaultWorkspace), isPattern(p.Workspace))
		if err != nil {
			return nil, err
		}
		if p.Workspace == "" {
			found[0].workspace = ""
		}
		targets = append(targets, found...)
	}
	return targets, nil
}

// listKeys returns the keys that the matching workspaces have. Only those that start with prefix are sure to be there.
func listKeys(ctx context.Context, b *store.S3, prefix, workspace string) (keys []string, err error) {
	if ok, _ := path.Match(workspace, store.DefaultWorkspace); ok {
		keys, err = b.List(ctx, prefix)
	}
	if err != nil || workspace == store.DefaultWorkspace {
		return keys, err
	}
	others, err := b.KeysByWorkspace(ctx)
	for name, own := range others {
		if ok, _ := path.Match(workspace, name); ok {
			keys = append(keys, own...)
		}
	}
	return keys, err
}

func matchKeys(ctx context.Context, b *store.S3, pattern, workspace string) ([]pathMatch, error) {
	if !strings.Contains(pattern, "*") {
		return []pathMatch{{path: pattern}}, nil
	}
	keys, err := listKeys(ctx, b, pattern[:strings.IndexAny(pattern, `*?[\`)], workspace)
	if err != nil {
		return nil, err
	}
	if slices.Contains(keys, pattern) {
		return []pathMatch{{path: pattern}}, nil
	}
	slices.Sort(keys)
	var matches []pathMatch
	for _, key := range slices.Compact(keys) {
		if match, ok := matchElements(strings.Split(pattern, "/"), strings.Split(key, "/")); ok && !strings.HasSuffix(key, ".tflock") && !strings.HasSuffix(key, "/") {
			matches = append(matches, pathMatch{key, match})
		}
	}
	if len(matches) == 0 {
		return nil, errors.New("the pattern matches no object\ncheck it; * stays within one element of the key, and ** spans any number")
	}
	return matches, nil
}

// matchElements returns the elements that the wildcards stood for.
func matchElements(pattern, elements []string) (match []string, ok bool) {
	if len(pattern) == 0 || len(elements) == 0 {
		return nil, len(pattern) == len(elements)
	}
	if pattern[0] == "**" {
		for n := range len(elements) + 1 {
			if match, ok = matchElements(pattern[1:], elements[n:]); ok {
				return slices.Concat(elements[:n], match), true
			}
		}
		return nil, false
	}
	if ok, _ = path.Match(pattern[0], elements[0]); ok {
		match, ok = matchElements(pattern[1:], elements[1:])
	}
	if isPattern(pattern[0]) {
		match = slices.Insert(match, 0, elements[0])
	}
	return match, ok
}
