package yandex

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
	"unicode"

	"tf-inventory/internal/web"
)

const howToSignIn = "set YC_SERVICE_ACCOUNT_KEY_FILE, or YC_TOKEN=$(yc iam create-token), or yandex.profile"

// signIn returns an IAM token from the first of the credentials that is there.
func (c *Client) signIn(ctx context.Context) (token string, err error) {
	fromVariable := strings.TrimSpace(os.Getenv("YC_TOKEN"))
	switch {
	case c.settings.KeyFile != "":
		token, err = c.exchangeKey(ctx)
	case fromVariable != "" && !isOAuthToken(fromVariable):
		token = fromVariable
	case c.settings.Profile != "":
		token, err = askProgram(ctx, c.settings.Profile)
	case fromVariable != "":
		// yc reads YC_TOKEN too, so the variable must be out of its way.
		err = errors.New("YC_TOKEN is an OAuth token, which Yandex Cloud supports only until the end of 2026\n" +
			"export YC_TOKEN=$(env -u YC_TOKEN yc iam create-token),\n" +
			"or set YC_SERVICE_ACCOUNT_KEY_FILE or yandex.profile")
	default:
		token, err = askMetadata(ctx)
	}
	if err == nil &&
		(token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII })) {
		err = errors.New("what the credentials gave is no IAM token\n" + howToSignIn)
	}
	if err != nil {
		return "", err
	}
	return token, nil
}

func isOAuthToken(token string) bool {
	return len(token) > 3 && token[0] == 'y' && token[1] >= '0' && token[1] <= '3' && token[2] == '_'
}

func (c *Client) exchangeKey(ctx context.Context) (string, error) {
	jwt, err := signJWT(c.settings.KeyFile, time.Now())
	if err != nil {
		return "", err
	}
	iam, err := c.addressOf("iam")
	if err != nil {
		return "", err
	}
	client := &web.Client{Origin: iam, Retries: web.DefaultRetries}
	response, err := client.Do(ctx, web.Request{
		Method: http.MethodPost, URL: iam.JoinPath("iam/v1/tokens"),
		Header: http.Header{"Content-Type": {"application/json"}}, Body: []byte(`{"jwt":"` + jwt + `"}`),
	})
	if web.Status(err) != 0 {
		what, _, _ := strings.Cut(describe(err, "").Error(), "\n")
		return "", fmt.Errorf("signing in with the service account's key: %s\n"+
			"check that the key still exists, and that this machine's clock is right", what)
	}
	if err != nil {
		return "", fmt.Errorf("signing in at %s: %w", iam.Host, err)
	}
	var answer struct{ IAMToken string }
	_ = json.Unmarshal(response.Body, &answer) // signIn refuses an empty token.
	return answer.IAMToken, nil
}

// askProgram gives yc no input, so that it cannot wait for an answer. Its messages may hold secrets, and are not shown.
func askProgram(ctx context.Context, profile string) (string, error) {
	cmd := exec.CommandContext(ctx, "yc", "iam", "create-token", "--profile", profile)
	// An OAuth token in YC_TOKEN would outrank the profile.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "YC_TOKEN=") })
	cmd.Env = append(cmd.Env, "YC_CLI_INITIALIZATION_SILENCE=true")
	cmd.WaitDelay = time.Second
	output, err := cmd.Output()
	if err != nil {
		return "", cmp.Or(ctx.Err(),
			fmt.Errorf("yc iam create-token --profile %s: %w\nrun it by hand to see why", profile, err))
	}
	return strings.TrimSpace(string(output)), nil
}

// askMetadata has a client of its own, because the service is never behind a proxy. Outside the cloud nothing answers
// there, so it waits only briefly for the connection.
func askMetadata(ctx context.Context) (string, error) {
	const connectTimeout = 200 * time.Millisecond
	address := "http://" + cmp.Or(os.Getenv("YC_METADATA_ADDR"), "169.254.169.254") +
		"/computeMetadata/v1/instance/service-accounts/default/token"
	none := errors.New("no credentials for Yandex Cloud, and no service account from a metadata service\n" +
		howToSignIn)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", none
	}
	request.Header.Set("Metadata-Flavor", "Google")
	transport := &http.Transport{
		DialContext:       (&net.Dialer{Timeout: connectTimeout}).DialContext,
		DisableKeepAlives: true,
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return "", cmp.Or(ctx.Err(), none)
	}
	defer response.Body.Close()
	var answer struct {
		Token string `json:"access_token"`
	}
	if json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&answer) != nil || answer.Token == "" {
		return "", none
	}
	return answer.Token, nil
}
