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
	"net/url"
	"os/exec"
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
	hasKey := scratch.String("access_key") != "" || scratch.String("sas_token") != ""
	return !hasKey && identityNeedsPull(&scratch)
}

// azureLogin is how to reach and sign in to a storage account.
type azureLogin struct {
	account, resourceGroup, subscription string
	cloud                                azureCloud
	metadataHost                         string
	accessKey, sasToken                  string
	// sendsToken is set if the identity's token goes to the blob service. Otherwise it fetches the account's key.
	sendsToken bool
	identity   azureIdentity
}

func readAzureLogin(s *settings.Settings, account string) *azureLogin {
	l := &azureLogin{
		account: account, resourceGroup: s.String("resource_group_name"), subscription: s.String("subscription_id"),
		cloud: azureClouds[cmp.Or(s.String("environment"), "public")], metadataHost: s.String("metadata_host"),
		accessKey: s.String("access_key"), sasToken: strings.TrimPrefix(s.String("sas_token"), "?"),
		sendsToken: s.Bool("use_azuread_auth"),
	}
	if l.accessKey == "" && l.sasToken == "" {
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
	origin, isValid := web.ParseURL("https://" + l.account + ".blob." + cloud.storageSuffix)
	if !isValid {
		return nil, errors.New("metadata_host names no storage service\ncheck it, and ARM_METADATA_HOST")
	}
	client := &web.Client{
		Origin:  origin,
		Header:  http.Header{"X-Ms-Version": {"2021-08-06"}},
		Retries: web.DefaultRetries,
	}
	key := l.accessKey
	switch {
	case key != "":
	case l.sasToken != "":
		client.Sign = func(request *http.Request, _ []byte) error {
			request.URL.RawQuery = strings.TrimPrefix(request.URL.RawQuery+"&"+l.sasToken, "&")
			return nil
		}
		return client, nil
	case l.sendsToken:
		token, err := l.identity.token(ctx, cloud, "https://storage.azure.com")
		maps.Copy(client.Header, web.Bearer(token))
		return client, err
	default:
		if key, err = l.fetchKey(ctx, cloud); err != nil {
			return nil, err
		}
	}
	client.Sign, err = sharedKeySigner(l.account, key)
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

// fetchKey has Resource Manager give the account's key to the identity. The request changes nothing.
func (l *azureLogin) fetchKey(ctx context.Context, cloud azureCloud) (string, error) {
	subscription := l.subscription
	if subscription == "" && l.resourceGroup != "" && l.identity.isCLI {
		az := exec.CommandContext(ctx, "az", "account", "show", "--query", "id", "--output", "tsv")
		// az is a script, whose child would otherwise keep the output open after the script was killed.
		az.WaitDelay = 100 * time.Millisecond
		printed, _ := az.Output()
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		subscription = strings.TrimSpace(string(printed))
	}
	if subscription == "" || l.resourceGroup == "" {
		return "", errors.New("no access_key or sas_token, and no resource_group_name and subscription_id to " +
			"fetch the key with\nset ARM_ACCESS_KEY or use_azuread_auth, or run `az login`")
	}
	token, err := l.identity.token(ctx, cloud, cloud.managerAudience)
	if err != nil {
		return "", err
	}
	group := "/subscriptions/" + url.PathEscape(subscription) + "/resourceGroups/" + url.PathEscape(l.resourceGroup)
	account := group + "/providers/Microsoft.Storage/storageAccounts/" + l.account
	address := strings.TrimSuffix(cloud.manager, "/") + account + "/listKeys?api-version=2023-01-01"
	answer, err := askJSON[struct{ Keys []struct{ Value string } }](ctx, http.MethodPost, address, web.Bearer(token))
	if err == nil && len(answer.Keys) == 0 {
		err = errors.New("the account has no key")
	}
	if err != nil {
		return "", fmt.Errorf("fetching the storage account's key: %w\nthe identity needs the action listKeys on the "+
			"account; or set use_azuread_auth", err)
	}
	return answer.Keys[0].Value, nil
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
