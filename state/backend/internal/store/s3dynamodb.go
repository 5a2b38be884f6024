package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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
	// Keys for another S3 service are of no use at AWS, and must not be shown there.
	if options.Credentials == nil || b.lockEndpoint == "" && !b.isOnAWS() {
		return Apply{}, denied(errors.New("there are no keys for DynamoDB"))
	}
	if _, err := options.Credentials.Retrieve(ctx); err != nil {
		return Apply{}, denied(credentialsError(err))
	}
	ctx, cancel := context.WithTimeout(ctx, dynamoTimeout)
	defer cancel()
	info, err := web.Retry(ctx, b.retries, func() (string, error) { return b.getLockItem(ctx, options, key) })
	if err != nil {
		return Apply{}, fmt.Errorf("DynamoDB table %s: %w", web.Printable(b.lockTable), err)
	}
	apply, _ := parseLockInfo([]byte(info))
	return apply, nil
}

func (b *s3Bucket) isOnAWS() bool {
	endpoint, isCustom := web.ParseURL(b.endpoint())
	return !isCustom || strings.HasSuffix(strings.TrimSuffix(endpoint.Hostname(), ".cn"), ".amazonaws.com")
}

// getLockItem returns the lock's info, or "" if the table has no lock for the key.
func (b *s3Bucket) getLockItem(ctx context.Context, options s3.Options, key string) (string, error) {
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
	if err := web.SignForAWS(options.Credentials, "dynamodb", options.Region)(request, body); err != nil {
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
