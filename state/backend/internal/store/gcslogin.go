package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/settings"
)

const (
	readOnlyScope       = "https://www.googleapis.com/auth/devstorage.read_only"
	platformScope       = "https://www.googleapis.com/auth/cloud-platform"
	howToSignInToGoogle = "set GOOGLE_CREDENTIALS or GOOGLE_OAUTH_ACCESS_TOKEN, " +
		"or run `gcloud auth application-default login`"
)

// iamCredentials is the service that gives a token for another service account. Tests replace it.
var iamCredentials = "https://iamcredentials.googleapis.com"

// googleLogin gets one token, when the first request needs it.
type googleLogin struct {
	accessToken, credentials string
	impersonated             string
	delegates                []string

	once  sync.Once
	token string
	err   error
}

func readGoogleLogin(s *settings.Settings) *googleLogin {
	return &googleLogin{
		accessToken: s.String("access_token"), credentials: pathOrContent(s, "credentials"),
		impersonated: s.String("impersonate_service_account"),
		delegates:    s.Strings("impersonate_service_account_delegates"),
	}
}

func (l *googleLogin) sign(request *http.Request, _ []byte) error {
	l.once.Do(func() {
		ctx := request.Context()
		l.token, l.err = Interruptible(ctx, func() (string, error) { return l.ownToken(ctx) })
		if l.err == nil && l.impersonated != "" {
			l.token, l.err = l.impersonate(ctx, l.token)
		}
	})
	request.Header.Set("Authorization", "Bearer "+l.token)
	return l.err
}

// find never shows the library's errors, which may quote a key.
// It asks for the wide scope, since the narrow one would not do for a federated account or one that acts as another.
func (l *googleLogin) find(ctx context.Context) (*google.Credentials, error) {
	if l.credentials == "" {
		found, err := google.FindDefaultCredentials(ctx, platformScope)
		if err != nil {
			return nil, errors.New("no usable credentials for Google Cloud\n" + howToSignInToGoogle)
		}
		return found, nil
	}
	var file struct{ Type google.CredentialsType }
	_ = json.Unmarshal([]byte(l.credentials), &file) // The library refuses what is no JSON.
	found, err := google.CredentialsFromJSONWithType(ctx, []byte(l.credentials), file.Type, platformScope)
	if err != nil {
		return nil, errors.New("`credentials` is neither a readable file nor the JSON of Google credentials\n" +
			"check it, GOOGLE_BACKEND_CREDENTIALS and GOOGLE_CREDENTIALS")
	}
	return found, nil
}

// ownToken shows only the code of a refusal, since its text may repeat the request.
func (l *googleLogin) ownToken(ctx context.Context) (string, error) {
	if l.accessToken != "" {
		return l.accessToken, nil
	}
	found, err := l.find(ctx)
	if err != nil {
		return "", err
	}
	token, err := found.TokenSource.Token()
	if err == nil {
		return token.AccessToken, nil
	}
	why := "no token came"
	if refusal, isRefusal := errors.AsType[*oauth2.RetrieveError](err); isRefusal {
		var answer struct{ Error string }
		_ = json.Unmarshal(refusal.Body, &answer)
		why = web.Printable(cmp.Or(answer.Error, refusal.Response.Status))
	}
	return "", fmt.Errorf("signing in to Google Cloud failed: %s\ncheck the network and the clock, or %s",
		why, howToSignInToGoogle)
}

func (l *googleLogin) impersonate(ctx context.Context, ownToken string) (string, error) {
	const accounts = "projects/-/serviceAccounts/"
	question := struct {
		Delegates []string `json:"delegates,omitempty"`
		Scope     []string `json:"scope"`
	}{Scope: []string{readOnlyScope}}
	for _, delegate := range l.delegates {
		question.Delegates = append(question.Delegates, accounts+delegate)
	}
	body, _ := json.Marshal(question)
	address, _ := web.ParseURL(iamCredentials)
	address.Path = "/v1/" + accounts + l.impersonated + ":generateAccessToken"
	client := &web.Client{Origin: address, Header: web.Bearer(ownToken), Retries: web.DefaultRetries}
	header := http.Header{"Content-Type": {"application/json"}}
	response, err := client.Do(ctx, web.Request{Method: http.MethodPost, URL: address, Header: header, Body: body})
	if err != nil {
		// The status is not passed on, or it would be taken for the bucket's.
		return "", cmp.Or(ctx.Err(), fmt.Errorf("acting as %s: %s\nthe credentials need "+
			"roles/iam.serviceAccountTokenCreator on it", web.Printable(l.impersonated), err.Error()))
	}
	var answer struct{ AccessToken string }
	_ = json.Unmarshal(response.Body, &answer) // The bucket refuses an empty token.
	return answer.AccessToken, nil
}
