package store

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"

	"tf-inventory/internal/web"
)

// s3Clients lets the states behind one endpoint share connections and credentials.
type s3Clients struct {
	// ctx ends with the read.
	ctx    context.Context
	cancel func()
	// programs is held for reading while a credential_process runs, so that close can wait for its end.
	programs sync.RWMutex

	mu      sync.Mutex
	clients map[string]func() (*s3.Client, error)
}

func newS3Clients(ctx context.Context) *s3Clients {
	ctx, cancel := context.WithCancel(ctx)
	return &s3Clients{ctx: ctx, cancel: cancel, clients: map[string]func() (*s3.Client, error){}}
}

// get reads the shared files the first time that it sees a configuration.
func (pool *s3Clients) get(c s3Config) (*s3.Client, error) {
	key := c.asText()
	pool.mu.Lock()
	if pool.clients[key] == nil {
		pool.clients[key] = sync.OnceValues(func() (*s3.Client, error) { return c.connect(pool) })
	}
	connect := pool.clients[key]
	pool.mu.Unlock()
	return connect()
}

func (pool *s3Clients) close() {
	pool.cancel()
	pool.programs.Lock()
	defer pool.programs.Unlock()
	for _, connect := range pool.clients {
		if client, err := connect(); err == nil {
			client.Options().HTTPClient.(*http.Client).CloseIdleConnections()
		}
	}
}

func (c s3Config) connect(pool *s3Clients) (*s3.Client, error) {
	caBundle, err := readCABundle(c.caBundle)
	if err != nil {
		return nil, fmt.Errorf("reading the CA bundle: %w\ncheck custom_ca_bundle and AWS_CA_BUNDLE", err)
	}
	transport := c.transport(caBundle)
	process := &credentialProcess{pool: pool}
	cfg, err := config.LoadDefaultConfig(pool.ctx, c.loadOptions(transport, caBundle), c.profileOptions(process))
	if err != nil {
		return nil, fmt.Errorf("reading the AWS configuration: %s\ncheck the profile and the shared files",
			web.RedactText(err.Error(), nil))
	}
	// The SDK adds a profile's ca_bundle to a copy of the client.
	if completed, ok := cfg.HTTPClient.(*awshttp.BuildableClient); ok {
		transport = completed
	}
	process.findCommand(cfg)
	cfg.Region = cmp.Or(cfg.Region, c.fallbackRegion())
	cfg.Credentials = process.insteadOf(cfg.Credentials)
	cfg.Credentials = c.assumeRoles(cfg)
	return s3.NewFromConfig(cfg, func(o *s3.Options) {
		if c.endpoint != "" {
			o.BaseEndpoint = &c.endpoint
			o.EndpointOptions.UseFIPSEndpoint = aws.FIPSEndpointStateDisabled
			o.EndpointOptions.UseDualStackEndpoint = aws.DualStackEndpointStateDisabled
		}
		// BUCKET.localhost may not resolve. For an IP address the SDK switches to path style by itself.
		host, _ := url.Parse(aws.ToString(o.BaseEndpoint))
		o.UsePathStyle = c.pathStyle || host != nil && host.Hostname() == "localhost"
		o.Retryer = aws.NopRetryer{} // its retries would not cover the body
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
		o.DisableS3ExpressSessionAuth = aws.Bool(true)
		// A redirect would carry the session token and the customer's key to another host.
		o.HTTPClient = &http.Client{
			Transport:     transport.GetTransport(),
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}
		if o.BaseEndpoint != nil && strings.Contains(*o.BaseEndpoint, "storage.googleapis.com") {
			o.APIOptions = append(o.APIOptions, dropAcceptEncoding)
		}
	}), nil
}

func (c s3Config) fallbackRegion() string {
	if strings.HasSuffix(c.endpoint, "storage.yandexcloud.net") {
		return "ru-central1"
	}
	if strings.HasSuffix(c.endpoint, "storage.yandexcloud.kz") {
		return "kz1"
	}
	return "us-east-1"
}

func (c s3Config) loadOptions(client *awshttp.BuildableClient, caBundle []byte) func(*config.LoadOptions) error {
	return func(o *config.LoadOptions) error {
		o.Region, o.SharedConfigProfile = c.region, c.profile
		o.HTTPClient, o.Logger = client, logging.Nop{}
		o.SharedCredentialsFiles, o.SharedConfigFiles = c.credentialsFiles, c.configFiles
		o.EC2IMDSClientEnableState, o.EC2IMDSEndpoint = c.metadata, c.metadataEndpoint
		if c.metadataIPv6 {
			o.EC2IMDSEndpointMode = imds.EndpointModeStateIPv6
		}
		if c.accessKey != "" {
			o.Credentials = credentials.NewStaticCredentialsProvider(c.accessKey, c.secretKey, c.token)
		} else if c.webIdentity.arn != "" {
			o.Credentials = aws.AnonymousCredentials{}
		}
		if c.fips {
			o.UseFIPSEndpoint = aws.FIPSEndpointStateEnabled
		}
		if c.dualStack {
			o.UseDualStackEndpoint = aws.DualStackEndpointStateEnabled
		}
		if caBundle != nil {
			o.CustomCABundle = bytes.NewReader(caBundle) // or the SDK would open AWS_CA_BUNDLE, without expanding it
		}
		return nil
	}
}
