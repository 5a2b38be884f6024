package store

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/ssocreds"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sso"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

// profileOptions sends the STS and SSO calls that a profile or the environment asks for to the backend's endpoints.
// The SDK makes those clients itself, so each is wrapped to add options to its calls.
func (c s3Config) profileOptions(process *credentialProcess) func(*config.LoadOptions) error {
	stsOptions := func(o *sts.Options) {
		c.stsOptions(o)
		o.Credentials = process.insteadOf(o.Credentials)
	}
	return func(o *config.LoadOptions) error {
		o.AssumeRoleCredentialOptions = func(o *stscreds.AssumeRoleOptions) {
			if o.Client != nil {
				o.Client = redirectedSTS{assume: o.Client, options: stsOptions}
			}
		}
		o.WebIdentityRoleCredentialOptions = func(o *stscreds.WebIdentityRoleOptions) {
			if o.Client != nil {
				o.Client = redirectedSTS{web: o.Client, options: stsOptions}
			}
		}
		o.SSOProviderOptions = func(o *ssocreds.Options) {
			if c.ssoEndpoint != "" {
				o.Client = redirectedSSO{o.Client, c.ssoEndpoint}
			}
		}
		return nil
	}
}

type redirectedSTS struct {
	assume  stscreds.AssumeRoleAPIClient
	web     stscreds.AssumeRoleWithWebIdentityAPIClient
	options func(*sts.Options)
}

func (r redirectedSTS) AssumeRole(
	ctx context.Context, in *sts.AssumeRoleInput, more ...func(*sts.Options),
) (*sts.AssumeRoleOutput, error) {
	return r.assume.AssumeRole(ctx, in, append(more, r.options)...)
}

func (r redirectedSTS) AssumeRoleWithWebIdentity(
	ctx context.Context, in *sts.AssumeRoleWithWebIdentityInput, more ...func(*sts.Options),
) (*sts.AssumeRoleWithWebIdentityOutput, error) {
	return r.web.AssumeRoleWithWebIdentity(ctx, in, append(more, r.options)...)
}

type redirectedSSO struct {
	client   ssocreds.GetRoleCredentialsAPIClient
	endpoint string
}

func (r redirectedSSO) GetRoleCredentials(
	ctx context.Context, in *sso.GetRoleCredentialsInput, more ...func(*sso.Options),
) (*sso.GetRoleCredentialsOutput, error) {
	return r.client.GetRoleCredentials(ctx, in, append(more, func(o *sso.Options) { o.BaseEndpoint = &r.endpoint })...)
}
