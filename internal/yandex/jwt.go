package yandex

import (
	"cmp"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/userfile"
)

// audience is the same for every installation.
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
	parsed, _ := ssh.ParseRawPrivateKey([]byte(field("private_key", "privateKey")))
	private, isRSA := parsed.(*rsa.PrivateKey)
	if !isRSA || id == "" || account == "" {
		return "", errBadKey
	}
	encode := base64.RawURLEncoding.EncodeToString
	header := fmt.Appendf(nil, `{"typ":"JWT","alg":"PS256","kid":%s}`, rawjson.Quote(id))
	claims := fmt.Appendf(nil, `{"iss":%s,"aud":%q,"iat":%d,"exp":%d}`,
		rawjson.Quote(account), audience, now.Unix(), now.Add(time.Hour).Unix())
	signed := encode(header) + "." + encode(claims)
	digest := sha256.Sum256([]byte(signed))
	options := &rsa.PSSOptions{SaltLength: rsa.PSSSaltLengthEqualsHash}
	signature, err := rsa.SignPSS(rand.Reader, private, crypto.SHA256, digest[:], options)
	if err != nil {
		return "", errBadKey
	}
	return signed + "." + encode(signature), nil
}

// readKey takes the setting for a path if there is such a file, as the provider does.
func readKey(pathOrContent string) string {
	if data, err := userfile.ReadAtMost(userfile.ExpandHome(pathOrContent), 1<<20); err == nil {
		pathOrContent = string(userfile.UTF8(data))
	}
	return strings.TrimSpace(pathOrContent)
}
