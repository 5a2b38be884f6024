package store

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/aws-sdk-go-v2/service/sts/types"

	"tf-inventory/state/backend/internal/settings"
)

// role is an assume_role or assume_role_with_web_identity setting. It is absent if arn is "".
type role struct {
	arn, session, externalID, sourceIdentity, policy string
	duration                                         time.Duration
	policyARNs, transitiveTagKeys                    []string
	tags                                             map[string]string
	token, tokenFile                                 string
}

func readRoles(s *settings.Settings) (assumed, webIdentity role) {
	read := func(block string) role {
		r := role{
			arn: s.String(block + ".role_arn"), session: s.String(block + ".session_name"),
			externalID: s.String(block + ".external_id"), sourceIdentity: s.String(block + ".source_identity"),
			policy: s.String(block + ".policy"), policyARNs: s.Strings(block + ".policy_arns"),
			tags: s.Map(block + ".tags"), transitiveTagKeys: s.Strings(block + ".transitive_tag_keys"),
			token: s.String(block + ".web_identity_token"), tokenFile: settings.Path(s.Dir, s.String(block+".web_identity_token_file")),
		}
		var err error
		if r.duration, err = time.ParseDuration(cmp.Or(s.String(block+".duration"), "0")); err != nil {
			s.Fail(block+".duration", `must be a duration such as "1h"`)
		}
		return r
	}
	if assumed = read("assume_role"); assumed.arn == "" {
		assumed = role{
			arn: s.String("role_arn"), session: s.String("session_name"), externalID: s.String("external_id"),
			policy: s.String("assume_role_policy"), policyARNs: s.Strings("assume_role_policy_arns"),
			tags: s.Map("assume_role_tags"), transitiveTagKeys: s.Strings("assume_role_transitive_tag_keys"),
			duration: time.Duration(s.Count("assume_role_duration_seconds", 0)) * time.Second,
		}
	}
	if block := "assume_role_with_web_identity"; s.Has(block) {
		webIdentity = read(block)
		webIdentity.arn = s.Required(block+".role_arn", "AWS_ROLE_ARN")
		webIdentity.session = cmp.Or(webIdentity.session, os.Getenv("AWS_ROLE_SESSION_NAME"))
		if webIdentity.token == "" && webIdentity.tokenFile == "" {
			if webIdentity.token = os.Getenv("AWS_WEB_IDENTITY_TOKEN"); webIdentity.token == "" {
				webIdentity.tokenFile = s.Required(block+".web_identity_token_file", "AWS_WEB_IDENTITY_TOKEN_FILE")
			}
		}
	}
	return assumed, webIdentity
}

// GetIdentityToken implements [stscreds.IdentityTokenRetriever].
func (r role) GetIdentityToken() ([]byte, error) {
	if r.token != "" {
		return []byte(r.token), nil
	}
	return os.ReadFile(r.tokenFile)
}

func (r role) policies() (descriptors []types.PolicyDescriptorType) {
	for _, arn := range r.policyARNs {
		descriptors = append(descriptors, types.PolicyDescriptorType{Arn: &arn})
	}
	return descriptors
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func (c s3Config) stsOptions(o *sts.Options) {
	o.Region = cmp.Or(c.stsRegion, o.Region, c.fallbackRegion())
	o.BaseEndpoint = cmp.Or(optional(c.stsEndpoint), o.BaseEndpoint)
}

// assumeRoles returns the credentials to sign with: the web identity's or else cfg's, then the assumed role's.
func (c s3Config) assumeRoles(cfg aws.Config) aws.CredentialsProvider {
	if r := c.webIdentity; r.arn != "" {
		cfg.Credentials = aws.NewCredentialsCache(stscreds.NewWebIdentityRoleProvider(sts.NewFromConfig(cfg, c.stsOptions), r.arn, r,
			func(o *stscreds.WebIdentityRoleOptions) {
				o.RoleSessionName, o.Duration, o.Policy, o.PolicyARNs = r.session, r.duration, optional(r.policy), r.policies()
			}))
	}
	if r := c.role; r.arn != "" {
		cfg.Credentials = aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(sts.NewFromConfig(cfg, c.stsOptions), r.arn,
			func(o *stscreds.AssumeRoleOptions) {
				o.RoleSessionName, o.Duration, o.Policy, o.PolicyARNs = r.session, r.duration, optional(r.policy), r.policies()
				o.ExternalID, o.SourceIdentity, o.TransitiveTagKeys = optional(r.externalID), optional(r.sourceIdentity), r.transitiveTagKeys
				for _, key := range slices.Sorted(maps.Keys(r.tags)) {
					o.Tags = append(o.Tags, types.Tag{Key: &key, Value: aws.String(r.tags[key])})
				}
			}))
	}
	return cfg.Credentials
}

// redirectProfileRoles sends the STS calls that a profile or the environment asks for to the backend's endpoint too.
func (c s3Config) redirectProfileRoles(o *config.LoadOptions) {
	o.AssumeRoleCredentialOptions = func(o *stscreds.AssumeRoleOptions) {
		if o.Client != nil {
			o.Client = redirectedSTS{assume: o.Client, options: c.stsOptions}
		}
	}
	o.WebIdentityRoleCredentialOptions = func(o *stscreds.WebIdentityRoleOptions) {
		if o.Client != nil {
			o.Client = redirectedSTS{web: o.Client, options: c.stsOptions}
		}
	}
}

type redirectedSTS struct {
	assume  stscreds.AssumeRoleAPIClient
	web     stscreds.AssumeRoleWithWebIdentityAPIClient
	options func(*sts.Options)
}

func (r redirectedSTS) AssumeRole(ctx context.Context, in *sts.AssumeRoleInput, more ...func(*sts.Options)) (*sts.AssumeRoleOutput, error) {
	return r.assume.AssumeRole(ctx, in, append(more, r.options)...)
}

func (r redirectedSTS) AssumeRoleWithWebIdentity(ctx context.Context, in *sts.AssumeRoleWithWebIdentityInput, more ...func(*sts.Options)) (*sts.AssumeRoleWithWebIdentityOutput, error) {
	return r.web.AssumeRoleWithWebIdentity(ctx, in, append(more, r.options)...)
}
