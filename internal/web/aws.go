package web

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
)

// SignForAWS returns a [Client.Sign] function, so that one call to AWS needs no SDK of its service.
func SignForAWS(provider aws.CredentialsProvider, service, region string) func(*http.Request, []byte) error {
	return func(request *http.Request, body []byte) error {
		credentials, err := provider.Retrieve(request.Context())
		if err != nil {
			return err
		}
		digest := sha256.Sum256(body)
		hash := hex.EncodeToString(digest[:])
		return v4.NewSigner().SignHTTP(request.Context(), credentials, request, hash, service, region, time.Now())
	}
}

// AWSEndpoint returns the address of a service in a region of AWS itself.
func AWSEndpoint(service, region string) string {
	domain := "amazonaws.com"
	if strings.HasPrefix(region, "cn-") {
		domain += ".cn"
	}
	return "https://" + service + "." + region + "." + domain
}
