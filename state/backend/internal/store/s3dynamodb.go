package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/web"
)

// dynamoTimeout keeps a DynamoDB that cannot be reached, as from a closed network, from using up the state's time.
const dynamoTimeout = 3 * time.Second

// applyingByDynamoDB asks the lock table with one request. Any failure, a denial included, means that no lock is seen.
func (b *s3Bucket) applyingByDynamoDB(ctx context.Context, key string) string {
	client, err := b.clients.get(b.config)
	// Keys for another S3 service are of no use at AWS, and must not be shown there.
	if err != nil || client.Options().Credentials == nil || b.lockEndpoint == "" && b.endpoint() != "" {
		return ""
	}
	options := client.Options()
	if _, err := options.Credentials.Retrieve(ctx); err != nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, dynamoTimeout)
	defer cancel()
	body := fmt.Appendf(nil, `{"TableName":%s,"ConsistentRead":true,"Key":{"LockID":{"S":%s}}}`,
		rawjson.Quote(b.lockTable), rawjson.Quote(b.name+"/"+key))
	service := "dynamodb"
	if b.config.fips {
		service = "dynamodb-fips"
	}
	endpoint := cmp.Or(b.lockEndpoint, web.AWSEndpoint(service, options.Region))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, bytes.NewReader(body))
	if err != nil {
		return ""
	}
	request.Header.Set("Content-Type", "application/x-amz-json-1.0")
	request.Header.Set("X-Amz-Target", "DynamoDB_20120810.GetItem")
	if web.SignForAWS(options.Credentials, "dynamodb", options.Region)(request, body) != nil {
		return ""
	}
	// The bucket's own client has the backend's proxy and certificates.
	response, err := options.HTTPClient.Do(request)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	var answer struct {
		Item struct{ Info struct{ S string } }
	}
	_ = json.NewDecoder(io.LimitReader(response.Body, maxLockSize)).Decode(&answer)
	sentence, _ := describeLock([]byte(answer.Item.Info.S))
	return sentence
}
