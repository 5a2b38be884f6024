package store

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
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

// readRole reads the members that both kinds of role have.
func readRole(s *settings.Settings, block string) role {
	duration, err := time.ParseDuration(cmp.Or(s.String(block+".duration"), "0"))
	if err != nil {
		s.Fail(block+".duration", `must be a duration such as "1h"`)
	}
	return role{
		arn:        s.String(block + ".role_arn"),
		session:    s.String(block + ".session_name"),
		policy:     s.String(block + ".policy"),
		policyARNs: s.Strings(block + ".policy_arns"),
		duration:   duration,
	}
}

// readAssumedRole reads assume_role, or else the top-level settings that came before it.
func readAssumedRole(s *settings.Settings) role {
	r := readRole(s, "assume_role")
	if r.arn != "" {
		r.externalID = s.String("assume_role.external_id")
		r.sourceIdentity = s.String("assume_role.source_identity")
		r.tags = s.Map("assume_role.tags")
		r.transitiveTagKeys = s.Strings("assume_role.transitive_tag_keys")
		return r
	}
	return role{
		arn:               s.String("role_arn"),
		session:           s.String("session_name"),
		externalID:        s.String("external_id"),
		policy:            s.String("assume_role_policy"),
		policyARNs:        s.Strings("assume_role_policy_arns"),
		tags:              s.Map("assume_role_tags"),
		transitiveTagKeys: s.Strings("assume_role_transitive_tag_keys"),
		duration:          time.Duration(s.Count("assume_role_duration_seconds", 0)) * time.Second,
	}
}

func readWebIdentity(s *settings.Settings) role {
	const (
		block     = "assume_role_with_web_identity"
		token     = block + ".web_identity_token"
		tokenFile = block + ".web_identity_token_file"
	)
	if !s.Has(block) {
		return role{}
	}
	r := readRole(s, block)
	s.Required(block + ".role_arn")
	// A file in the block outranks a token in the environment.
	r.token = s.Given(token)
	if s.Given(tokenFile) == "" {
		r.token = s.String(token)
	}
	if r.token == "" {
		s.Required(tokenFile)
		r.tokenFile = awsPath(s, tokenFile)
	}
	return r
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
	if c.webIdentity.arn != "" {
		client := sts.NewFromConfig(cfg, c.stsOptions)
		r := c.webIdentity
		provider := stscreds.NewWebIdentityRoleProvider(client, r.arn, r, r.webIdentityOptions)
		cfg.Credentials = aws.NewCredentialsCache(provider)
	}
	if c.role.arn != "" {
		client := sts.NewFromConfig(cfg, c.stsOptions)
		provider := stscreds.NewAssumeRoleProvider(client, c.role.arn, c.role.assumeOptions)
		cfg.Credentials = aws.NewCredentialsCache(provider)
	}
	return cfg.Credentials
}

func (r role) webIdentityOptions(o *stscreds.WebIdentityRoleOptions) {
	o.RoleSessionName, o.Duration = r.session, r.duration
	o.Policy, o.PolicyARNs = optional(r.policy), r.policies()
}

func (r role) assumeOptions(o *stscreds.AssumeRoleOptions) {
	o.RoleSessionName, o.Duration = r.session, r.duration
	o.Policy, o.PolicyARNs = optional(r.policy), r.policies()
	o.ExternalID, o.SourceIdentity = optional(r.externalID), optional(r.sourceIdentity)
	o.TransitiveTagKeys = r.transitiveTagKeys
	for _, key := range slices.Sorted(maps.Keys(r.tags)) {
		o.Tags = append(o.Tags, types.Tag{Key: &key, Value: aws.String(r.tags[key])})
	}
}
