package store

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/settings"
)

// azureIdentity is one way to sign in to Entra ID.
type azureIdentity struct {
	// name says in a message which way it is.
	name  string
	isCLI bool
	open  func(azcore.ClientOptions) (azcore.TokenCredential, error)
}

// readAzureIdentity takes the first way for which the settings are complete, in Terraform's order. So a block that
// is written for CI falls back to az on a laptop, and a managed identity's metadata service is asked only with use_msi.
//
// The endpoints come from the backend's settings, so the library need not ask Microsoft whether they are known ones.
func readAzureIdentity(s *settings.Settings) azureIdentity {
	tenant, client := s.String("tenant_id"), valueOrFile(s, "client_id")
	secret := valueOrFile(s, "client_secret")
	hasClient := tenant != "" && client != ""
	switch {
	case hasClient && certificateBundle(s) != "":
		return certificateIdentity(s, tenant, client)
	case hasClient && secret != "":
		return azureIdentity{
			name: "a client secret",
			open: func(o azcore.ClientOptions) (azcore.TokenCredential, error) {
				options := &azidentity.ClientSecretCredentialOptions{ClientOptions: o, DisableInstanceDiscovery: true}
				return azidentity.NewClientSecretCredential(tenant, client, secret, options)
			},
		}
	case hasClient && s.Bool("use_oidc") && hasOIDCToken(s):
		return oidcIdentity(s, tenant, client)
	case s.Bool("use_msi"):
		return azureIdentity{
			name: "a managed identity",
			open: func(o azcore.ClientOptions) (azcore.TokenCredential, error) {
				options := &azidentity.ManagedIdentityCredentialOptions{ClientOptions: o}
				if client != "" {
					options.ID = azidentity.ClientID(client)
				}
				return azidentity.NewManagedIdentityCredential(options)
			},
		}
	case s.Bool("use_aks_workload_identity"):
		return azureIdentity{
			name: "a workload identity",
			open: func(o azcore.ClientOptions) (azcore.TokenCredential, error) {
				return azidentity.NewWorkloadIdentityCredential(&azidentity.WorkloadIdentityCredentialOptions{
					ClientOptions: o, ClientID: client, TenantID: tenant, DisableInstanceDiscovery: true,
				})
			},
		}
	case s.String("use_cli") == "" || s.Bool("use_cli"):
		return cliIdentity(s, tenant)
	}
	s.Fail("use_cli", "is off, and there are no other credentials\n"+
		"set ARM_ACCESS_KEY, or those of an identity with its tenant_id and client_id")
	return azureIdentity{}
}

func cliIdentity(s *settings.Settings, tenant string) azureIdentity {
	options := &azidentity.AzureCLICredentialOptions{TenantID: tenant}
	if tenant == "" {
		options.Subscription = s.String("subscription_id") // az takes only one of the two.
	}
	return azureIdentity{
		name:  "the program az",
		isCLI: true,
		open: func(azcore.ClientOptions) (azcore.TokenCredential, error) {
			return azidentity.NewAzureCLICredential(options)
		},
	}
}

// identityNeedsPull reports whether the settings sign in in a way that Terraform's library takes and Microsoft's does
// not, or on which Terraform and OpenTofu disagree.
func identityNeedsPull(s *settings.Settings) bool {
	if bundle := certificateBundle(s); bundle != "" {
		// OpenSSL 3 encrypts a .pfx with a cipher that Microsoft's library does not have.
		_, _, err := azidentity.ParseCertificates([]byte(bundle), []byte(s.String("client_certificate_password")))
		return err != nil
	}
	if s.Bool("use_aks_workload_identity") {
		return s.Bool("use_msi") || s.String("oidc_token") != ""
	}
	isInOtherPipeline := pipelineConnection(s) != "" && os.Getenv("SYSTEM_OIDCREQUESTURI") == ""
	return s.Bool("use_oidc") && isInOtherPipeline && s.String("oidc_request_url") != ""
}

