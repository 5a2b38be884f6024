package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"time"

	"tf-inventory/internal/web"
)

// azureAccount is a storage account. The key is "" if a SAS token or an identity's token stands in for it.
type azureAccount struct{ blobEndpoint, key string }

// findAccount asks Resource Manager for what the settings do not have. As in Terraform, an identity that fetches the
// key also takes the account's real endpoint. Neither request changes anything.
func (l *azureLogin) findAccount(ctx context.Context, cloud azureCloud) (azureAccount, error) {
	account := azureAccount{blobEndpoint: "https://" + l.account + ".blob." + cloud.storageSuffix, key: l.accessKey}
	needsKey := l.accessKey == "" && l.sasToken == "" && !l.sendsToken
	if !needsKey && !l.looksUpEndpoint {
		return account, nil
	}
	address, err := l.managerAddress(ctx, cloud)
	if err != nil {
		return account, err
	}
	token, err := l.identity.token(ctx, cloud, cloud.managerAudience)
	if err != nil {
		return account, err
	}
	const version = "?api-version=2023-01-01"
	type description struct {
		Properties struct{ PrimaryEndpoints struct{ Blob string } }
	}
	described, err := askJSON[description](ctx, http.MethodGet, address+version, web.Bearer(token))
	// OpenTofu fetches only the key, so its identity may have no permission for more.
	if err != nil && (l.looksUpEndpoint || !IsDenied(err)) {
		return account, fmt.Errorf("looking up the storage account: %w\n"+
			"check resource_group_name and subscription_id, and that the identity may read the account", err)
	}
	account.blobEndpoint = cmp.Or(described.Properties.PrimaryEndpoints.Blob, account.blobEndpoint)
	if needsKey {
		account.key, err = fetchAccountKey(ctx, address+"/listKeys"+version, token)
	}
	return account, err
}

// managerAddress returns the account's address in Resource Manager.
func (l *azureLogin) managerAddress(ctx context.Context, cloud azureCloud) (string, error) {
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
		return "", errors.New("the account's key or endpoint must be fetched, which needs resource_group_name and " +
			"subscription_id\nset those or run `az login`; for the key, ARM_ACCESS_KEY or use_azuread_auth will do")
	}
	return strings.TrimSuffix(cloud.manager, "/") + "/subscriptions/" + url.PathEscape(subscription) +
		"/resourceGroups/" + url.PathEscape(l.resourceGroup) +
		"/providers/Microsoft.Storage/storageAccounts/" + l.account, nil
}

func fetchAccountKey(ctx context.Context, address, token string) (string, error) {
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
