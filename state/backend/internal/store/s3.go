package store

import (
	"cmp"
	"context"
	"crypto/md5"
	"encoding/base64"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"tf-inventory/state"
	"tf-inventory/state/backend/internal/redact"
	"tf-inventory/state/backend/internal/settings"
)

const maxLockSize = 64 << 10

// S3 is Terraform's s3 backend, on AWS or any service that speaks its protocol.
type S3 struct {
	clients         *S3Clients
	config          s3Config
	bucket, key     string
	workspacePrefix string
	customerKey     []byte
	useLockFile     bool
	retries         int
	// listed keeps the answer of KeysByWorkspace, so that the keys that one pattern matched share one listing.
	listed map[string][]string
}

// NewS3 checks the settings. It sets nothing up until something is read.
func NewS3(s *settings.Settings, clients *S3Clients) (*S3, error) {
	b := &S3{
		clients: clients, bucket: s.Required("bucket"), key: s.Required("key"), workspacePrefix: "env:",
		config: readS3Config(s), useLockFile: s.Bool("use_lockfile"), retries: s.Count("max_retries", defaultRetries),
	}
	if s.Has("workspace_key_prefix") {
		b.workspacePrefix = s.String("workspace_key_prefix")
	}
	if strings.HasPrefix(b.key, "/") {
		s.Fail("key", `must not start with "/"`)
	}
	// Terraform passes over the key unless encrypt is true.
	if key := s.String("sse_customer_key", "AWS_SSE_CUSTOMER_KEY"); key != "" && s.Bool("encrypt") {
		var err error
		if b.customerKey, err = base64.StdEncoding.DecodeString(key); err != nil || len(b.customerKey) != 32 {
			s.Fail("sse_customer_key", "must be 32 bytes in base64")
		}
	}
	return b, s.Err()
}

// WithKey returns the same backend with another key.
func (b *S3) WithKey(key string) *S3 {
	other := *b
	other.key = key
	return &other
}

// Workspaces needs the permission to list the bucket.
func (b *S3) Workspaces(ctx context.Context) ([]string, error) {
	keys, err := b.KeysByWorkspace(ctx)
	names, key := []string{DefaultWorkspace}, strings.TrimPrefix(path.Clean("/"+b.key), "/")
	for name, own := range keys {
		if slices.Contains(own, key) {
			names = append(names, name)
		}
	}
	return names, err
}

// KeysByWorkspace returns what each workspace but the default one holds, without the workspace's part of the key.
func (b *S3) KeysByWorkspace(ctx context.Context) (map[string][]string, error) {
	if b.listed != nil {
		return b.listed, nil
	}
	prefix := strings.TrimLeft(path.Clean("/"+b.workspacePrefix)+"/", "/")
	keys, err := b.List(ctx, prefix)
	if err != nil {
		return nil, err
	}
	b.listed = map[string][]string{}
	for _, key := range keys {
		if name, rest, ok := strings.Cut(strings.TrimPrefix(key, prefix), "/"); ok && name != DefaultWorkspace {
			b.listed[name] = append(b.listed[name], rest)
		}
	}
	return b.listed, nil
}

// List returns the keys that start with prefix.
func (b *S3) List(ctx context.Context, prefix string) (keys []string, err error) {
	input := &s3.ListObjectsV2Input{Bucket: &b.bucket, Prefix: &prefix}
	for {
		page, err := s3Call(ctx, b, "s3:ListBucket", func(client *s3.Client, options func(*s3.Options)) (*s3.ListObjectsV2Output, error) {
			return client.ListObjectsV2(ctx, input, options)
		})
		if err != nil {
			return nil, fmt.Errorf("listing s3://%s/%s: %w", b.bucket, prefix, err)
		}
		for _, object := range page.Contents {
			keys = append(keys, aws.ToString(object.Key))
		}
		if !aws.ToBool(page.IsTruncated) {
			return keys, nil
		}
		if aws.ToString(page.NextContinuationToken) == aws.ToString(input.ContinuationToken) {
			return nil, errors.New("the service does not give the rest of the bucket's list\nname the states instead of a pattern")
		}
		input.ContinuationToken = page.NextContinuationToken
	}
}

