package store

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// tokenInsteadOfKeys returns the IAM token for an endpoint of Yandex Cloud.
// It returns "" if there are S3 keys, or if the endpoint takes no token.
func (b *s3Bucket) tokenInsteadOfKeys(ctx context.Context, options s3.Options, endpoint string) (string, error) {
	// EC2's metadata is what the SDK falls back to when it has found no keys.
	hasKeys := options.Credentials != nil &&
		!aws.IsCredentialsProvider(options.Credentials, (*ec2rolecreds.Provider)(nil))
	if hasKeys || b.bearerToken == nil {
		return "", nil
	}
	token, err := b.bearerToken(ctx, endpoint)
	if err != nil {
		return "", fmt.Errorf("no S3 keys, and %w\nor set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY", err)
	}
	return token, nil
}

// withToken is the option that presents a token in place of a signature.
func withToken(token string) func(*s3.Options) {
	return func(o *s3.Options) {
		o.Credentials = nil
		o.APIOptions = append(o.APIOptions, smithyhttp.SetHeaderValue("Authorization", "Bearer "+token))
	}
}
