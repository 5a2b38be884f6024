package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"tf-inventory/internal/web"
	"tf-inventory/internal/web/redact"
	"tf-inventory/state/backend/internal/project"
	"tf-inventory/state/backend/internal/settings"
)

const (
	maxAPIPages = 1000
	// The API allows 30 requests a second, which a pattern over many workspaces exceeds.
	apiRetries = 7
)

type hcp struct {
	origin       *url.URL
	organization string
	cloud        bool
	name, prefix string
	project      string
	// filter selects the workspaces that have the block's tags.
	filter url.Values
	token  func(ctx context.Context) (string, error)

	once       sync.Once
	api        *hcpAPI
	connectErr error
}

// OpenHCP opens the remote backend or the cloud block: HCP Terraform, Terraform Enterprise and their likes.
func OpenHCP(s *settings.Settings, _ *Shared) (Backend, error) {
	h := &hcp{cloud: s.Type == "cloud", name: s.String("workspaces.name"), prefix: s.String("workspaces.prefix"), filter: tagFilter(s)}
	host := s.String("hostname")
	h.organization = s.Required("organization")
	if h.cloud {
		h.project = s.String("workspaces.project")
	} else if h.prefix == "" {
		s.Required("workspaces.name")
	}
	host = strings.TrimSuffix(strings.ToLower(cmp.Or(host, "app.terraform.io")), ":443")
	var valid bool
	if h.origin, valid = web.ParseURL("https://" + host); !valid || h.origin.Host != host {
		s.Fail("hostname", "must be a host name, with no scheme or path")
	}
	token := s.String("token")
	h.token = func(ctx context.Context) (string, error) {
		if token != "" {
			return token, nil
		}
		return project.Token(ctx, host)
	}
	return h, s.Err()
}

func tagFilter(s *settings.Settings) url.Values {
	name := "workspaces.tags"
	tags := s.Values.Get(name)
	if tags.Type().IsObjectType() && tags.Type().HasAttribute("value") && tags.Type().HasAttribute("type") {
		name, tags = name+".value", tags.GetAttr("value") // how Terraform records them
	}
	filter := url.Values{}
	if tags.Type().IsObjectType() {
		pairs := s.Map(name)
		for i, key := range slices.Sorted(maps.Keys(pairs)) {
			filter.Set(fmt.Sprintf("filter[tagged][%d][key]", i), key)
			filter.Set(fmt.Sprintf("filter[tagged][%d][value]", i), pairs[key])
		}
	} else if list := s.Strings(name); len(list) > 0 {
		filter.Set("search[tags]", strings.Join(list, ","))
	}
	return filter
}

// hcpAPI is a connection to the API, found by service discovery.
type hcpAPI struct {
	client *web.Client
	base   *url.URL
}

func (h *hcp) connect(ctx context.Context) (*hcpAPI, error) {
	h.once.Do(func() { h.api, h.connectErr = h.discover(ctx) })
	return h.api, h.connectErr
}

func (h *hcp) discover(ctx context.Context) (*hcpAPI, error) {
	token, err := h.token(ctx)
	if err != nil {
		return nil, err
	}
	api := &hcpAPI{&web.Client{Origin: h.origin, Header: web.Bearer(token), Retries: apiRetries}, h.origin}
	services, err := api.document(ctx, nil, ".well-known", "terraform.json")
	if err != nil && web.Status(err) != http.StatusNotFound {
		return nil, err
	}
	path := cmp.Or(services.Get(`tfe\.v2`).Str, services.Get(`state\.v2`).Str)
	if api.base, err = h.origin.Parse(path); err != nil || path == "" {
		return nil, errors.New("the host does not offer the HCP Terraform API\ncheck the hostname")
	}
	return api, nil
}

func (a *hcpAPI) document(ctx context.Context, query url.Values, path ...string) (gjson.Result, error) {
	address := a.base
	for _, element := range path {
		address = address.JoinPath(url.PathEscape(element))
	}
	address.Path, address.RawQuery = "/"+strings.TrimPrefix(address.Path, "/"), query.Encode()
	response, err := a.client.Do(ctx, web.Request{URL: address})
	var body []byte
	if err == nil {
		body = response.Body
	}
	switch status := web.Status(err); {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		err = fmt.Errorf("%w\ncheck that the token is valid and may read state versions; `terraform login` makes a new one", err)
	case err == nil && !gjson.ValidBytes(body):
		err = errors.New("the API's answer is not JSON\ncheck the hostname, and any proxy on the way")
	}
	return gjson.ParseBytes(body), err
}

