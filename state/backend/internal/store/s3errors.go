package store

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/smithy-go"

	"tf-inventory/internal/web"
)

// errorCode returns the service's code. Its message is never shown, since it may repeat the request's headers.
func errorCode(err error) string {
	if api, ok := errors.AsType[smithy.APIError](err); ok && len(api.ErrorCode()) < 64 {
		return web.Printable(api.ErrorCode())
	}
	return ""
}

func s3Error(err error, status int, endpoint, region, permission string) error {
	code := cmp.Or(errorCode(err), "an unreadable answer")
	what := fmt.Sprintf("%s (HTTP %d) from %s", code, status, endpoint)
	hint := "check the endpoint, the bucket and use_path_style"
	switch {
	case code == "NoSuchKey":
		return Absent("no such object: %s\n"+
			"check the key and the workspace, or run `terraform apply` to create the state", what)
	case code == "NoSuchBucket":
		hint = "check the bucket's name and the endpoint"
	case code == "InvalidAccessKeyId" || code == "SignatureDoesNotMatch" || strings.Contains(code, "Token"):
		hint = "check the credentials: keys in the backend's settings outrank its profile, " +
			"which outranks AWS_ACCESS_KEY_ID"
	case code == "RequestTimeTooSkewed":
		hint = "set this machine's clock"
	case status == http.StatusForbidden || status == http.StatusUnauthorized:
		hint = "check that the credentials have " + permission + "; " +
			"without s3:ListBucket a missing object is denied too"
	case status/100 == 3 || code == "AuthorizationHeaderMalformed" ||
		strings.Contains(code, "Region") || strings.Contains(code, "Location"):
		hint = fmt.Sprintf("check the endpoint and the region, which is %q", region)
	case status == http.StatusBadRequest && permission == "s3:GetObject":
		hint = "if the object is encrypted with a key of yours, set sse_customer_key and encrypt = true; " +
			"otherwise " + hint
	case status >= 500 || status == http.StatusTooManyRequests:
		hint = "the service is busy or broken; try again later"
	}
	return statusError{fmt.Errorf("%s\n%s", what, hint), status}
}

// statusError is a worded error that keeps the status for [web.Status].
type statusError struct {
	error
	status int
}

func (e statusError) Unwrap() error { return &web.StatusError{Code: e.status} }

func credentialsError(err error) error {
	const hint = "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or a profile, as for Terraform"
	operation, _ := errors.AsType[*smithy.OperationError](err)
	if _, ok := errors.AsType[*processcreds.ProviderError](err); ok {
		return errors.New("the profile's credential_process failed or printed no credentials\n" +
			"run it by hand to see why")
	}
	switch {
	case strings.Contains(err.Error(), "EC2 IMDS"):
		return errors.New("no S3 credentials in the backend's settings, the environment, " +
			"a profile or instance metadata\n" + hint)
	case operation != nil && errorCode(err) != "":
		return fmt.Errorf("%s %s failed: %s\ncheck the role, its trust policy and the credentials that assume it",
			operation.Service(), operation.Operation(), errorCode(err))
	}
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("getting S3 credentials from %s: %w", web.RedactURL(urlErr.URL), web.NetworkError(err))
	}
	return fmt.Errorf("no S3 credentials: %s\n%s", web.RedactText(err.Error(), nil), hint)
}
