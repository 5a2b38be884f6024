// Package fakeyandex stands in for Yandex Cloud's API on loopback. Its answers are the API's own protobuf messages,
// so their names and number forms are the real ones. Only tests import it.
package fakeyandex

import (
	"crypto/rand"
	"crypto/rsa"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/yandex-cloud/go-genproto/yandex/cloud/compute/v1"
	"github.com/yandex-cloud/go-genproto/yandex/cloud/compute/v1/instancegroup"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// Token is the only one that the server takes.
const Token = "t1.made-up.Hunter2"

// Server is one cloud. Change its fields only inside [Server.Change] once requests may arrive.
type Server struct {
	URL       string
	Instances []*compute.Instance
	// Groups has the members of each instance group, and Consoles the serial output of each machine.
	Groups   map[string][]*instancegroup.ManagedInstance
	Consoles map[string]string
	// FixedSizes has the size of each instance group that does not scale by itself.
	FixedSizes map[string]int64
	// PageSize is the most that a page has. Latency is added to each answer.
	PageSize int
	Latency  time.Duration
	// Fault, unless it is nil, may give a status with which a request fails.
	Fault func(*http.Request) int

	mutex    sync.Mutex
	requests []string
	key      func() (*rsa.PrivateKey, error)
}

// Start runs a server until the test ends.
func Start(t testing.TB, instances ...*compute.Instance) *Server {
	s := &Server{
		Instances: instances, PageSize: 1000,
		key: sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) }),
	}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Change runs a function while no request is being answered.
func (s *Server) Change(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change()
}

// Requests returns the path and query of each request so far.
func (s *Server) Requests() (requests []string) {
	s.Change(func() { requests = slices.Clone(s.requests) })
	return requests
}

// Instance returns a running machine. Its public address may be "".
func Instance(id, folder, name, private, public string) *compute.Instance {
	address := &compute.PrimaryAddress{Address: private}
	if public != "" {
		address.OneToOneNat = &compute.OneToOneNat{Address: public, IpVersion: compute.IpVersion_IPV4}
	}
	return &compute.Instance{
		Id:                id,
		FolderId:          folder,
		Name:              name,
		ZoneId:            "ru-central1-a",
		Status:            compute.Instance_RUNNING,
		Fqdn:              name + ".ru-central1.internal",
		Resources:         &compute.Resources{Cores: 2, CoreFraction: 20, Memory: 3 << 29},
		NetworkInterfaces: []*compute.NetworkInterface{{Index: "0", SubnetId: "e9b", PrimaryV4Address: address}},
	}
}

// Member returns a running member of an instance group.
func Member(id, name, private string) *instancegroup.ManagedInstance {
	address := &instancegroup.PrimaryAddress{Address: private}
	return &instancegroup.ManagedInstance{
		Id: "member-" + id, InstanceId: id, Name: name, ZoneId: "ru-central1-a",
		Status:            instancegroup.ManagedInstance_RUNNING_ACTUAL,
		NetworkInterfaces: []*instancegroup.NetworkInterface{{Index: "0", PrimaryV4Address: address}},
	}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	var code int
	var answer proto.Message
	var body []byte
	var latency time.Duration
	s.Change(func() {
		s.requests = append(s.requests, r.URL.RequestURI())
		code, answer = s.answer(r)
		if code != http.StatusOK {
			// A careless server repeats the token, so a client must not show this message.
			codes := map[int]int32{400: 3, 401: 16, 403: 7, 404: 5, 429: 8, 500: 13, 503: 14}
			answer = &status.Status{Code: codes[code], Message: "refused: " + r.Header.Get("Authorization")}
		}
		body, _ = protojson.Marshal(answer)
		latency = s.Latency
	})
	select {
	case <-time.After(latency):
	case <-r.Context().Done():
	}
	w.WriteHeader(code)
	_, _ = w.Write(body)
}

func (s *Server) answer(r *http.Request) (int, proto.Message) {
	if s.Fault != nil {
		if code := s.Fault(r); code != 0 {
			return code, nil
		}
	}
	if r.URL.Path == "/iam/v1/tokens" && r.Method == http.MethodPost {
		return s.issueToken(r)
	}
	if r.Header.Get("Authorization") != "Bearer "+Token || r.Method != http.MethodGet {
		return http.StatusUnauthorized, nil
	}
	if r.URL.Path == "/compute/v1/instances" {
		isElsewhere := func(i *compute.Instance) bool { return i.GetFolderId() != r.FormValue("folderId") }
		items, next := page(r, s.PageSize, slices.DeleteFunc(slices.Clone(s.Instances), isElsewhere))
		return http.StatusOK, &compute.ListInstancesResponse{Instances: items, NextPageToken: next}
	}
	for id, members := range s.Groups {
		if r.URL.Path == "/compute/v1/instanceGroups/"+id {
			return http.StatusOK, s.group(id)
		}
		if r.URL.Path == "/compute/v1/instanceGroups/"+id+"/instances" {
			items, next := page(r, s.PageSize, members)
			return http.StatusOK, &instancegroup.ListInstanceGroupInstancesResponse{
				Instances:     items,
				NextPageToken: next,
			}
		}
	}
	id, wantsConsole := strings.CutSuffix(strings.TrimPrefix(r.URL.Path, "/compute/v1/instances/"), ":serialPortOutput")
	place := slices.IndexFunc(s.Instances, func(i *compute.Instance) bool { return i.GetId() == id })
	switch {
	case place < 0:
		return http.StatusNotFound, nil
	case wantsConsole:
		return http.StatusOK, &compute.GetInstanceSerialPortOutputResponse{Contents: s.Consoles[id]}
	}
	return http.StatusOK, s.Instances[place]
}

func (s *Server) group(id string) *instancegroup.InstanceGroup {
	policy := &instancegroup.ScalePolicy{}
	if size, isFixed := s.FixedSizes[id]; isFixed {
		policy.SetFixedScale(&instancegroup.ScalePolicy_FixedScale{Size: size})
	}
	return &instancegroup.InstanceGroup{Id: id, ScalePolicy: policy}
}

func page[T any](r *http.Request, most int, all []T) (items []T, next string) {
	start, _ := strconv.Atoi(r.FormValue("pageToken"))
	size, err := strconv.Atoi(r.FormValue("pageSize"))
	if err != nil {
		size = 100
	}
	end := start + min(size, most)
	if end >= len(all) {
		return all[start:], ""
	}
	return all[start:end], strconv.Itoa(end)
}
