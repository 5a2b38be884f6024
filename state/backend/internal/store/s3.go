package store

import (
	"cmp"
	"context"
	"crypto/md5"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"tf-inventory/internal/web"
	"tf-inventory/state"
	"tf-inventory/state/backend/internal/settings"
)

// s3Bucket is a bucket on AWS, or on any service that speaks its protocol.
type s3Bucket struct {
	clients     *s3Clients
	config      s3Config
	name        string
	customerKey []byte
	useLockFile bool
	// lockTable is that of DynamoDB, or "". lockEndpoint is "" for AWS itself.
	lockTable, lockEndpoint string
	retries                 int
	bearerToken             TokenSource
}

// S3Layout puts every workspace but the default one at PREFIX/WORKSPACE/KEY.
func S3Layout(s *settings.Settings) Layout {
	s.Required("bucket") // so that a block with neither is asked for its bucket first
	key := s.Required("key")
	if strings.HasPrefix(key, "/") {
		s.Fail("key", `must not start with "/"`)
	}
	prefix := "env:"
	if s.Has("workspace_key_prefix") {
		prefix = s.String("workspace_key_prefix")
	}
	// Terraform cleans the keys of the other workspaces as paths, but not the default one.
	prefix = strings.TrimLeft(path.Clean("/"+prefix)+"/", "/")
	return Layout{Default: key, Prefix: prefix, Suffix: path.Clean("/" + key)}
}

// OpenS3 opens the bucket of Terraform's s3 backend.
func OpenS3(s *settings.Settings, shared *Shared) (Bucket, error) {
	b := &s3Bucket{
		clients:     shared.s3Clients,
		bearerToken: shared.S3Token,
		name:        s.Required("bucket"),
		config:      readS3Config(s),
		useLockFile: s.Bool("use_lockfile") || !s.HasBlock && !s.Has("use_lockfile"),
		retries:     s.Count("max_retries", web.DefaultRetries),
	}
	b.lockTable = s.String("dynamodb_table")
	if b.lockTable != "" {
		b.lockEndpoint = readEndpoint(s, "endpoints.dynamodb", "dynamodb_endpoint")
	}
	// Terraform passes over the key unless encrypt is true.
	if encoded := s.String("sse_customer_key"); encoded != "" && s.Bool("encrypt") {
		key, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil || len(key) != 32 {
			s.Fail("sse_customer_key", "must be 32 bytes in base64")
		}
		b.customerKey = key
	}
	return b, s.Err()
}

// List needs the permission to list the bucket.
func (b *s3Bucket) List(ctx context.Context, prefix string) ([]string, error) {
	return web.AllPages(errEndlessListing, func(token string) (keys []string, next string, err error) {
		input := &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: &prefix}
		if token != "" {
			input.ContinuationToken = &token
		}
		listPage := func(client *s3.Client, options func(*s3.Options)) (*s3.ListObjectsV2Output, error) {
			return client.ListObjectsV2(ctx, input, options)
		}
		page, err := s3Call(ctx, b, "s3:ListBucket", listPage)
		if err == nil && !isListing(page) {
			err = errNoListing
		}
		if err != nil {
			return nil, "", fmt.Errorf("listing s3://%s/%s: %w", b.name, prefix, err)
		}
		for _, object := range page.Contents {
			keys = append(keys, aws.ToString(object.Key))
		}
		if !aws.ToBool(page.IsTruncated) {
			return keys, "", nil
		}
		next = aws.ToString(page.NextContinuationToken)
		if next == "" {
			return nil, "", errEndlessListing
		}
		return keys, next, nil
	})
}

// isListing tells an empty list from some other document, such as a maintenance page. The SDK takes one for the other.
func isListing(page *s3.ListObjectsV2Output) bool {
	return page.IsTruncated != nil || page.KeyCount != nil || page.Name != nil || len(page.Contents) > 0
}

// endpoint is "" for AWS itself. If the settings name none, a profile may.
func (b *s3Bucket) endpoint() string {
	if b.config.endpoint != "" {
		return b.config.endpoint
	}
	client, err := b.clients.get(b.config)
	if err != nil {
		return "" // the first request reports it
	}
	return strings.TrimRight(aws.ToString(client.Options().BaseEndpoint), "/")
}

