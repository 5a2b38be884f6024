package fakeyandex

import (
	"crypto"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/yandex-cloud/go-genproto/yandex/cloud/iam/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

const keyID, accountID = "ajekey", "ajeaccount"

// AuthorizedKey returns the JSON of the one service account key that the server knows, as yc writes it.
func (s *Server) AuthorizedKey() string {
	key, _ := s.key()
	der, _ := x509.MarshalPKCS8PrivateKey(key)
	private := "PLEASE DO NOT REMOVE THIS LINE! Key ID <" + keyID + ">\n" +
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
	text, _ := json.Marshal(map[string]string{"id": keyID, "service_account_id": accountID, "private_key": private})
	return string(text)
}

func (s *Server) issueToken(r *http.Request) (int, proto.Message) {
	body, _ := io.ReadAll(r.Body)
	var request iam.CreateIamTokenRequest
	if protojson.Unmarshal(body, &request) != nil {
		return http.StatusBadRequest, nil
	}
	if !s.isValidJWT(request.GetJwt()) {
		return http.StatusUnauthorized, nil
	}
	return http.StatusOK, &iam.CreateIamTokenResponse{IamToken: Token}
}

func (s *Server) isValidJWT(jwt string) bool {
	parts := strings.Split(jwt, ".")
	if len(parts) != 3 {
		return false
	}
	var fields struct {
		Alg, Kid, Iss, Aud string
		Iat, Exp           int64
	}
	for _, part := range parts[:2] {
		text, _ := base64.RawURLEncoding.DecodeString(part)
		_ = json.Unmarshal(text, &fields)
	}
	key, _ := s.key()
	signature, _ := base64.RawURLEncoding.DecodeString(parts[2])
	digest := sha256.Sum256([]byte(parts[0] + "." + parts[1]))
	options := &rsa.PSSOptions{SaltLength: rsa.PSSSaltLengthEqualsHash}
	now := time.Now().Unix()
	return rsa.VerifyPSS(&key.PublicKey, crypto.SHA256, digest[:], signature, options) == nil &&
		fields.Alg == "PS256" && fields.Kid == keyID && fields.Iss == accountID &&
		fields.Aud == "https://iam.api.cloud.yandex.net/iam/v1/tokens" &&
		fields.Iat <= now && now < fields.Exp && fields.Exp-fields.Iat <= int64(time.Hour.Seconds())
}
