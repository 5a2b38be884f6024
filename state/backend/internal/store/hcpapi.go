package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/child"
)

const (
	maxAPIPages = 1000
	// The API allows 30 requests a second, which a pattern over many workspaces exceeds.
	apiRetries = 7
)

var errNotTheAPI = errors.New("the answer is not one of the HCP Terraform API\n" +
	"check the hostname, and any proxy on the way")

// hcpAPI is a connection to the API. The token goes to the backend's host and to the API's, which may be another.
type hcpAPI struct {
	base          *url.URL
	toHost, toAPI *web.Client
}

// discoverAPI finds the API as Terraform does: in a `host` block of the CLI configuration, or else by asking the host.
// If the token is "", it finds one too.
func discoverAPI(ctx context.Context, host *url.URL, token string, programs *child.Runner) (*hcpAPI, error) {
	config := loadCLIHost(host.Host)
	var err error
	if token == "" {
		token, err = config.findToken(ctx, programs)
		if err != nil {
			return nil, err
		}
	}
	api := &hcpAPI{toHost: &web.Client{Origin: host, Header: web.Bearer(token), Retries: apiRetries}}
	wellKnown := &url.URL{Scheme: host.Scheme, Host: host.Host, Path: "/.well-known/terraform.json"}
	if config.services != nil {
		api.base = serviceURL(config.services, wellKnown)
	} else {
		api.base, err = askForAPI(ctx, api.toHost, wellKnown)
		if err != nil {
			return nil, err
		}
	}
	if api.base == nil {
		return nil, errors.New("the host does not offer the HCP Terraform API\n" +
			"check the hostname, and any `host` block in the CLI configuration")
	}
	api.toAPI = &web.Client{Origin: api.base, Header: web.Bearer(token), Retries: apiRetries}
	return api, nil
}

// askForAPI returns nil if the host offers none.
func askForAPI(ctx context.Context, client *web.Client, wellKnown *url.URL) (*url.URL, error) {
	response, err := client.Do(ctx, web.Request{URL: wellKnown})
	if web.Status(err) == http.StatusNotFound {
		return nil, nil
	}
	if err != nil {
		return nil, withTokenHint(err)
	}
	services := map[string]string{}
	for id, address := range gjson.ParseBytes(response.Body).Map() {
		services[id] = address.Str
	}
	base := serviceURL(services, response.URL)
	if base != nil && base.Scheme != "https" {
		return nil, errors.New("the host names an API without https, where the token would travel in clear text\n" +
			"if you trust it, name it in a `host` block of the CLI configuration")
	}
	return base, nil
}

// serviceURL returns nil unless the services include the API. Its address may be relative to the document's.
func serviceURL(services map[string]string, document *url.URL) *url.URL {
	address := cmp.Or(services["tfe.v2"], services["tfe.v2.1"], services["state.v2"])
	base, err := document.Parse(address)
	if err != nil || address == "" {
		return nil
	}
	return base
}

func withTokenHint(err error) error {
	if status := web.Status(err); status != http.StatusUnauthorized && status != http.StatusForbidden {
		return err
	}
	return fmt.Errorf("%w\ncheck that the token is valid and may read state versions; "+
		"`terraform login` makes a new one", err)
}

// document returns a whole answer, which is sure to have a `data` member.
func (a *hcpAPI) document(ctx context.Context, query url.Values, path ...string) (gjson.Result, error) {
	address := a.base
	for _, element := range path {
		address = address.JoinPath(url.PathEscape(element))
	}
	address.Path = "/" + strings.TrimPrefix(address.Path, "/")
	address.RawQuery = query.Encode()
	response, err := a.toAPI.Do(ctx, web.Request{URL: address})
	if err != nil {
		return gjson.Result{}, withTokenHint(err)
	}
	document := gjson.ParseBytes(response.Body)
	if !gjson.ValidBytes(response.Body) || document.Get("data").Type != gjson.JSON {
		return gjson.Result{}, errNotTheAPI
	}
	return document, nil
}

// data returns the object at a path.
func (a *hcpAPI) data(ctx context.Context, path ...string) (gjson.Result, error) {
	document, err := a.document(ctx, nil, path...)
	return document.Get("data"), err
}

// list returns one of an organization's collections.
func (a *hcpAPI) list(ctx context.Context, query url.Values, organization, collection string) ([]gjson.Result, error) {
	items, err := a.allPages(ctx, query, "organizations", organization, collection)
	if err != nil {
		return nil, fmt.Errorf("listing the %s of %q: %w", collection, organization, err)
	}
	return items, nil
}

func (a *hcpAPI) allPages(ctx context.Context, query url.Values, path ...string) ([]gjson.Result, error) {
	errEndless := errors.New("the list does not end\nname the workspace instead of a pattern")
	query.Set("page[size]", "100")
	return web.AllPages(errEndless, func(number string) ([]gjson.Result, string, error) {
		if number != "" {
			query.Set("page[number]", number)
		}
		page, err := a.document(ctx, query, path...)
		items, next := page.Get("data"), page.Get("meta.pagination.next-page")
		switch {
		case err != nil:
			return nil, "", err
		case !items.IsArray():
			return nil, "", errNotTheAPI
		case next.Int() > maxAPIPages:
			return nil, "", errEndless
		case next.Int() == 0:
			return items.Array(), "", nil
		}
		return items.Array(), next.String(), nil
	})
}

// download fetches a state from the link in its version.
func (a *hcpAPI) download(ctx context.Context, link string, limit int64) ([]byte, error) {
	address, err := a.base.Parse(link)
	if err != nil || link == "" || address.Scheme != "https" && address.Scheme != a.base.Scheme {
		return nil, errors.New("the current state version has no https download link\n" +
			"try again in a moment, and check that the token may read state versions")
	}
	client := a.toAPI
	if web.SameOrigin(address, a.toHost.Origin) {
		client = a.toHost
	}
	response, err := client.Do(ctx, stateRequest(address, limit))
	if err != nil {
		return nil, fmt.Errorf("downloading the state: %w", err)
	}
	return response.Body, nil
}