func (b *s3Bucket) Object(key string) *Object {
	address := "s3://" + b.name + "/" + key
	object := &Object{
		Location: web.Printable(address),
		ID:       address + " at " + b.endpoint(),
		Identity: b.config.asText(),
	}
	object.Fetch = func(ctx context.Context, limit int64) ([]byte, error) {
		data, written, err := b.get(ctx, key, limit)
		object.Written = written
		if err == nil && len(data) == 0 {
			return nil, fmt.Errorf("%w: the object has no bytes\n"+
				"run `terraform apply`, or restore an earlier version of the object", state.ErrEmpty)
		}
		return data, err
	}
	object.Applying = func(ctx context.Context) (Apply, error) { return b.applying(ctx, key) }
	return object
}

// applying looks at each lock that the backend uses. During a migration it uses both.
func (b *s3Bucket) applying(ctx context.Context, key string) (apply Apply, err error) {
	if b.useLockFile {
		apply, err = b.applyByLockFile(ctx, key)
	}
	if b.lockTable == "" || apply.IsRunning() || err != nil {
		return apply, err
	}
	return b.applyByDynamoDB(ctx, key)
}

func (b *s3Bucket) applyByLockFile(ctx context.Context, key string) (Apply, error) {
	body, _, err := b.get(ctx, key+".tflock", maxLockSize)
	switch {
	case errors.Is(err, ErrAbsent) || web.Status(err) == http.StatusNotFound || IsDenied(err):
		return Apply{}, nil
	case errors.Is(err, state.ErrTooLarge): // Terraform's lock is a few lines
		return Apply{}, nil
	case err != nil:
		return Apply{}, err
	}
	return applyOfLockFile(body)
}

func (b *s3Bucket) get(ctx context.Context, key string, limit int64) (data []byte, written time.Time, err error) {
	input := &s3.GetObjectInput{Bucket: &b.name, Key: &key}
	if b.customerKey != nil {
		digest := md5.Sum(b.customerKey)
		input.SSECustomerAlgorithm = aws.String("AES256")
		input.SSECustomerKey = aws.String(base64.StdEncoding.EncodeToString(b.customerKey))
		input.SSECustomerKeyMD5 = aws.String(base64.StdEncoding.EncodeToString(digest[:]))
	}
	data, err = s3Call(ctx, b, "s3:GetObject", func(client *s3.Client, options func(*s3.Options)) ([]byte, error) {
		output, err := client.GetObject(ctx, input, options)
		if err != nil {
			return nil, err
		}
		defer output.Body.Close()
		written = aws.ToTime(output.LastModified)
		return ReadStream(output.Body, aws.ToInt64(output.ContentLength), limit)
	})
	return data, written, err
}

// signIn gets the credentials before any request, so that their faults have words of their own.
// It returns an option for the requests.
func (b *s3Bucket) signIn(ctx context.Context, options s3.Options) (func(*s3.Options), error) {
	if token, err := b.tokenInsteadOfKeys(ctx, options, b.endpoint()); token != "" || err != nil {
		return withToken(token), err
	}
	if options.Credentials == nil {
		return nil, denied(credentialsError(errors.New("none are configured")))
	}
	if _, err := options.Credentials.Retrieve(ctx); err != nil {
		return nil, cmp.Or(ctx.Err(), denied(credentialsError(err)))
	}
	return func(*s3.Options) {}, nil
}

// s3Call makes a request with retries, and words its failure. The permission is the one that the request needs.
func s3Call[T any](
	ctx context.Context, b *s3Bucket, permission string, request func(*s3.Client, func(*s3.Options)) (T, error),
) (T, error) {
	var none T
	client, err := b.clients.get(b.config)
	if err != nil {
		return none, err
	}
	options := client.Options()
	signIn, err := b.signIn(ctx, options)
	if err != nil {
		return none, err
	}
	region := options.Region
	return web.Retry(ctx, b.retries, func() (T, error) {
		result, err := request(client, func(o *s3.Options) {
			o.Region = region
			signIn(o)
		})
		if err == nil || errors.Is(err, state.ErrTooLarge) {
			return result, err
		}
		endpoint := web.RedactURL(cmp.Or(aws.ToString(options.BaseEndpoint), web.AWSEndpoint("s3", region)))
		failure, answered := errors.AsType[*smithyhttp.ResponseError](err)
		if !answered || failure.HTTPStatusCode() == 0 {
			return none, fmt.Errorf("at %s: %w", endpoint, web.NetworkError(err))
		}
		response := failure.Response.Response
		bucketRegion := response.Header.Get("X-Amz-Bucket-Region")
		if b.config.region == "" && bucketRegion != "" && bucketRegion != region {
			region = bucketRegion
			return none, web.Transient(errors.New("the bucket is in another region\nset region or AWS_REGION"))
		}
		return none, web.TransientIfBusy(s3Error(err, response.StatusCode, endpoint, region, permission), response)
	})
}
