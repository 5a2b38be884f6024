// Package yandex signs in to Yandex Cloud and asks its Compute API, over plain HTTP. Begin with [New].
package yandex

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"

	"tf-inventory/internal/web"
)

// Settings are the config's key `yandex`. The provider's variables complete them.
type Settings struct {
	// Endpoint is the domain of the API, or a URL that serves every API.
	Endpoint string
	// KeyFile is the path or the content of a service account's key.
	KeyFile string
	// Profile is one of the program yc.
	Profile string
}

// Yandex Cloud has two separate regions, each with its own API and its own accounts.
const (
	russia     = "api.cloud.yandex.net"
	kazakhstan = "api.yandexcloud.kz"
)

// Cloud has a client for each region, and keeps its token in memory. It is safe for concurrent use.
type Cloud struct {
	settings Settings

	mutex   sync.Mutex
	clients map[string]*Client
}

// New asks nothing yet.
func New(settings Settings) *Cloud {
	settings.Endpoint = cmp.Or(settings.Endpoint, os.Getenv("YC_ENDPOINT"))
	settings.KeyFile = cmp.Or(settings.KeyFile, os.Getenv("YC_SERVICE_ACCOUNT_KEY_FILE"))
	return &Cloud{settings: settings, clients: map[string]*Client{}}
}

// ForZone returns the client of the region that has a zone, unless the settings name one.
// A zone comes from a state, so it only ever chooses between the two known domains.
func (c *Cloud) ForZone(zone string) *Client {
	domain := russia
	if strings.HasPrefix(zone, "kz") {
		domain = kazakhstan
	}
	domain = cmp.Or(c.settings.Endpoint, domain)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.clients[domain] == nil {
		c.clients[domain] = &Client{settings: c.settings, domain: domain}
	}
	return c.clients[domain]
}

// StorageToken returns the token for an endpoint of Object Storage, or of the YDB that holds a state's lock.
// It returns "" for any other endpoint.
func (c *Cloud) StorageToken(ctx context.Context, endpoint string) (string, error) {
	address, isValid := web.ParseURL(endpoint)
	if !isValid {
		return "", nil
	}
	if everyAPI, isURL := web.ParseURL(c.settings.Endpoint); isURL && web.SameOrigin(address, everyAPI) {
		return c.ForZone("").token(ctx)
	}
	switch address.Scheme + "://" + address.Host {
	case "https://storage.yandexcloud.net", "https://docapi.serverless.yandexcloud.net":
		return c.ForZone("").token(ctx)
	case "https://storage.yandexcloud.kz", "https://docapi.serverless.yandexcloud.kz":
		return c.ForZone("kz").token(ctx)
	}
	return "", nil
}

// Client asks one region.
type Client struct {
	settings Settings
	domain   string

	mutex    sync.Mutex
	iamToken string
	// signInErr keeps a failure, so that concurrent requests do not each try again.
	signInErr error
	compute   *web.Client
}

// addressOf returns where a service is, such as "compute".
func (c *Client) addressOf(service string) (*url.URL, error) {
	text := c.domain
	if !strings.Contains(text, "://") {
		text = "https://" + service + "." + strings.TrimSuffix(text, ":443")
	}
	address, isValid := web.ParseURL(text)
	if !isValid || address.User != nil {
		return nil, errors.New("the Yandex Cloud endpoint is neither a domain nor a plain URL\n" +
			"check yandex.endpoint and YC_ENDPOINT")
	}
	address.Path = cmp.Or(address.Path, "/")
	return address, nil
}

func (c *Client) token(ctx context.Context) (string, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.iamToken != "" || c.signInErr != nil {
		return c.iamToken, c.signInErr
	}
	address, err := c.addressOf("compute")
	if err == nil {
		c.iamToken, err = c.signIn(ctx)
	}
	c.signInErr = err
	c.compute = &web.Client{Origin: address, Header: web.Bearer(c.iamToken), Retries: web.DefaultRetries}
	return c.iamToken, err
}

// ErrNotFound is the answer for a machine or a group that does not exist.
var ErrNotFound = errors.New("not found")

// get asks the Compute API. role is the least one that the request needs.
func get[T any](ctx context.Context, c *Client, path string, query url.Values, role string) (T, error) {
	var answer T
	if _, err := c.token(ctx); err != nil {
		return answer, err
	}
	address := c.compute.Origin.JoinPath("compute/v1", path)
	address.RawQuery = query.Encode()
	response, err := c.compute.Do(ctx, web.Request{URL: address})
	if err != nil {
		return answer, describe(err, role)
	}
	if json.Unmarshal(response.Body, &answer) != nil {
		return answer, errors.New(
			"the answer is not one of the Compute API\ncheck the endpoint, and any proxy on the way",
		)
	}
	return answer, nil
}

// The API's codes are those of gRPC.
const (
	codeNotFound           = 5
	codeFailedPrecondition = 9
)

var codeNames = map[int]string{
	3: "INVALID_ARGUMENT", 4: "DEADLINE_EXCEEDED", 5: "NOT_FOUND", 7: "PERMISSION_DENIED", 8: "RESOURCE_EXHAUSTED",
	9: "FAILED_PRECONDITION", 13: "INTERNAL", 14: "UNAVAILABLE", 16: "UNAUTHENTICATED",
}

// apiError has the API's code, but never its message, which may repeat the token.
type apiError struct {
	code int
	text string
}

func (e *apiError) Error() string { return e.text }

// Is takes only the API's own code for ErrNotFound. A 404 from a proxy says nothing about a machine.
func (e *apiError) Is(target error) bool { return target == ErrNotFound && e.code == codeNotFound }

func describe(err error, role string) error {
	refusal, isRefusal := errors.AsType[*web.StatusError](err)
	if !isRefusal {
		return err
	}
	var body struct{ Code int }
	_ = json.Unmarshal(refusal.Body, &body)
	what, hint, _ := strings.Cut(err.Error(), "\n")
	if body.Code != 0 {
		what += strings.TrimRight(fmt.Sprintf(", code %d %s", body.Code, codeNames[body.Code]), " ")
	}
	if refusal.Code == http.StatusUnauthorized {
		hint = "the token is wrong or has expired; unset YC_TOKEN, and " + howToSignIn
	}
	if role != "" {
		hint = strings.TrimPrefix(hint+"\nthe account needs the role "+role+" on the folder", "\n")
	}
	return &apiError{body.Code, strings.TrimSpace(what + "\n" + hint)}
}
