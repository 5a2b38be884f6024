package store

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/settings"
)

// hcpTags are the tags of a cloud block, which a workspace must all have.
type hcpTags struct {
	keys []string
	// values is nil if the tags are a plain list.
	values map[string]string
}

func readTags(s *settings.Settings) hcpTags {
	name := "workspaces.tags"
	tagsType := s.Values.Get(name).Type()
	// Terraform records the tags wrapped with their type.
	if tagsType.IsObjectType() && tagsType.HasAttribute("value") && tagsType.HasAttribute("type") {
		name += ".value"
		tagsType = tagsType.AttributeType("value")
	}
	if !tagsType.IsObjectType() && !tagsType.IsMapType() {
		return hcpTags{keys: s.Strings(name)}
	}
	values := s.Map(name)
	return hcpTags{keys: slices.Sorted(maps.Keys(values)), values: values}
}

// filter asks for the workspaces with these tags. A server from before tags had values knows only search[tags].
func (t hcpTags) filter() url.Values {
	query := url.Values{}
	if len(t.keys) > 0 {
		query.Set("search[tags]", strings.Join(t.keys, ","))
	}
	if t.values == nil {
		return query
	}
	for i, key := range t.keys {
		query.Set(fmt.Sprintf("filter[tagged][%d][key]", i), key)
		query.Set(fmt.Sprintf("filter[tagged][%d][value]", i), t.values[key])
	}
	return query
}

// areOn checks a listed workspace against the tags. Where the server tells no values, only the keys are compared.
func (t hcpTags) areOn(ctx context.Context, api *hcpAPI, workspace gjson.Result) (bool, error) {
	tagNames := workspace.Get("attributes.tag-names")
	hasName := func(key string) bool {
		isKey := func(name gjson.Result) bool { return strings.EqualFold(name.Str, key) }
		return !tagNames.IsArray() || slices.ContainsFunc(tagNames.Array(), isKey)
	}
	var bindings map[string]string
	needsBindings := t.values != nil || slices.ContainsFunc(t.keys, func(key string) bool { return !hasName(key) })
	if needsBindings {
		var err error
		bindings, err = tagBindings(ctx, api, workspace.Get("id").Str)
		if err != nil {
			return false, fmt.Errorf("reading the tags of a workspace: %w", err)
		}
	}
	for _, key := range t.keys {
		value, isBound := bindings[strings.ToLower(key)]
		fits := isBound || hasName(key)
		if t.values[key] != "" && bindings != nil {
			fits = strings.EqualFold(value, t.values[key])
		}
		if !fits {
			return false, nil
		}
	}
	return true, nil
}

// tagBindings returns a workspace's tags with their keys in lower case, or nil if the server has no such tags.
func tagBindings(ctx context.Context, api *hcpAPI, workspaceID string) (map[string]string, error) {
	// The first includes what the workspace inherits from its project, but came later.
	for _, collection := range []string{"effective-tag-bindings", "tag-bindings"} {
		items, err := api.allPages(ctx, url.Values{}, "workspaces", workspaceID, collection)
		if web.Status(err) == http.StatusNotFound {
			continue
		}
		bindings := map[string]string{}
		for _, item := range items {
			bindings[strings.ToLower(item.Get("attributes.key").Str)] = item.Get("attributes.value").Str
		}
		return bindings, err
	}
	return nil, nil
}
