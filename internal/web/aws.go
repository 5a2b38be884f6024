package web

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/sts"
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

// AWSEndpoint returns the address of a service in a region of AWS itself, or "" if that is no region's name.
// The SDK knows the domain of each partition, but tells it only as part of some service's address.
func AWSEndpoint(service, region string) string {
	parameters := sts.EndpointParameters{Region: &region}
	resolved, err := sts.NewDefaultEndpointResolverV2().ResolveEndpoint(context.Background(), parameters)
	if err != nil {
		return ""
	}
	return "https://" + service + strings.TrimPrefix(resolved.URI.Host, "sts")
}
