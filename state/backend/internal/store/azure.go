package store

import (
	"context"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/settings"
)

// azureContainer is a container of Azure Blob Storage.
type azureContainer struct {
	account, name string
	login         *azureLogin

	once   sync.Once
	client *web.Client
	err    error
}

// AzureLayout puts every workspace but the default one at KEYenv:WORKSPACE.
func AzureLayout(s *settings.Settings) Layout {
	key := s.Required("key")
	return Layout{Default: key, Prefix: key + "env:"}
}

// OpenAzure opens the container of Terraform's azurerm backend.
func OpenAzure(s *settings.Settings, _ *Shared) (Bucket, error) {
	c := &azureContainer{account: s.Required("storage_account_name"), name: s.Required("container_name")}
	// The name goes into the host's, and must not lead the credentials elsewhere.
	if strings.Trim(c.account, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
		s.Fail("storage_account_name", "may have only small letters and digits")
	}
	c.login = readAzureLogin(s, c.account)
	return c, s.Err()
}

// ask sends a request about the container, or about one of its blobs.
func (c *azureContainer) ask(ctx context.Context, blob string, request web.Request) (*web.Response, error) {
	c.once.Do(func() { c.client, c.err = c.login.connect(ctx) })
	if c.err != nil {
		return nil, c.err
	}
	request.URL.Scheme, request.URL.Host = c.client.Origin.Scheme, c.client.Origin.Host
	request.URL.Path = "/" + c.name
	if blob != "" {
		request.URL.Path += "/" + blob
	}
	response, err := c.client.Do(ctx, request)
	return response, azureError(err)
}

func (c *azureContainer) List(ctx context.Context, prefix string) ([]string, error) {
	return web.AllPages(errEndlessListing, func(marker string) (keys []string, next string, err error) {
		query := url.Values{"restype": {"container"}, "comp": {"list"}, "prefix": {prefix}}
		if marker != "" {
			query.Set("marker", marker)
		}
		// Azure would take a + as itself, and not as a space.
		address := &url.URL{RawQuery: strings.ReplaceAll(query.Encode(), "+", "%20")}
		response, err := c.ask(ctx, "", web.Request{URL: address})
		if err != nil {
			return nil, "", fmt.Errorf("listing %s/%s: %w", c.account, c.name, err)
		}
		var page struct {
			XMLName    xml.Name `xml:"EnumerationResults"`
			Names      []string `xml:"Blobs>Blob>Name"`
			NextMarker string
		}
		if xml.Unmarshal(response.Body, &page) != nil {
			return nil, "", errNoListing
		}
		return page.Names, page.NextMarker, nil
	})
}

func (c *azureContainer) Object(key string) *Object {
	location := "azurerm " + c.account + "/" + c.name + "/" + key
	return &Object{
		Location: web.Printable(location),
		ID:       location + " in " + c.login.cloud.storageSuffix + c.login.metadataHost,
		Fetch: func(ctx context.Context, limit int64) ([]byte, error) {
			response, err := c.ask(ctx, key, stateRequest(&url.URL{}, limit))
			if err != nil {
				return nil, err
			}
			return response.Body, nil
		},
		Applying: func(ctx context.Context) (Apply, error) {
			response, err := c.ask(ctx, key, web.Request{Method: http.MethodHead, URL: &url.URL{}})
			if err != nil || response.Header.Get("X-Ms-Lease-Status") != "locked" {
				return Apply{}, err
			}
			info, _ := base64.StdEncoding.DecodeString(response.Header.Get("X-Ms-Meta-Terraformlockid"))
			return applyOfHeldLock(info), nil
		},
	}
}

// azureError shows the service's code, but never its message, which repeats what was signed.
func azureError(err error) error {
	refusal, isRefusal := errors.AsType[*web.StatusError](err)
	if !isRefusal {
		return err
	}
	code := refusal.Header.Get("X-Ms-Error-Code")
	what, hint, _ := strings.Cut(err.Error(), "\n")
	switch {
	case code == "BlobNotFound":
		return errNoObject
	case refusal.Code == http.StatusNotFound:
		hint = "check container_name and storage_account_name"
	case IsDenied(err):
		hint = "check the credentials; with use_azuread_auth they need the role Storage Blob Data Reader"
	}
	if code != "" && len(code) < 64 {
		what += ", " + web.Printable(code)
	}
	if IsDenied(err) {
		return denied(errors.New(what + "\n" + hint))
	}
	return errors.New(what + "\n" + hint)
}
