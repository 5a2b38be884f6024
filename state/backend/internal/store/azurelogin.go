package store

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/settings"
)

// azureCloud has the addresses of one of Azure's clouds.
type azureCloud struct{ storageSuffix, login, manager, managerAudience string }

var azureClouds = map[string]azureCloud{
	"public": {
		"core.windows.net", "https://login.microsoftonline.com/",
		"https://management.azure.com", "https://management.core.windows.net/",
	},
	"usgovernment": {
		"core.usgovcloudapi.net", "https://login.microsoftonline.us/",
		"https://management.usgovcloudapi.net", "https://management.core.usgovcloudapi.net",
	},
	"china": {
		"core.chinacloudapi.cn", "https://login.chinacloudapi.cn/",
		"https://management.chinacloudapi.cn", "https://management.core.chinacloudapi.cn",
	},
}

// AzureNeedsPull reports whether the settings name a cloud or a way to sign in that only Terraform knows.
func AzureNeedsPull(s *settings.Settings) bool {
	scratch := *s // A getter of a copy cannot fail the read.
	_, isKnown := azureClouds[cmp.Or(scratch.String("environment"), "public")]
	if !isKnown && scratch.String("metadata_host") == "" {
		return true
	}
	return needsIdentity(&scratch) && identityNeedsPull(&scratch)
}

func needsIdentity(s *settings.Settings) bool {
	return s.String("access_key") == "" && s.String("sas_token") == "" || s.Bool("lookup_blob_endpoint")
}

// azureLogin is how to reach and sign in to a storage account.
type azureLogin struct {
	account, resourceGroup, subscription string
	cloud                                azureCloud
	metadataHost                         string
	accessKey, sasToken                  string
	// sendsToken is set if the identity's token goes to the blob service. Otherwise it fetches the account's key.
	sendsToken bool
	// looksUpEndpoint is set if the account's name does not tell its blob endpoint, as in an Azure DNS zone.
	looksUpEndpoint bool
	identity        azureIdentity
}

func readAzureLogin(s *settings.Settings, account string) *azureLogin {
	l := &azureLogin{
		account: account, resourceGroup: s.String("resource_group_name"), subscription: s.String("subscription_id"),
		cloud: azureClouds[cmp.Or(s.String("environment"), "public")], metadataHost: s.String("metadata_host"),
		accessKey: s.String("access_key"), sasToken: strings.TrimPrefix(s.String("sas_token"), "?"),
		sendsToken: s.Bool("use_azuread_auth"), looksUpEndpoint: s.Bool("lookup_blob_endpoint"),
	}
	if needsIdentity(s) {
		l.identity = readAzureIdentity(s)
	}
	return l
}

// connect returns a client of the account's blob service, with the first of the credentials that is there.
func (l *azureLogin) connect(ctx context.Context) (*web.Client, error) {
	cloud, err := l.findCloud(ctx)
	if err != nil {
		return nil, err
	}
	account, err := l.findAccount(ctx, cloud)
	if err != nil {
		return nil, err
	}
	origin, isValid := web.ParseURL(account.blobEndpoint)
	if !isValid || origin.Scheme != "https" {
		return nil, errors.New("the account has no https address for blobs\ncheck metadata_host and ARM_METADATA_HOST")
	}
	client := &web.Client{
		Origin:  origin,
		Header:  http.Header{"X-Ms-Version": {"2021-08-06"}},
		Retries: web.DefaultRetries,
	}
	switch {
	case account.key != "":
		client.Sign, err = sharedKeySigner(l.account, account.key)
	case l.sasToken != "":
		client.Sign = func(request *http.Request, _ []byte) error {
			request.URL.RawQuery = strings.TrimPrefix(request.URL.RawQuery+"&"+l.sasToken, "&")
			return nil
		}
	default:
		var token string
		token, err = l.identity.token(ctx, cloud, "https://storage.azure.com")
		maps.Copy(client.Header, web.Bearer(token))
	}
	return client, err
}

// askJSON decodes the answer to one request, which goes to no other host.
func askJSON[T any](ctx context.Context, method, address string, header http.Header) (answer T, err error) {
	parsed, isValid := web.ParseURL(address)
	if !isValid {
		return answer, errors.New("the address is no http or https URL\ncheck it")
	}
	client := &web.Client{Origin: parsed, Header: header, Retries: web.DefaultRetries}
	response, err := client.Do(ctx, web.Request{Method: method, URL: parsed})
	if err == nil && json.Unmarshal(response.Body, &answer) != nil {
		err = errors.New("the answer is not the expected JSON\ncheck the address, and any proxy on the way")
	}
	return answer, err
}

func (l *azureLogin) findCloud(ctx context.Context) (azureCloud, error) {
	if l.metadataHost == "" {
		return l.cloud, nil
	}
	type endpoints struct {
		ResourceManager string
		Suffixes        struct{ Storage string }
		Authentication  struct {
			LoginEndpoint string
			Audiences     []string
		}
	}
	server := "https://" + strings.TrimPrefix(l.metadataHost, "https://")
	address := server + "/metadata/endpoints?api-version=2022-09-01"
	found, err := askJSON[endpoints](ctx, http.MethodGet, address, nil)
	if err != nil {
		return azureCloud{}, fmt.Errorf("asking metadata_host: %w", err)
	}
	return azureCloud{
		storageSuffix: found.Suffixes.Storage, login: found.Authentication.LoginEndpoint,
		manager:         cmp.Or(found.ResourceManager, server),
		managerAudience: cmp.Or(found.Authentication.Audiences...),
	}, nil
}

// sharedKeySigner signs requests that have no body and none of the standard headers that a signature covers.
func sharedKeySigner(account, encodedKey string) (func(*http.Request, []byte) error, error) {
	key, err := base64.StdEncoding.DecodeString(encodedKey)
	if err != nil {
		return nil, errors.New("the access key is not base64\ncheck access_key and ARM_ACCESS_KEY")
	}
	const standardHeaders = 11
	return func(request *http.Request, _ []byte) error {
		request.Header.Set("X-Ms-Date", time.Now().UTC().Format(http.TimeFormat))
		lines := slices.Concat([]string{request.Method}, make([]string, standardHeaders), []string{
			"x-ms-date:" + request.Header.Get("X-Ms-Date"),
			"x-ms-version:" + request.Header.Get("X-Ms-Version"),
			"/" + account + request.URL.EscapedPath(),
		})
		query := request.URL.Query()
		for _, name := range slices.Sorted(maps.Keys(query)) {
			lines = append(lines, name+":"+query.Get(name))
		}
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(strings.Join(lines, "\n")))
		request.Header.Set("Authorization", "SharedKey "+account+":"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
		return nil
	}, nil
}