func certificateBundle(s *settings.Settings) string {
	inline, _ := base64.StdEncoding.DecodeString(s.String("client_certificate"))
	return cmp.Or(string(inline), fileSetting(s, "client_certificate_path"))
}

func pipelineConnection(s *settings.Settings) string {
	return cmp.Or(s.String("ado_pipeline_service_connection_id"), s.String("ado_service_connection_id"))
}

// hasOIDCToken reports whether a token is given, or can be asked for.
func hasOIDCToken(s *settings.Settings) bool {
	hasIssuer := s.String("oidc_request_url") != "" || pipelineConnection(s) != ""
	return valueOrFile(s, "oidc_token") != "" || hasIssuer && s.String("oidc_request_token") != ""
}

func certificateIdentity(s *settings.Settings, tenant, client string) azureIdentity {
	bundle := certificateBundle(s)
	password := s.String("client_certificate_password")
	return azureIdentity{
		name: "a client certificate",
		open: func(o azcore.ClientOptions) (azcore.TokenCredential, error) {
			certificates, key, err := azidentity.ParseCertificates([]byte(bundle), []byte(password))
			if err != nil {
				return nil, err
			}
			options := &azidentity.ClientCertificateCredentialOptions{ClientOptions: o, DisableInstanceDiscovery: true}
			return azidentity.NewClientCertificateCredential(tenant, client, certificates, key, options)
		},
	}
}

// oidcIdentity presents a token that is given, or that Azure DevOps or GitHub Actions gives the job.
func oidcIdentity(s *settings.Settings, tenant, client string) azureIdentity {
	given, requestURL := valueOrFile(s, "oidc_token"), s.String("oidc_request_url")
	requestToken := s.String("oidc_request_token")
	connection := pipelineConnection(s)
	assertion := func(ctx context.Context) (string, error) {
		address, isValid := web.ParseURL(requestURL)
		if given != "" || !isValid {
			return given, nil
		}
		query := address.Query()
		query.Set("audience", cmp.Or(query.Get("audience"), "api://AzureADTokenExchange"))
		address.RawQuery = query.Encode()
		answer, err := askJSON[struct{ Value string }](ctx, http.MethodGet, address.String(), web.Bearer(requestToken))
		return answer.Value, err
	}
	return azureIdentity{name: "OIDC", open: func(o azcore.ClientOptions) (azcore.TokenCredential, error) {
		if connection != "" && given == "" {
			options := &azidentity.AzurePipelinesCredentialOptions{ClientOptions: o, DisableInstanceDiscovery: true}
			return azidentity.NewAzurePipelinesCredential(tenant, client, connection, requestToken, options)
		}
		options := &azidentity.ClientAssertionCredentialOptions{ClientOptions: o, DisableInstanceDiscovery: true}
		return azidentity.NewClientAssertionCredential(tenant, client, assertion, options)
	}}
}

// token shows only Entra ID's code of a failure, since the library's errors quote whole answers.
func (i azureIdentity) token(ctx context.Context, cloud azureCloud, audience string) (string, error) {
	var options azcore.ClientOptions
	options.Cloud.ActiveDirectoryAuthorityHost = cloud.login
	credential, err := i.open(options)
	if err != nil {
		return "", fmt.Errorf("the settings for signing in to Azure with %s are incomplete or unreadable\n"+
			"check tenant_id, client_id and the other ARM_ variables", i.name)
	}
	scope, _ := url.JoinPath(audience, ".default")
	token, err := credential.GetToken(ctx, policy.TokenRequestOptions{Scopes: []string{scope}})
	if err != nil {
		code := regexp.MustCompile(`AADSTS\d+`).FindString(err.Error())
		return "", cmp.Or(ctx.Err(), fmt.Errorf("signing in to Azure with %s failed: %s\n"+
			"check the credentials as for Terraform, or run `az login`", i.name, cmp.Or(code, "no token came")))
	}
	return token.Token, nil
}
