package store

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
)

// Bucket keeps objects under keys, as S3 does. With a [Layout] it makes a [Backend].
type Bucket interface {
	// List returns the keys that start with prefix.
	List(ctx context.Context, prefix string) ([]string, error)
	// Object names the state under a key, without any I/O over the network.
	Object(key string) *Object
}

// Layout says under which key each workspace keeps its state.
type Layout struct {
	// Default is the key of the default workspace.
	Default string
	// Prefix and Suffix stand around the name of any other workspace.
	Prefix, Suffix string
}

// InBucket returns the backend whose states are laid out in a bucket.
func InBucket(bucket Bucket, layout Layout) Backend {
	return &bucketBackend{bucket: bucket, layout: layout}
}

type bucketBackend struct {
	bucket Bucket
	layout Layout
	// listed are the keys of the last list.
	listed []string
}

func (b *bucketBackend) Workspaces(ctx context.Context) ([]string, error) {
	keys, err := b.bucket.List(ctx, b.layout.Prefix)
	b.listed = keys
	names := []string{DefaultWorkspace}
	for _, key := range keys {
		rest, hasPrefix := strings.CutPrefix(key, b.layout.Prefix)
		name, hasSuffix := strings.CutSuffix(rest, b.layout.Suffix)
		if hasPrefix && hasSuffix && name != "" && name != DefaultWorkspace && !strings.Contains(name, "/") {
			names = append(names, name)
		}
	}
	return names, err
}

func (b *bucketBackend) Object(workspace string) (*Object, error) {
	key := b.layout.Prefix + workspace + b.layout.Suffix
	if workspace == DefaultWorkspace {
		key = b.layout.Default
	}
	object := b.bucket.Object(key)
	object.IsListed = slices.Contains(b.listed, key)
	return object, nil
}

var (
	errNoObject = Absent("no such object\ncheck the backend's settings and the workspace, " +
		"or run `terraform apply` to create the state")
	errNoListing      = errors.New("the answer is not a list of objects\ncheck the endpoint, and any proxy on the way")
	errEndlessListing = errors.New("the service does not give the rest of the bucket's list\n" +
		"name the states instead of a pattern")
)

// RememberListings lets the keys that one pattern matched share one listing.
func RememberListings(bucket Bucket) Bucket {
	return &rememberingBucket{Bucket: bucket, listings: map[string][]string{}}
}

type rememberingBucket struct {
	Bucket
	mutex    sync.Mutex
	listings map[string][]string
}

func (b *rememberingBucket) List(ctx context.Context, prefix string) ([]string, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if keys, found := b.listings[prefix]; found {
		return keys, nil
	}
	keys, err := b.Bucket.List(ctx, prefix)
	if err == nil {
		b.listings[prefix] = keys
	}
	return keys, err
}
