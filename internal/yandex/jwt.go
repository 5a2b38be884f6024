package yandex

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/userfile"
)

// audience is the same for every region.
const audience = "https://iam.api.cloud.yandex.net/iam/v1/tokens"

// The setting may be the key itself, so no error quotes it.
var errBadKey = errors.New("service_account_key_file is neither a readable file nor the JSON of an authorized key\n" +
	"check it and YC_SERVICE_ACCOUNT_KEY_FILE; `yc iam key create --output FILE` makes such a key")

// signJWT returns what the IAM service takes in exchange for a token.
func signJWT(pathOrContent string, now time.Time) (string, error) {
	key := readKey(pathOrContent)
	if !json.Valid([]byte(key)) {
		return "", errBadKey
	}
	field := func(name, inCamelCase string) string {
		return rawjson.Text(cmp.Or(rawjson.Get(key, name), rawjson.Get(key, inCamelCase)))
	}
	id, account := field("id", "id"), field("service_account_id", "serviceAccountId")
	private, err := jwt.ParseRSAPrivateKeyFromPEM([]byte(field("private_key", "privateKey")))
	if err != nil || id == "" || account == "" {
		return "", errBadKey
	}
	token := jwt.NewWithClaims(jwt.SigningMethodPS256,
		jwt.MapClaims{"iss": account, "aud": audience, "iat": now.Unix(), "exp": now.Add(time.Hour).Unix()})
	token.Header["kid"] = id
	signed, err := token.SignedString(private)
	if err != nil {
		return "", errBadKey
	}
	return signed, nil
}

// readKey takes the setting for a path if there is such a file, as the provider does.
func readKey(pathOrContent string) string {
	if data, err := userfile.ReadAtMost(userfile.ExpandHome(pathOrContent), 1<<20); err == nil {
		pathOrContent = string(userfile.UTF8(data))
	}
	return strings.TrimSpace(pathOrContent)
}
