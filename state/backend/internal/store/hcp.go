package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/child"
	"tf-inventory/state/backend/internal/settings"
)

// hcp is the remote backend or the cloud block: HCP Terraform, Terraform Enterprise and their likes.
type hcp struct {
	host         *url.URL
	organization string
	// token is "" if the settings hold none.
	token    string
	isCloud  bool
	programs *child.Runner

	// The block is tied to the workspace called name. Otherwise the other three say which workspaces are its own.
	name    string
	prefix  string
	project string
	tags    hcpTags

	once       sync.Once
	api        *hcpAPI
	connectErr error
}

// OpenHCP opens the remote backend or the cloud block.
func OpenHCP(s *settings.Settings, shared *Shared) (Backend, error) {
	h := &hcp{
		organization: s.Required("organization"),
		token:        s.String("token"),
		isCloud:      s.Type == "cloud",
		programs:     shared.programs,
		name:         s.String("workspaces.name"),
		prefix:       s.String("workspaces.prefix"),
		project:      s.String("workspaces.project"),
		tags:         readTags(s),
	}
	if !h.isCloud && h.prefix == "" {
		s.Required("workspaces.name")
	}
	hostname := strings.TrimSuffix(strings.ToLower(cmp.Or(s.String("hostname"), "app.terraform.io")), ":443")
	host, valid := web.ParseURL("https://" + hostname)
	if !valid || host.Host != hostname {
		s.Fail("hostname", "must be a host name, with no scheme or path")
	}
	h.host = host
	return h, s.Err()
}

func (h *hcp) connect(ctx context.Context) (*hcpAPI, error) {
	h.once.Do(func() { h.api, h.connectErr = discoverAPI(ctx, h.host, h.token, h.programs) })
	return h.api, h.connectErr
}

func (h *hcp) Workspaces(ctx context.Context) ([]string, error) {
	switch {
	case h.name != "" && h.isCloud:
		return []string{h.name}, nil
	case h.name != "":
		return []string{DefaultWorkspace}, nil
	}
	api, err := h.connect(ctx)
	if err != nil {
		return nil, err
	}
	projectID, err := h.projectID(ctx, api)
	if err != nil {
		return nil, err
	}
	query := h.tags.filter()
	if h.prefix != "" {
		query.Set("search[name]", h.prefix)
	}
	if projectID != "" {
		query.Set("filter[project][id]", projectID)
	}
	workspaces, err := api.list(ctx, query, h.organization, "workspaces")
	if err != nil {
		return nil, err
	}
	// A server passes over a filter that it does not know, so each is checked again on the answer.
	var names []string
	for _, workspace := range workspaces {
		name := workspace.Get("attributes.name").Str
		project := workspace.Get("relationships.project.data.id").Str
		inOtherProject := projectID != "" && project != "" && project != projectID
		if inOtherProject || !strings.HasPrefix(name, h.prefix) || name == h.prefix {
			continue
		}
		isTagged, err := h.tags.areOn(ctx, api, workspace)
		if err != nil {
			return nil, err
		}
		if isTagged {
			names = append(names, h.shortName(name))
		}
	}
	return names, nil
}

// projectID returns "" if the block names no project.
func (h *hcp) projectID(ctx context.Context, api *hcpAPI) (string, error) {
	if h.project == "" {
		return "", nil
	}
	projects, err := api.list(ctx, url.Values{"filter[names]": {h.project}}, h.organization, "projects")
	if err != nil {
		return "", err
	}
	for _, project := range projects {
		if id := project.Get("id").Str; id != "" && project.Get("attributes.name").Str == h.project {
			return id, nil
		}
	}
	return "", fmt.Errorf("the organization has no project %q\ncheck its name", h.project)
}

// fullName adds the prefix to a name that lacks it, as Terraform does.
func (h *hcp) fullName(workspace string) string {
	return h.prefix + strings.TrimPrefix(workspace, h.prefix)
}

