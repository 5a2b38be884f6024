package store

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/md5"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"tf-inventory/internal/web"
	"tf-inventory/state"
	"tf-inventory/state/backend/internal/settings"
)

// consulStore is Consul's key/value store.
type consulStore struct {
	client *web.Client
	// query goes with every request. It names the datacenter and the like.
	query url.Values
}

// ConsulLayout puts every workspace but the default one at PATH-env:WORKSPACE.
func ConsulLayout(s *settings.Settings) Layout {
	path := strings.TrimPrefix(s.Required("path"), "/")
	return Layout{Default: path, Prefix: path + "-env:"}
}

// get returns the answer for a key. mode is "raw", "keys" or "".
func (c *consulStore) get(ctx context.Context, key, mode string, limit int64) ([]byte, error) {
	address, query := *c.client.Origin, maps.Clone(c.query)
	if mode != "" {
		query.Set(mode, "")
	}
	address.Path = strings.TrimSuffix(address.Path, "/") + "/v1/kv/" + key
	address.RawQuery = query.Encode()
	// The bytes must stay exactly as they are, since a chunk is part of what a checksum covers.
	read := func(body io.Reader, _ int64) ([]byte, error) { return readAtMost(body, limit) }
	response, err := c.client.Do(ctx, web.Request{URL: &address, ReadBody: read})
	switch status := web.Status(err); {
	case mode == "keys" && isFiltered(response, err):
		return nil, errors.New("the token may not read some workspaces, so Consul left them out of its list\n" +
			"let the token read the path as a key_prefix, or name each workspace under `sources`")
	case status == http.StatusNotFound && isConsulsOwn(err):
		return nil, errNoObject
	case status == http.StatusNotFound:
		return nil, fmt.Errorf("%w, from another server than Consul\ncheck the address, and any proxy on the way", err)
	case status == http.StatusForbidden || status == http.StatusUnauthorized:
		return nil, fmt.Errorf("%w\ncheck access_token and CONSUL_HTTP_TOKEN; "+
			"the token needs to read the path as a prefix", err)
	case err != nil:
		return nil, err
	}
	return response.Body, nil
}

// isFiltered reports whether Consul says that it hid keys. If it hid all of them, the answer is a 404.
func isFiltered(response *web.Response, err error) bool {
	const header = "X-Consul-Results-Filtered-By-Acls"
	if refusal, isRefusal := errors.AsType[*web.StatusError](err); isRefusal {
		return refusal.Header.Get(header) == "true"
	}
	return err == nil && response.Header.Get(header) == "true"
}

// isConsulsOwn tells Consul's "no such key", which has no text, from a proxy's page.
func isConsulsOwn(err error) bool {
	refusal, isRefusal := errors.AsType[*web.StatusError](err)
	return isRefusal && (len(bytes.TrimSpace(refusal.Body)) == 0 || refusal.Header.Get("X-Consul-Index") != "")
}

func readAtMost(r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, max(limit, limit+1))) // max guards against an overflow.
	if int64(len(data)) > limit {
		return nil, tooLarge(limit)
	}
	return data, err
}

func (c *consulStore) List(ctx context.Context, prefix string) ([]string, error) {
	const maxListing = 32 << 20
	body, err := c.get(ctx, prefix, "keys", maxListing)
	if errors.Is(err, ErrAbsent) {
		return nil, nil
	}
	var keys []string
	if err == nil && json.Unmarshal(body, &keys) != nil {
		err = errNoListing
	}
	return keys, err
}

func (c *consulStore) Object(key string) *Object {
	return &Object{
		Location: web.Printable("consul " + key),
		ID:       key + " at " + c.client.Origin.String() + "?" + c.query.Encode(),
		Identity: fmt.Sprint(c.client.Header),
		Fetch: func(ctx context.Context, limit int64) ([]byte, error) {
			return web.Retry(ctx, web.DefaultRetries, func() ([]byte, error) { return c.fetch(ctx, key, limit) })
		},
		Applying: func(ctx context.Context) (Apply, error) { return c.applying(ctx, strings.TrimSuffix(key, "/")) },
	}
}

// errRewritten is what a reader meets while a write replaces the chunks.
var errRewritten = web.Transient(errors.New("a chunk of the state is missing, or does not fit its checksum\n" +
	"try again when the apply has ended; if none is running, restore the state"))

// fetch joins the chunks that a large state is split into.
func (c *consulStore) fetch(ctx context.Context, key string, limit int64) ([]byte, error) {
	value, err := c.get(ctx, key, "raw", limit)
	if err != nil {
		return nil, web.Final(err)
	}
	var index struct {
		Hash   string `json:"current-hash"`
		Chunks []string
	}
	if !bytes.Contains(value, []byte(`"current-hash"`)) || json.Unmarshal(value, &index) != nil || index.Hash == "" {
		return value, nil
	}
	var whole []byte
	for _, name := range index.Chunks {
		chunk, err := c.get(ctx, name, "raw", limit)
		if errors.Is(err, ErrAbsent) {
			return nil, errRewritten
		}
		if err != nil {
			return nil, web.Final(err)
		}
		whole = append(whole, chunk...)
		if int64(len(whole)) > limit {
			return nil, tooLarge(limit)
		}
	}
	if unpacker, err := gzip.NewReader(bytes.NewReader(whole)); err == nil {
		// Any fault but the size shows in the checksum.
		whole, err = readAtMost(unpacker, limit)
		if errors.Is(err, state.ErrTooLarge) {
			return nil, err
		}
	}
	if fmt.Sprintf("%x", md5.Sum(whole)) != index.Hash {
		return nil, errRewritten
	}
	return whole, nil
}

// applying trusts only the session, which ends soon after its Terraform does. The lock's info may be left behind.
func (c *consulStore) applying(ctx context.Context, key string) (Apply, error) {
	body, err := c.get(ctx, key+"/.lock", "", maxLockSize)
	if err != nil {
		return Apply{}, err
	}
	if !json.Valid(body) {
		return Apply{}, errNoLockInfo
	}
	if gjson.GetBytes(body, "0.Session").Str == "" {
		return Apply{}, nil
	}
	info, _ := c.get(ctx, key+"/.lockinfo", "raw", maxLockSize)
	return applyOfHeldLock(info), nil
}
