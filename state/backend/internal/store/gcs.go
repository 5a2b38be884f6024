package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"

	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/settings"
)

// gcsBucket is a bucket of Google Cloud Storage, read through its JSON API.
type gcsBucket struct {
	name   string
	client *web.Client
	login  *googleLogin
	// encryption has the headers that present a key of the user's own, or is nil.
	encryption http.Header
}

// GCSLayout puts every workspace at PREFIX/WORKSPACE.tfstate.
func GCSLayout(s *settings.Settings) Layout {
	// Terraform joins the parts as a path, so "./a//b" means "a/b".
	prefix := path.Clean(strings.TrimLeft(s.String("prefix"), "/")) + "/"
	prefix = strings.TrimPrefix(prefix, "./")
	return Layout{Default: prefix + DefaultWorkspace + ".tfstate", Prefix: prefix, Suffix: ".tfstate"}
}

// OpenGCS opens the bucket of Terraform's gcs backend.
func OpenGCS(s *settings.Settings, _ *Shared) (Bucket, error) {
	b := &gcsBucket{name: s.Required("bucket"), login: readGoogleLogin(s)}
	endpoint, isValid := web.ParseURL(cmp.Or(s.String("storage_custom_endpoint"), "https://storage.googleapis.com"))
	if !isValid {
		s.Fail("storage_custom_endpoint", "is not an http or https URL")
		return nil, s.Err()
	}
	if strings.Trim(endpoint.Path, "/") == "" {
		endpoint.Path = "/storage/v1/"
	}
	b.client = &web.Client{Origin: endpoint, Sign: b.login.sign, Retries: web.DefaultRetries}
	if encoded := strings.TrimSpace(pathOrContent(s, "encryption_key")); encoded != "" {
		key, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil || len(key) != 32 {
			s.Fail("encryption_key", "must be 32 bytes in base64, or the path of a file that has them")
		}
		digest := sha256.Sum256(key)
		b.encryption = http.Header{
			"X-Goog-Encryption-Algorithm":  {"AES256"},
			"X-Goog-Encryption-Key":        {encoded},
			"X-Goog-Encryption-Key-Sha256": {base64.StdEncoding.EncodeToString(digest[:])},
		}
	}
	return b, s.Err()
}

// address returns that of the bucket's list, or of one object. The slashes in an object's name are escaped.
func (b *gcsBucket) address(key string, query url.Values) *url.URL {
	address := *b.client.Origin
	escaped := strings.TrimSuffix(address.EscapedPath(), "/") + "/b/" + url.PathEscape(b.name) + "/o"
	if key != "" {
		escaped += "/" + url.PathEscape(key)
	}
	address.Path, _ = url.PathUnescape(escaped)
	address.RawPath, address.RawQuery = escaped, query.Encode()
	return &address
}

func (b *gcsBucket) List(ctx context.Context, prefix string) ([]string, error) {
	return web.AllPages(errEndlessListing, func(token string) (keys []string, next string, err error) {
		query := url.Values{"prefix": {prefix}, "fields": {"kind,items(name),nextPageToken"}}
		if token != "" {
			query.Set("pageToken", token)
		}
		response, err := b.client.Do(ctx, web.Request{URL: b.address("", query)})
		if err != nil {
			return nil, "", fmt.Errorf("listing gs://%s/%s: %w", b.name, prefix, gcsError(err, "storage.objects.list"))
		}
		var page struct {
			Kind, NextPageToken string
			Items               []struct{ Name string }
		}
		if json.Unmarshal(response.Body, &page) != nil || page.Kind != "storage#objects" {
			return nil, "", errNoListing
		}
		for _, item := range page.Items {
			keys = append(keys, item.Name)
		}
		return keys, page.NextPageToken, nil
	})
}

func (b *gcsBucket) Object(key string) *Object {
	media := url.Values{"alt": {"media"}}
	location := "gs://" + b.name + "/" + key
	return &Object{
		Location: web.Printable(location),
		ID:       location + " at " + b.client.Origin.String(),
		Fetch: func(ctx context.Context, limit int64) ([]byte, error) {
			request := stateRequest(b.address(key, media), limit)
			request.Header = b.encryption
			response, err := b.client.Do(ctx, request)
			if isNoSuchObject(err) {
				return nil, errNoObject
			}
			if err != nil {
				return nil, gcsError(err, "storage.objects.get")
			}
			return response.Body, nil
		},
		Applying: func(ctx context.Context) (Apply, error) {
			lock := b.address(strings.TrimSuffix(key, ".tfstate")+".tflock", media)
			response, err := b.client.Do(ctx, stateRequest(lock, maxLockSize))
			if isNoSuchObject(err) {
				return Apply{}, nil
			}
			if err != nil {
				return Apply{}, gcsError(err, "storage.objects.get")
			}
			return applyOfLockFile(response.Body)
		},
	}
}

// isNoSuchObject tells a missing object from a missing bucket, and from a proxy's page.
func isNoSuchObject(err error) bool {
	refusal, isRefusal := errors.AsType[*web.StatusError](err)
	if !isRefusal || refusal.Code != http.StatusNotFound {
		return false
	}
	message := strings.TrimSpace(string(refusal.Body))
	var answer struct{ Error struct{ Message string } }
	if json.Unmarshal(refusal.Body, &answer) == nil && answer.Error.Message != "" {
		message = answer.Error.Message
	}
	return message == "" || strings.EqualFold(message, "Not Found") || strings.HasPrefix(message, "No such object")
}

func gcsError(err error, permission string) error {
	switch web.Status(err) {
	case http.StatusUnauthorized:
		return fmt.Errorf("%w\nthe credentials are wrong or have expired; %s", err, howToSignInToGoogle)
	case http.StatusForbidden:
		return fmt.Errorf("%w\ncheck that the credentials have %s, as roles/storage.objectViewer does", err, permission)
	case http.StatusNotFound:
		return fmt.Errorf("%w\ncheck the bucket's name, and any proxy on the way", err)
	case http.StatusBadRequest:
		return fmt.Errorf("%w; if the state is encrypted with a key of yours, set encryption_key", err)
	}
	return err
}
