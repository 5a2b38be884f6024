package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/child"
	"tf-inventory/state/backend/internal/settings"
)

// kubernetesBackend keeps each workspace's state in the Secret tfstate-WORKSPACE-SUFFIX, and its lock in a Lease.
type kubernetesBackend struct {
	namespace, suffix string
	login             *kubeLogin
	programs          *child.Runner

	once   sync.Once
	client *web.Client
	err    error
}

// kubeObject has what is needed of a Secret, a Lease, or a list of them.
type kubeObject struct {
	Kind     string
	Metadata struct {
		Labels, Annotations map[string]string
		Continue            string
	}
	Data  struct{ Tfstate []byte }
	Spec  struct{ HolderIdentity string }
	Items []kubeObject
}

// OpenKubernetes opens Terraform's kubernetes backend.
func OpenKubernetes(s *settings.Settings, shared *Shared) (Backend, error) {
	k := &kubernetesBackend{
		suffix:    s.Required("secret_suffix"),
		namespace: cmp.Or(s.String("namespace"), "default"),
		programs:  shared.programs,
	}
	// Both go into the path of a URL.
	for name, value := range map[string]string{"secret_suffix": k.suffix, "namespace": k.namespace} {
		if !IsWorkspaceName(value) {
			s.Fail(name, "is no valid name in Kubernetes")
		}
	}
	var err error
	k.login, err = readKubeLogin(s)
	return k, cmp.Or(s.Err(), err)
}

// get asks for an object in the namespace. The API is "api/v1" or a group's path.
func (k *kubernetesBackend) get(ctx context.Context, api, path string, query url.Values) (kubeObject, error) {
	k.once.Do(func() { k.client, k.err = k.login.connect(ctx, k.programs) })
	if k.err != nil {
		return kubeObject{}, k.err
	}
	request := web.Request{URL: new(*k.client.Origin)}
	request.URL.Path = strings.TrimSuffix(request.URL.Path, "/") + "/" + api + "/namespaces/" + k.namespace + "/" + path
	if query != nil {
		// A list needs only the labels, and would otherwise hold every state.
		const onlyMetadata = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1, application/json"
		request.URL.RawQuery, request.Header = query.Encode(), http.Header{"Accept": {onlyMetadata}}
	}
	var object kubeObject
	response, err := k.client.Do(ctx, request)
	switch {
	case web.Status(err) == http.StatusUnauthorized:
		return object, fmt.Errorf("%w\ncheck the credentials; any kubectl command may renew expired ones", err)
	case web.Status(err) == http.StatusForbidden:
		return object, fmt.Errorf("%w\nthe account needs `get` on the Secret, and for a pattern `list` on secrets", err)
	case err == nil && (json.Unmarshal(response.Body, &object) != nil || object.Kind == ""):
		return object, errors.New("the answer is not that of Kubernetes\ncheck the server, and any proxy on the way")
	}
	return object, err
}

func (k *kubernetesBackend) Workspaces(ctx context.Context) ([]string, error) {
	names, err := web.AllPages(errEndlessListing, func(token string) (names []string, next string, err error) {
		query := url.Values{"labelSelector": {"tfstate=true,tfstateSecretSuffix=" + k.suffix}}
		if token != "" {
			query.Set("continue", token)
		}
		list, err := k.get(ctx, "api/v1", "secrets", query)
		if err == nil && list.Kind != "SecretList" && list.Kind != "PartialObjectMetadataList" {
			err = errNoListing
		}
		for _, secret := range list.Items {
			names = append(names, secret.Metadata.Labels["tfstateWorkspace"])
		}
		return names, list.Metadata.Continue, err
	})
	// Each part of a large state has the same labels.
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !IsWorkspaceName(name) }), err
}

func (k *kubernetesBackend) Object(workspace string) (*Object, error) {
	name := "tfstate-" + workspace + "-" + k.suffix
	location := "Kubernetes Secret " + k.namespace + "/" + name
	return &Object{
		Location: web.Printable(location),
		ID:       location + " at " + k.login.cluster.Server,
		Identity: fmt.Sprint(k.login.user),
		IsListed: true,
		Fetch:    func(ctx context.Context, limit int64) ([]byte, error) { return k.fetch(ctx, name, limit) },
		Applying: func(ctx context.Context) (Apply, error) { return k.applying(ctx, name) },
	}, nil
}

// fetch returns the gzipped state. Terraform splits a large one into NAME, NAME-part-1 and so on.
// The checksum of gzip shows if a part is missing or belongs to another version.
func (k *kubernetesBackend) fetch(ctx context.Context, name string, limit int64) ([]byte, error) {
	secret, err := k.get(ctx, "api/v1", "secrets/"+name, nil)
	if web.Status(err) == http.StatusNotFound || err == nil && len(secret.Data.Tfstate) == 0 {
		return nil, Absent("there is no such state at %s\n"+
			"check secret_suffix, namespace and the context, or run `terraform apply` first",
			web.RedactURL(k.login.cluster.Server))
	}
	whole := secret.Data.Tfstate
	for part := 1; err == nil; part++ {
		if int64(len(whole)) > limit {
			return nil, tooLarge(limit)
		}
		secret, err = k.get(ctx, "api/v1", fmt.Sprintf("secrets/%s-part-%d", name, part), nil)
		// An account that may read one Secret by its name is denied any other, whether that exists or not.
		if web.Status(err) == http.StatusNotFound || IsDenied(err) {
			return whole, nil
		}
		whole = append(whole, secret.Data.Tfstate...)
	}
	return nil, err
}

// applying goes by the holder, since the Lease stays after an unlock.
func (k *kubernetesBackend) applying(ctx context.Context, name string) (Apply, error) {
	lease, err := k.get(ctx, "apis/coordination.k8s.io/v1", "leases/lock-"+name, nil)
	if web.Status(err) == http.StatusNotFound {
		return Apply{}, nil
	}
	if err != nil || lease.Spec.HolderIdentity == "" {
		return Apply{}, err
	}
	return applyOfHeldLock([]byte(lease.Metadata.Annotations["app.terraform.io/lock-info"])), nil
}
