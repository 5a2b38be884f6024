package store

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/child"
)

// kubeLogin is how to reach and sign in to a Kubernetes cluster.
type kubeLogin struct {
	cluster kubeCluster
	user    kubeUser
	// projectDir is where Terraform would run the user's program.
	projectDir string
}

// kubeCredentials are in the form that a kubeconfig's program prints. The certificate and the key are PEM.
type kubeCredentials struct{ Token, ClientCertificateData, ClientKeyData string }

func (l *kubeLogin) connect(ctx context.Context, programs *child.Runner) (*web.Client, error) {
	origin, isValid := web.ParseURL(l.cluster.Server)
	proxy, proxyErr := url.Parse(l.cluster.Proxy)
	if !isValid || proxyErr != nil {
		return nil, errors.New("the cluster's server or proxy is no URL\ncheck the kubeconfig, host and KUBE_HOST")
	}
	ca, caErr := kubeData(l.cluster.CAData, l.cluster.CA)
	credentials, err := l.storedCredentials()
	if err := cmp.Or(caErr, err); err != nil {
		return nil, fmt.Errorf("reading a certificate, a key or a token: %w\ncheck the kubeconfig", err)
	}
	if l.user.Exec.Command != "" && credentials == (kubeCredentials{}) && l.user.Username == "" {
		if credentials, err = l.runExec(ctx, programs, ca); err != nil {
			return nil, err
		}
	}
	client := &web.Client{Origin: origin, Header: l.header(credentials.Token), Retries: web.DefaultRetries}
	if l.cluster.Proxy != "" {
		client.Proxy = proxy
	}
	client.TLS, err = l.tlsConfig(ca, credentials)
	return client, err
}

// kubeData returns what a kubeconfig has in base64, or else in a file. It is "" if both are.
func kubeData(encoded, path string) (string, error) {
	if encoded == "" && path != "" {
		data, err := os.ReadFile(path)
		return string(data), err
	}
	data, err := base64.StdEncoding.DecodeString(encoded)
	return string(data), err
}

func (l *kubeLogin) storedCredentials() (c kubeCredentials, err error) {
	var tokenErr, keyErr error
	c.Token = cmp.Or(l.user.Token, l.user.AuthProvider.Config["id-token"])
	if c.Token == "" {
		c.Token, tokenErr = kubeData("", l.user.TokenFile)
	}
	c.ClientCertificateData, err = kubeData(l.user.CertificateData, l.user.Certificate)
	c.ClientKeyData, keyErr = kubeData(l.user.KeyData, l.user.Key)
	return c, cmp.Or(err, tokenErr, keyErr)
}

// runExec does not show what the program prints, since that may be the token.
func (l *kubeLogin) runExec(ctx context.Context, programs *child.Runner, ca string) (kubeCredentials, error) {
	exec := l.user.Exec
	spec := `"interactive":false`
	if exec.WantsCluster {
		spec += fmt.Sprintf(`,"cluster":{"server":%s,"certificate-authority-data":"%s"}`,
			rawjson.Quote(l.cluster.Server), base64.StdEncoding.EncodeToString([]byte(ca)))
	}
	info := fmt.Sprintf(`{"kind":"ExecCredential","apiVersion":%s,"spec":{%s}}`, rawjson.Quote(exec.APIVersion), spec)
	env := append(os.Environ(), "KUBERNETES_EXEC_INFO="+info)
	for _, variable := range exec.Env {
		env = append(env, variable.Name+"="+variable.Value)
	}
	output, err := programs.Run(ctx, child.Command{
		Program: exec.Command, Args: exec.Args, Dir: l.projectDir, Env: env,
		ReadOutput: func(stdout io.Reader) ([]byte, error) {
			return io.ReadAll(io.LimitReader(stdout, maxHelperOutput))
		},
	})
	var answer struct{ Status kubeCredentials }
	if err == nil && (json.Unmarshal(output, &answer) != nil || answer.Status == kubeCredentials{}) {
		err = errors.New("it printed no credentials")
	}
	if err != nil {
		return kubeCredentials{}, fmt.Errorf("signing in with %s: %w\nrun it by hand, or run kubectl, to see why",
			web.Printable(exec.Command), err)
	}
	return answer.Status, nil
}

func (l *kubeLogin) header(token string) http.Header {
	request := http.Request{Header: http.Header{}}
	if token != "" {
		request.Header = web.Bearer(strings.TrimSpace(token))
	} else if l.user.Username != "" {
		request.SetBasicAuth(l.user.Username, l.user.Password)
	}
	if l.user.As != "" {
		request.Header.Set("Impersonate-User", l.user.As)
		request.Header["Impersonate-Group"] = l.user.AsGroups
	}
	return request.Header
}

func (l *kubeLogin) tlsConfig(ca string, credentials kubeCredentials) (*tls.Config, error) {
	config := &tls.Config{InsecureSkipVerify: l.cluster.Insecure, ServerName: l.cluster.ServerName}
	if ca != "" {
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM([]byte(ca)) {
			return nil, errors.New("the CA is no certificate\ncheck the kubeconfig and cluster_ca_certificate")
		}
	}
	if credentials.ClientCertificateData+credentials.ClientKeyData != "" {
		pair, err := tls.X509KeyPair([]byte(credentials.ClientCertificateData), []byte(credentials.ClientKeyData))
		if err != nil {
			return nil, errors.New("the client's certificate and key are not a matching pair\n" +
				"check the kubeconfig, client_certificate and client_key")
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}
