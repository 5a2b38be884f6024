package store

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"

	"tf-inventory/state/backend/internal/redact"
	"tf-inventory/state/backend/internal/settings"
)

// s3Config is how to reach and sign in to an S3 service. It holds no pointers, so that it can be compared as text.
type s3Config struct {
	endpoint, region                      string
	pathStyle, fips, dualStack            bool
	accessKey, secretKey, token, profile  string
	credentialsFiles, configFiles         []string
	metadata                              imds.ClientEnableState
	metadataEndpoint                      string
	metadataIPv6                          bool
	stsEndpoint, stsRegion                string
	role, webIdentity                     role
	caBundle                              string
	insecure                              bool
	httpProxy, httpsProxy, proxyException string
}

func readS3Config(s *settings.Settings) s3Config {
	paths := func(list []string) []string {
		for i, path := range list {
			list[i] = settings.Path(s.Dir, path)
		}
		return list
	}
	c := s3Config{
		endpoint:         endpoint(s, "endpoints.s3", "endpoint", "AWS_ENDPOINT_URL_S3", "AWS_S3_ENDPOINT", "AWS_ENDPOINT_URL"),
		region:           s.String("region", "AWS_REGION", "AWS_DEFAULT_REGION"),
		pathStyle:        s.Bool("use_path_style") || s.Bool("force_path_style"),
		fips:             s.Bool("use_fips_endpoint"),
		dualStack:        s.Bool("use_dualstack_endpoint"),
		accessKey:        s.String("access_key"),
		secretKey:        s.String("secret_key"),
		token:            s.String("token"),
		profile:          s.String("profile"),
		credentialsFiles: paths(append(s.Strings("shared_credentials_file"), s.Strings("shared_credentials_files")...)),
		configFiles:      paths(s.Strings("shared_config_files")),
		metadataEndpoint: s.String("ec2_metadata_service_endpoint", "AWS_EC2_METADATA_SERVICE_ENDPOINT", "AWS_METADATA_URL"),
		metadataIPv6:     strings.EqualFold(s.String("ec2_metadata_service_endpoint_mode"), "IPv6"),
		stsEndpoint:      endpoint(s, "endpoints.sts", "sts_endpoint", "AWS_ENDPOINT_URL_STS", "AWS_STS_ENDPOINT"),
		stsRegion:        s.String("sts_region"),
		caBundle:         cmp.Or(settings.Path(s.Dir, s.String("custom_ca_bundle")), os.Getenv("AWS_CA_BUNDLE")),
		insecure:         s.Bool("insecure"),
		httpProxy:        s.String("http_proxy", "HTTP_PROXY", "http_proxy"),
		httpsProxy:       s.String("https_proxy", "HTTPS_PROXY", "https_proxy"),
		proxyException:   s.String("no_proxy", "NO_PROXY", "no_proxy"),
	}
	c.role, c.webIdentity = readRoles(s)
	if s.Has("skip_metadata_api_check") {
		c.metadata = imds.ClientEnabled
		if s.Bool("skip_metadata_api_check") {
			c.metadata = imds.ClientDisabled
		}
	}
	if (c.accessKey == "") != (c.secretKey == "") {
		s.Fail("access_key", "and secret_key go together\ngive both, or neither")
	}
	return c
}

func endpoint(s *settings.Settings, name, legacyName string, env ...string) string {
	text := cmp.Or(s.String(name), s.String(legacyName, env...))
	if text == "" {
		return ""
	}
	if legacy := s.String(legacyName); legacy != "" && legacy != text {
		s.Fail(name, fmt.Sprintf("contradicts %q\nremove one", legacyName))
	}
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	if address, valid := parseWebURL(text); !valid || address.User != nil || address.RawQuery != "" {
		s.Fail(name, "is not a plain http or https URL\ncheck it, and "+strings.Join(env, " and "))
	}
	return strings.TrimRight(text, "/")
}

// S3Clients lets the states behind one endpoint share connections and credentials. The zero value is ready to use.
type S3Clients struct {
	mu      sync.Mutex
	clients map[string]func() (*s3.Client, error)
}

func (pool *S3Clients) get(ctx context.Context, c s3Config) (*s3.Client, error) {
	key := fmt.Sprintf("%#v", c)
	pool.mu.Lock()
	if pool.clients == nil {
		pool.clients = map[string]func() (*s3.Client, error){}
	}
	if pool.clients[key] == nil {
		pool.clients[key] = sync.OnceValues(func() (*s3.Client, error) { return c.connect(ctx) })
	}
	connect := pool.clients[key]
	pool.mu.Unlock()
	return connect()
}

// Close drops the idle connections. No other call may be under way.
func (pool *S3Clients) Close() {
	for _, connect := range pool.clients {
		if client, err := connect(); err == nil {
			client.Options().HTTPClient.(*http.Client).CloseIdleConnections()
		}
	}
}

func (c s3Config) connect(ctx context.Context) (*s3.Client, error) {
	transport, err := c.transport()
	if err != nil {
		return nil, err
	}
	cfg, err := config.LoadDefaultConfig(ctx, c.loadOptions(transport))
	if err != nil {
		return nil, fmt.Errorf("reading the AWS configuration: %s\ncheck the profile and the shared files", redact.Text(err.Error(), nil))
	}
	cfg.Region = cmp.Or(cfg.Region, c.fallbackRegion())
	cfg.Credentials = c.assumeRoles(cfg)
	return s3.NewFromConfig(cfg, func(o *s3.Options) {
		if c.endpoint != "" {
			o.BaseEndpoint = &c.endpoint
			o.EndpointOptions.UseFIPSEndpoint, o.EndpointOptions.UseDualStackEndpoint = aws.FIPSEndpointStateDisabled, aws.DualStackEndpointStateDisabled
		}
		// No name can stand in front of localhost for sure. For an IP address the SDK sees that by itself.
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
	return "us-east-1"
}

func (c s3Config) loadOptions(client *awshttp.BuildableClient) func(*config.LoadOptions) error {
	return func(o *config.LoadOptions) error {
		o.Region, o.SharedConfigProfile, o.HTTPClient, o.Logger = c.region, c.profile, client, logging.Nop{}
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
		c.redirectProfileRoles(o)
		return nil
	}
}
