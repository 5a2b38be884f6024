package testenv

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// MinIO is a real S3 server on loopback with one bucket. It refuses any other region than its own.
type MinIO struct {
	Endpoint, AccessKey, SecretKey, Region, Bucket string

	client *s3.Client
}

// StartMinIO starts a server that lasts until the test ends.
func StartMinIO(t testing.TB) *MinIO {
	t.Helper()
	program := Tool(t, "minio")
	dir := t.TempDir()
	address := fmt.Sprint("127.0.0.1:", FreePort(t))
	m := &MinIO{
		Endpoint: "http://" + address, AccessKey: "testkey", SecretKey: "testsecret123", Region: "ru-central1",
		Bucket: "tfstate",
	}
	m.client = s3.New(s3.Options{
		BaseEndpoint: &m.Endpoint, Region: m.Region, UsePathStyle: true, Retryer: aws.NopRetryer{},
		Credentials: credentials.NewStaticCredentialsProvider(m.AccessKey, m.SecretKey, ""),
	})
	cmd := exec.Command(program, "server", "--address", address, "--certs-dir", filepath.Join(dir, "certs"), "--quiet",
		filepath.Join(dir, "data"))
	cmd.Env = append(os.Environ(), "HOME="+dir, "MINIO_UPDATE=off", "MINIO_BROWSER=off", "MINIO_CALLHOME_ENABLE=off",
		"MINIO_SITE_REGION="+m.Region, "MINIO_ROOT_USER="+m.AccessKey, "MINIO_ROOT_PASSWORD="+m.SecretKey)
	StartServer(t, cmd, syscall.SIGTERM, func() error {
		_, err := m.client.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: &m.Bucket})
		return err
	})
	return m
}

// Put stores an object in the bucket.
func (m *MinIO) Put(t testing.TB, key string, data []byte) {
	t.Helper()
	object := &s3.PutObjectInput{Bucket: &m.Bucket, Key: &key, Body: bytes.NewReader(data)}
	if _, err := m.client.PutObject(t.Context(), object); err != nil {
		t.Fatal(err)
	}
}
