package store

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"golang.org/x/net/http/httpproxy"

	"tf-inventory/internal/userfile"
	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/settings"
)

// s3Config is how to reach and sign in to an S3 service. It holds no pointers, so that it can be compared as text.
type s3Config struct {
	endpoint, region                     string
	pathStyle, fips, dualStack           bool
	accessKey, secretKey, token, profile string
	credentialsFiles, configFiles        []string
	metadata                             imds.ClientEnableState
	metadataEndpoint                     string
	metadataIPv6                         bool
	stsEndpoint, stsRegion, ssoEndpoint  string
	role, webIdentity                    role
	caBundle                             string
	insecure                             bool
	proxy                                httpproxy.Config
}

func (c s3Config) asText() string { return fmt.Sprintf("%#v", c) }

func readS3Config(s *settings.Settings) s3Config {
	c := s3Config{
		endpoint:         readEndpoint(s, "endpoints.s3", "endpoint"),
		region:           s.String("region"),
		pathStyle:        s.Bool("use_path_style") || s.Bool("force_path_style"),
		fips:             s.Bool("use_fips_endpoint"),
		dualStack:        s.Bool("use_dualstack_endpoint"),
		accessKey:        s.String("access_key"),
		secretKey:        s.String("secret_key"),
		token:            s.String("token"),
		profile:          s.String("profile"),
		credentialsFiles: awsPaths(s, "shared_credentials_file", "shared_credentials_files"),
		configFiles:      awsPaths(s, "shared_config_files"),
		metadataEndpoint: s.String("ec2_metadata_service_endpoint"),
		metadataIPv6:     strings.EqualFold(s.String("ec2_metadata_service_endpoint_mode"), "IPv6"),
		stsEndpoint:      readEndpoint(s, "endpoints.sts", "sts_endpoint"),
		ssoEndpoint:      readEndpoint(s, "endpoints.sso", "endpoints.sso"),
		stsRegion:        s.String("sts_region"),
		caBundle:         awsPath(s, "custom_ca_bundle"),
		insecure:         s.Bool("insecure"),
		proxy:            readS3Proxy(s),
		role:             readAssumedRole(s),
		webIdentity:      readWebIdentity(s),
	}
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

// awsPaths reads settings that name files, or else their variable. As in Terraform, $VAR and ~ are expanded. A path in
// a setting starts at the project, and one in a variable at the working directory.
func awsPaths(s *settings.Settings, names ...string) []string {
	var paths []string
	var fromEnvironment string
	for _, name := range names {
		for _, path := range s.Strings(name) {
			paths = append(paths, userfile.Resolve(s.Dir, os.ExpandEnv(path)))
		}
		fromEnvironment = cmp.Or(fromEnvironment, s.FromEnvironment(name))
	}
	if len(paths) == 0 && fromEnvironment != "" {
		return []string{userfile.Resolve(".", os.ExpandEnv(fromEnvironment))}
	}
	return paths
}

// awsPath reads a setting that names one file.
func awsPath(s *settings.Settings, name string) string { return cmp.Or(awsPaths(s, name)...) }

// readEndpoint reads a member of `endpoints`, or else its older form, to which the environment variables belong.
// A member that has no older form is given as both.
func readEndpoint(s *settings.Settings, name, legacyName string) string {
	text := cmp.Or(s.String(name), s.String(legacyName))
	if text == "" {
		return ""
	}
	if legacy := s.Given(legacyName); legacy != "" && legacy != text {
		s.Fail(name, fmt.Sprintf("contradicts %q\nremove one", legacyName))
	}
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	if address, valid := web.ParseURL(text); !valid || address.User != nil || address.RawQuery != "" {
		variables := strings.Join(s.Schema.Find(legacyName).Env, " and ")
		s.Fail(name, "is not a plain http or https URL\ncheck it, and "+variables)
	}
	return strings.TrimRight(text, "/")
}