// shortName drops the prefix, unless what is left would stand for another workspace.
func (h *hcp) shortName(name string) string {
	short := strings.TrimPrefix(name, h.prefix)
	if short == DefaultWorkspace || h.fullName(short) != name {
		return name
	}
	return short
}

func (h *hcp) Object(workspace string) (*Object, error) {
	name := h.fullName(workspace)
	switch {
	case h.name != "" && (workspace == DefaultWorkspace || workspace == h.name):
		name = h.name
	case h.name != "":
		return nil, fmt.Errorf("the backend is tied to the workspace %q, but %q is selected\n"+
			"unset TF_WORKSPACE, or use --workspace %[1]s", h.name, workspace)
	case workspace == DefaultWorkspace:
		return nil, errors.New("no workspace is selected, and the backend has several\n" +
			"choose one with --workspace or TF_WORKSPACE, or all with --workspace '*'")
	}
	location := web.Printable(fmt.Sprintf("%s/app/%s/workspaces/%s", h.host, h.organization, name))
	object := &Object{Location: location, ID: location}
	if h.isCloud {
		object.Workspace = name
	}
	object.Fetch = func(ctx context.Context, limit int64) ([]byte, error) { return h.fetch(ctx, name, limit) }
	object.Applying = func(ctx context.Context) (Apply, error) { return h.applying(ctx, name) }
	return object, nil
}

// applying asks for the workspace's current run. A lock alone does not count, since a user may have frozen the
// workspace. With local execution there is no run, and only the lock's reason shows that Terraform holds it.
func (h *hcp) applying(ctx context.Context, name string) (Apply, error) {
	api, err := h.connect(ctx)
	if err != nil {
		return Apply{}, err
	}
	workspace, err := api.data(ctx, "organizations", h.organization, "workspaces", name)
	isLocked, reason := workspace.Get("attributes.locked").Bool(), workspace.Get("attributes.locked-reason").Str
	if isLocked && (reason == "Locked by Terraform" || reason == "Locked by OpenTofu") {
		return Apply{Description: "an apply or a plan is running: the workspace's lock does not say which"}, nil
	}
	var run gjson.Result
	id := workspace.Get("relationships.current-run.data.id").Str
	if id != "" && isLocked {
		run, err = api.data(ctx, "runs", id)
	}
	switch {
	case web.Status(err) == http.StatusNotFound: // the API's answer for a denial too
		return Apply{}, denied(err)
	case run.Get("attributes.status").Str == "applying":
		return Apply{Description: "an apply is running, in " + web.Printable(run.Get("id").Str)}, nil
	}
	return Apply{}, err
}

func (h *hcp) fetch(ctx context.Context, name string, limit int64) ([]byte, error) {
	api, err := h.connect(ctx)
	if err != nil {
		return nil, err
	}
	workspace, err := api.data(ctx, "organizations", h.organization, "workspaces", name)
	if web.Status(err) == http.StatusNotFound {
		return nil, fmt.Errorf("no such workspace, or the token may not see it: %w\n"+
			"check the organization, the name and the token", err)
	}
	if err != nil {
		return nil, err
	}
	version, err := currentStateVersion(ctx, api, workspace)
	if err != nil {
		return nil, err
	}
	return api.download(ctx, version.Get("attributes.hosted-state-download-url").Str, limit)
}

func currentStateVersion(ctx context.Context, api *hcpAPI, workspace gjson.Result) (gjson.Result, error) {
	id := workspace.Get("id").Str
	if id == "" {
		return gjson.Result{}, errNotTheAPI
	}
	version, err := api.data(ctx, "workspaces", id, "current-state-version")
	if web.Status(err) != http.StatusNotFound {
		return version, err
	}
	// The API answers 404 for a denial too, and only the workspace tells the two apart.
	if workspace.Get("relationships.current-state-version.data.id").Exists() {
		return version, fmt.Errorf("the token may not read the workspace's state: %w\n"+
			"grant it the permission to read state versions", err)
	}
	return version, Absent("the workspace has no state: %w\nrun `terraform apply` first", err)
}
