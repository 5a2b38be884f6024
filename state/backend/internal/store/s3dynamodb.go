package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/web"
)

// dynamoTimeout keeps a DynamoDB that cannot be reached, as from a closed network, from using up the state's time.
const dynamoTimeout = 5 * time.Second

// applyByDynamoDB asks the lock table.
func (b *s3Bucket) applyByDynamoDB(ctx context.Context, key string) (Apply, error) {
	client, err := b.clients.get(b.config)
	if err != nil {
		return Apply{}, err
	}
	options := client.Options()
	sign, err := b.lockSigner(ctx, options)
	if err != nil {
		return Apply{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, dynamoTimeout)
	defer cancel()
	info, err := web.Retry(ctx, b.retries, func() (string, error) { return b.getLockItem(ctx, options, sign, key) })
	if err != nil {
		return Apply{}, fmt.Errorf("DynamoDB table %s: %w", web.Printable(b.lockTable), err)
	}
	apply, _ := parseLockInfo([]byte(info))
	return apply, nil
}

// signer adds credentials to a request that has the given body.
type signer = func(request *http.Request, body []byte) error

// lockSigner signs with the bucket's keys. Without any, Yandex's YDB takes an IAM token, as its Object Storage does.
func (b *s3Bucket) lockSigner(ctx context.Context, options s3.Options) (signer, error) {
	token, err := b.tokenInsteadOfKeys(ctx, options, b.lockEndpoint)
	if token != "" || err != nil {
		return func(request *http.Request, _ []byte) error {
			maps.Copy(request.Header, web.Bearer(token))
			return nil
		}, err
	}
	// Keys for another S3 service are of no use at AWS, and must not be shown there.
	if options.Credentials == nil || b.lockEndpoint == "" && !isOnAWS(b.endpoint(), options.Region) {
		return nil, denied(errors.New("there are no keys for DynamoDB"))
	}
	if _, err := options.Credentials.Retrieve(ctx); err != nil {
		return nil, denied(credentialsError(err))
	}
	return web.SignForAWS(options.Credentials, "dynamodb", options.Region), nil
}

// isOnAWS reports whether an S3 endpoint is "", or lies in the domain of the region's partition.
func isOnAWS(endpoint, region string) bool {
	address, isCustom := web.ParseURL(endpoint)
	_, domain, isRegion := strings.Cut(web.AWSEndpoint("s3", region), "."+region+".")
	return !isCustom || isRegion && strings.HasSuffix(address.Hostname(), "."+domain)
}

// getLockItem returns the lock's info, or "" if the table has no lock for the key.
func (b *s3Bucket) getLockItem(ctx context.Context, options s3.Options, sign signer, key string) (string, error) {
	body := fmt.Appendf(nil, `{"TableName":%s,"ConsistentRead":true,"Key":{"LockID":{"S":%s}}}`,
		rawjson.Quote(b.lockTable), rawjson.Quote(b.name+"/"+key))
	service := "dynamodb"
	if b.config.fips {
		service = "dynamodb-fips"
	}
	endpoint := cmp.Or(b.lockEndpoint, web.AWSEndpoint(service, options.Region))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, bytes.NewReader(body))
	if err != nil {
		return "", errors.New("its endpoint is not a URL\ncheck endpoints.dynamodb")
	}
	request.Header.Set("Content-Type", "application/x-amz-json-1.0")
	request.Header.Set("X-Amz-Target", "DynamoDB_20120810.GetItem")
	if err := sign(request, body); err != nil {
		return "", credentialsError(err)
	}
	// The bucket's own client has the backend's proxy and certificates.
	response, err := options.HTTPClient.Do(request)
	if err != nil {
		return "", web.NetworkError(err)
	}
	defer response.Body.Close()
	var answer struct {
		Item  struct{ Info struct{ S string } }
		Fault string `json:"__type"`
	}
	err = json.NewDecoder(io.LimitReader(response.Body, maxLockSize)).Decode(&answer)
	if response.StatusCode != http.StatusOK {
		return "", dynamoError(answer.Fault, response)
	}
	if err != nil {
		return "", errNoLockInfo
	}
	return answer.Item.Info.S, nil
}

// dynamoError goes by the fault's name, since DynamoDB answers nearly every fault with HTTP 400.
func dynamoError(fault string, response *http.Response) error {
	refusal := &web.StatusError{Code: response.StatusCode}
	switch fault[strings.LastIndexByte(fault, '#')+1:] {
	case "AccessDeniedException", "UnrecognizedClientException":
		return denied(refusal)
	case "ResourceNotFoundException":
		return errors.New("there is no such table\ncheck dynamodb_table and the region")
	case "ThrottlingException", "ProvisionedThroughputExceededException", "RequestLimitExceeded":
		return web.Transient(errors.New("it is over its rate limit\ntry again later"))
	}
	return web.TransientIfBusy(refusal, response)
}