func (b *S3) objectKey(workspace string) string {
	if workspace == DefaultWorkspace {
		return b.key
	}
	return path.Join(b.workspacePrefix, workspace, b.key)
}

// Object implements [Backend].
func (b *S3) Object(workspace string) (*Object, error) {
	key := b.objectKey(workspace)
	location := redact.Printable("s3://" + b.bucket + "/" + key)
	object := &Object{Location: location, ID: "s3://" + b.bucket + "/" + key + " at " + b.config.endpoint}
	object.Fetch = func(ctx context.Context, limit int64) ([]byte, error) {
		data, err := b.get(ctx, key, limit)
		if err == nil && len(data) == 0 {
			return nil, fmt.Errorf("%w: the object has no bytes\nrun `terraform apply`, or restore an earlier version of the object", state.ErrEmpty)
		}
		return data, err
	}
	if b.useLockFile {
		object.Applying = func(ctx context.Context) string {
			// Whatever keeps the lock from being seen is either harmless or will fail the state's own request.
			once := *b
			once.retries = min(b.retries, 1)
			body, _ := once.get(ctx, key+".tflock", maxLockSize)
			sentence, _ := describeLock(body)
			return sentence
		}
	}
	return object, nil
}

func (b *S3) get(ctx context.Context, key string, limit int64) ([]byte, error) {
	input := &s3.GetObjectInput{Bucket: &b.bucket, Key: &key}
	if b.customerKey != nil {
		digest := md5.Sum(b.customerKey)
		input.SSECustomerAlgorithm = aws.String("AES256")
		input.SSECustomerKey = aws.String(base64.StdEncoding.EncodeToString(b.customerKey))
		input.SSECustomerKeyMD5 = aws.String(base64.StdEncoding.EncodeToString(digest[:]))
	}
	return s3Call(ctx, b, "s3:GetObject", func(client *s3.Client, options func(*s3.Options)) ([]byte, error) {
		output, err := client.GetObject(ctx, input, options)
		if err != nil {
			return nil, err
		}
		defer output.Body.Close()
		return readAll(output.Body, aws.ToInt64(output.ContentLength), limit)
	})
}

// s3Call makes a request with retries, and words its failure.
func s3Call[T any](ctx context.Context, b *S3, permission string, request func(*s3.Client, func(*s3.Options)) (T, error)) (T, error) {
	var none T
	client, err := b.clients.get(ctx, b.config)
	if err != nil {
		return none, err
	}
	options := client.Options()
	if options.Credentials == nil {
		return none, credentialsError(errors.New("none are configured"))
	}
	if _, err := options.Credentials.Retrieve(ctx); err != nil {
		return none, cmp.Or(ctx.Err(), credentialsError(err))
	}
	region := options.Region
	return retry(ctx, b.retries, func() (T, error) {
		result, err := request(client, func(o *s3.Options) { o.Region = region })
		if err == nil {
			return result, nil
		}
		failure, answered := errors.AsType[*smithyhttp.ResponseError](err)
		endpoint := redact.URL(cmp.Or(aws.ToString(options.BaseEndpoint), "https://s3."+region+".amazonaws.com"))
		if !answered || failure.HTTPStatusCode() == 0 {
			return none, fmt.Errorf("at %s: %w", endpoint, networkError(err))
		}
		response := failure.Response.Response
		if actual := response.Header.Get("X-Amz-Bucket-Region"); b.config.region == "" && actual != "" && actual != region {
			region = actual
			return none, transientError{error: errors.New("the bucket is in another region\nset region or AWS_REGION")}
		}
		return none, markTransient(s3Error(err, response.StatusCode, endpoint, region, permission), response)
	})
}
