package store

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"tf-inventory/internal/userfile"
	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/settings"
)

// kubeconfig is a file of that format, or several of them one after the other. The first entry of a name counts.
type kubeconfig struct {
	CurrentContext            string `yaml:"current-context"`
	Contexts, Clusters, Users []kubeEntry
}

// kubeEntry has a name, and one of the three fields after it.
type kubeEntry struct {
	Name    string
	Context struct{ Cluster, User string }
	Cluster kubeCluster
	User    kubeUser
	// dir is that of the entry's file, where its paths start.
	dir string
}

// kubeCluster and kubeUser have each certificate and key as a path, or as data in base64. The data comes first.
type kubeCluster struct {
	Server     string
	CA         string `yaml:"certificate-authority"`
	CAData     string `yaml:"certificate-authority-data"`
	Insecure   bool   `yaml:"insecure-skip-tls-verify"`
	ServerName string `yaml:"tls-server-name"`
	Proxy      string `yaml:"proxy-url"`
}

type kubeUser struct {
	Token, Username, Password string
	TokenFile                 string   `yaml:"tokenFile"`
	Certificate               string   `yaml:"client-certificate"`
	CertificateData           string   `yaml:"client-certificate-data"`
	Key                       string   `yaml:"client-key"`
	KeyData                   string   `yaml:"client-key-data"`
	As                        string   `yaml:"as"`
	AsGroups                  []string `yaml:"as-groups"`
	Exec                      kubeExec
	// AuthProvider is the older way to sign in with OIDC. kubectl keeps a token there.
	AuthProvider struct{ Config map[string]string } `yaml:"auth-provider"`
}

// kubeExec is a program that prints credentials, such as `yc k8s create-token`.
type kubeExec struct {
	APIVersion   string `yaml:"apiVersion"`
	Command      string
	Args         []string
	Env          []kubeVariable
	WantsCluster bool `yaml:"provideClusterInfo"`
}

type kubeVariable struct{ Name, Value string }

// readKubeLogin puts the backend's settings over the kubeconfig's, or over those of the pod in which this runs.
func readKubeLogin(s *settings.Settings) (*kubeLogin, error) {
	l := &kubeLogin{projectDir: s.Dir}
	paths, podsCluster := kubeconfigPaths(s), os.Getenv("KUBERNETES_SERVICE_HOST")
	// A mistyped kubeconfig must not lead to the cluster in which a CI job runs.
	namesNoCluster := len(paths) == 0 && s.String("host") == ""
	if !s.Bool("in_cluster_config") && !namesNoCluster {
		if err := l.takeKubeconfig(s, paths); err != nil {
			return nil, err
		}
	} else if podsCluster != "" {
		const account = "/var/run/secrets/kubernetes.io/serviceaccount/"
		l.cluster.Server = net.JoinHostPort(podsCluster, os.Getenv("KUBERNETES_SERVICE_PORT"))
		l.cluster.CA, l.user.TokenFile = account+"ca.crt", account+"token"
	}
	l.takeSettings(s)
	if l.cluster.Server == "" {
		return nil, errors.New("the kubernetes backend has no cluster\n" +
			"name a kubeconfig that exists in config_path or KUBE_CONFIG_PATH; KUBECONFIG does not count")
	}
	if !strings.Contains(l.cluster.Server, "://") {
		l.cluster.Server = "https://" + l.cluster.Server
	}
	return l, nil
}

func kubeconfigPaths(s *settings.Settings) []string {
	if path := s.String("config_path"); path != "" {
		return []string{path}
	}
	if paths := s.Strings("config_paths"); len(paths) > 0 {
		return paths
	}
	return filepath.SplitList(os.Getenv("KUBE_CONFIG_PATHS"))
}

func (l *kubeLogin) takeKubeconfig(s *settings.Settings, paths []string) error {
	var config kubeconfig
	for _, path := range paths {
		if err := config.add(userfile.Resolve(s.Dir, path)); err != nil {
			return err
		}
	}
	name := cmp.Or(s.String("config_context"), config.CurrentContext)
	context, found := findKubeEntry(config.Contexts, name)
	if !found && name != "" && len(config.Contexts) > 0 {
		return fmt.Errorf("the kubeconfig has no context %q\ncheck config_context and KUBE_CTX", web.Printable(name))
	}
	cluster, _ := findKubeEntry(config.Clusters, cmp.Or(s.String("config_context_cluster"), context.Context.Cluster))
	user, _ := findKubeEntry(config.Users, cmp.Or(s.String("config_context_auth_info"), context.Context.User))
	l.cluster, l.user = cluster.Cluster, user.User
	resolveGiven(cluster.dir, &l.cluster.CA)
	resolveGiven(user.dir, &l.user.Certificate, &l.user.Key, &l.user.TokenFile)
	if strings.Contains(l.user.Exec.Command, "/") {
		resolveGiven(user.dir, &l.user.Exec.Command)
	}
	return nil
}

// add passes over a file that does not exist, as Terraform does.
func (c *kubeconfig) add(path string) error {
	const maxSize = 16 << 20
	data, err := userfile.ReadWhole(path, maxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("reading the kubeconfig: %w\ncheck config_path and KUBE_CONFIG_PATH", err)
	}
	var file kubeconfig
	// The library's error could quote a token.
	if yaml.Unmarshal(userfile.UTF8(data), &file) != nil {
		return fmt.Errorf("%s is no valid kubeconfig\n`kubectl config view` shows where it is wrong", path)
	}
	for _, entries := range [][]kubeEntry{file.Contexts, file.Clusters, file.Users} {
		for i := range entries {
			entries[i].dir = AbsolutePath(filepath.Dir(path))
		}
	}
	c.CurrentContext = cmp.Or(c.CurrentContext, file.CurrentContext)
	c.Contexts = append(c.Contexts, file.Contexts...)
	c.Clusters = append(c.Clusters, file.Clusters...)
	c.Users = append(c.Users, file.Users...)
	return nil
}

func findKubeEntry(entries []kubeEntry, name string) (entry kubeEntry, found bool) {
	return lo.Find(entries, func(entry kubeEntry) bool { return entry.Name == name })
}

// resolveGiven makes each path that is not "" start at dir.
func resolveGiven(dir string, paths ...*string) {
	for _, path := range paths {
		if *path != "" {
			*path = userfile.Resolve(dir, *path)
		}
	}
}

func (l *kubeLogin) takeSettings(s *settings.Settings) {
	inBase64 := func(name string) string { return base64.StdEncoding.EncodeToString([]byte(s.String(name))) }
	l.cluster.Server = cmp.Or(s.String("host"), l.cluster.Server)
	l.cluster.Insecure = s.Bool("insecure") || l.cluster.Insecure
	l.cluster.CAData = cmp.Or(inBase64("cluster_ca_certificate"), l.cluster.CAData)
	l.user.CertificateData = cmp.Or(inBase64("client_certificate"), l.user.CertificateData)
	l.user.KeyData = cmp.Or(inBase64("client_key"), l.user.KeyData)
	l.user.Username = cmp.Or(s.String("username"), l.user.Username)
	l.user.Password = cmp.Or(s.String("password"), l.user.Password)
	l.user.Token = cmp.Or(s.String("token"), l.user.Token)
	if command := s.String("exec.command"); command != "" {
		l.user.Exec = kubeExec{APIVersion: s.String("exec.api_version"), Command: command, Args: s.Strings("exec.args")}
		for name, value := range s.Map("exec.env") {
			l.user.Exec.Env = append(l.user.Exec.Env, kubeVariable{name, value})
		}
	}
}