func (h *hcp) Workspaces(ctx context.Context) ([]string, error) {
	if h.name != "" && h.cloud {
		return []string{h.name}, nil
	} else if h.name != "" {
		return []string{DefaultWorkspace}, nil
	}
	api, err := h.connect(ctx)
	if err != nil {
		return nil, err
	}
	query := maps.Clone(h.filter)
	if h.prefix != "" {
		query.Set("search[name]", h.prefix)
	}
	if h.project != "" {
		projects, err := api.list(ctx, url.Values{"filter[names]": {h.project}}, h.organization, "projects")
		if err != nil {
			return nil, err
		}
		if projects[h.project] == "" {
			return nil, fmt.Errorf("the organization has no project %q\ncheck its name", h.project)
		}
		query.Set("filter[project][id]", projects[h.project])
	}
	workspaces, err := api.list(ctx, query, h.organization, "workspaces")
	var names []string
	for name := range workspaces {
		if short, ok := strings.CutPrefix(name, h.prefix); ok && short != "" {
			names = append(names, short)
		}
	}
	return names, err
}

// list returns the ids in one of an organization's collections, by name.
func (a *hcpAPI) list(ctx context.Context, query url.Values, organization, collection string) (map[string]string, error) {
	ids := map[string]string{}
	query.Set("page[size]", "100")
	for range maxAPIPages {
		page, err := a.document(ctx, query, "organizations", organization, collection)
		if err != nil {
			return nil, fmt.Errorf("listing the %s of %q: %w", collection, organization, err)
		}
		for _, item := range page.Get("data").Array() {
			ids[item.Get("attributes.name").Str] = item.Get("id").Str
		}
		next := page.Get("meta.pagination.next-page")
		if next.Int() == 0 {
			return ids, nil
		}
		query.Set("page[number]", next.String())
	}
	return nil, fmt.Errorf("the list of %s does not end\nname the workspace instead of a pattern", collection)
}

func (h *hcp) Object(workspace string) (*Object, error) {
	name, isDefault := h.prefix+workspace, workspace == DefaultWorkspace
	switch {
	case h.name != "" && (isDefault || workspace == h.name):
		name = h.name
	case h.name != "":
		return nil, fmt.Errorf("the backend is tied to the workspace %q, but %q is selected\nunset TF_WORKSPACE, or use --workspace %[1]s", h.name, workspace)
	case isDefault:
		return nil, errors.New("no workspace is selected, and the backend has several\nchoose one with --workspace or TF_WORKSPACE, or all with --workspace '*'")
	}
	location := redact.Printable(fmt.Sprintf("%s/app/%s/workspaces/%s", h.origin, h.organization, name))
	object := &Object{Location: location, ID: location}
	if h.cloud {
		object.Workspace = name
	}
	object.Fetch = func(ctx context.Context, limit int64) ([]byte, error) { return h.fetch(ctx, name, limit) }
	return object, nil
}

func (h *hcp) fetch(ctx context.Context, name string, limit int64) ([]byte, error) {
	api, err := h.connect(ctx)
	if err != nil {
		return nil, err
	}
	workspace, err := api.document(ctx, nil, "organizations", h.organization, "workspaces", name)
	if web.Status(err) == http.StatusNotFound {
		return nil, fmt.Errorf("no such workspace, or the token may not see it: %w\ncheck the organization, the name and the token", err)
	} else if err != nil {
		return nil, err
	}
	version, err := api.document(ctx, nil, "workspaces", workspace.Get("data.id").Str, "current-state-version")
	if web.Status(err) == http.StatusNotFound {
		// The API answers 404 for a denial too, and only the workspace tells the two apart.
		if workspace.Get("data.relationships.current-state-version.data.id").Exists() {
			return nil, fmt.Errorf("the token may not read the workspace's state: %w\ngrant it the permission to read state versions", err)
		}
		return nil, Absent("the workspace has no state: %w\nrun `terraform apply` first", err)
	} else if err != nil {
		return nil, err
	}
	link := version.Get("data.attributes.hosted-state-download-url").Str
	download, err := api.base.Parse(link)
	if err != nil || link == "" || download.Scheme != "https" {
		return nil, errors.New("the current state version has no https download link\ntry again in a moment, and check that the token may read state versions")
	}
	response, err := api.client.Do(ctx, stateRequest(download, limit))
	if err != nil {
		return nil, fmt.Errorf("downloading the state: %w", err)
	}
	return response.Body, nil
}
