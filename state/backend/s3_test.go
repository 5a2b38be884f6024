package backend_test

import (
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tf-inventory/internal/dev/testenv"
	"tf-inventory/state/backend"
)

// s3Source names a key in the bucket "bucket". More settings start with a comma.
func s3Source(endpoint, key, more string) source {
	return source{
		StateFile:     "s3://bucket/" + key,
		BackendConfig: config(`{"endpoint":%q,"access_key":"id","secret_key":%q%s}`, endpoint, secret, more),
	}
}

func s3Fault(status int, code string) http.HandlerFunc {
	return answer(status, fmt.Sprintf("<Error><Code>%s</Code><Message>%s</Message></Error>", code, secret))
}

// signer returns the access key and the region with which a request is signed.
func signer(r *http.Request) string {
	_, scope, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
	parts := strings.Split(scope+"//", "/")
	return parts[0] + " " + parts[2]
}

func TestS3OnMinIO(t *testing.T) {
	minio := testenv.StartMinIO(t)
	for key, lineage := range (files{
		"app":                                "app",
		"env:/qa/app":                        "qa",
		"env:/uat/app":                       "uat",
		"env:/qa/other":                      "other",
		"env:/deep/er/app":                   "deeper",
		"bare/app":                           "bare",
		"envs/dev/terraform.tfstate":         "dev",
		"envs/prod/terraform.tfstate":        "prod",
		"envs/prod/terraform.tfstate.tflock": "lock",
		"odd %2F+[k]#":                       "odd",
	}) {
		minio.Put(t, key, []byte(stateOf(lineage)))
	}
	minio.Put(t, "empty", nil)
	setenv(
		t,
		files{
			"AWS_ENDPOINT_URL":      minio.Endpoint,
			"AWS_REGION":            minio.Region,
			"AWS_ACCESS_KEY_ID":     minio.AccessKey,
			"AWS_SECRET_ACCESS_KEY": minio.SecretKey,
		},
	)

	wantStates(
		t,
		"app",
		source{StateFile: "s3://tfstate/app"},
		source{Dir: t.TempDir(), BackendType: "s3", BackendConfig: config(`{"bucket":"tfstate","key":"app"}`)},
	)
	wantStates(t, "odd", source{StateFile: "s3://tfstate/odd %2F+[k]#"})
	wantStates(t, "app qa uat", source{StateFile: "s3://tfstate/app", Workspace: "*"})
	wantStates(t, "other", source{StateFile: "s3://tfstate/other", Workspace: "*"})
	wantStates(
		t,
		"bare app",
		source{StateFile: "s3://tfstate/app", Workspace: "*", BackendConfig: config(`{"workspace_key_prefix":""}`)},
	)
	wantStates(t, "dev prod", source{StateFile: "s3://tfstate/envs/**"})
	if got := wantStates(
		t,
		"dev prod",
		source{StateFile: "s3://tfstate/envs/*/terraform.tfstate"},
	); got[0].Name != "dev" ||
		got[0].Workspace != "" {
		t.Errorf("got %+v", got[0])
	}
	mustRead(
		t,
		options{AllowAbsent: true},
		source{StateFile: "s3://tfstate/nope"},
		source{StateFile: "s3://tfstate/empty"},
	)

	first := options{AllowAbsent: true}
	wantError(t, options{}, source{StateFile: "s3://tfstate/nope"}, "s3://tfstate/nope: ", "NoSuchKey", minio.Endpoint)
	wantError(t, options{}, source{StateFile: "s3://tfstate/empty"}, "the object has no bytes")
	wantError(t, options{}, source{StateFile: "s3://tfstate/empty", Workspace: "*"}, "the object has no bytes")
	wantStates(t, "qa other", source{StateFile: "s3://tfstate/*", Workspace: "qa"})
	wantStates(t, "other", source{StateFile: "s3://tfstate/oth*", Workspace: "*"})
	wantError(t, options{}, source{StateFile: "s3://tfstate/nope", Workspace: "*"}, "matches no workspace")
	wantError(t, options{MaxSize: 10}, source{StateFile: "s3://tfstate/app"}, "--max-state-size")
	wantError(t, first, source{StateFile: "s3://tfstate/x*"}, "matches no object")
	wantError(t, first, source{StateFile: "s3://typo/app"}, "NoSuchBucket")
	wantError(t, first, source{StateFile: "s3://tfstate/app?region=us-west-1"}, `the region, which is "us-west-1"`)
	wantError(t, first, source{StateFile: "s3://tfstate/app?X-Amz-Signature=" + secret}, "takes only")
	wantError(t, first, source{StateFile: "s3://id:" + secret + "/x@tfstate/app"}, "takes no credentials")
	wantError(t, first, source{StateFile: "s3://tfstate"}, "s3://BUCKET/KEY")
	t.Setenv("AWS_SECRET_ACCESS_KEY", secret)
	wantError(t, first, source{StateFile: "s3://tfstate/app"}, "SignatureDoesNotMatch", minio.Endpoint)
}

func TestS3Credentials(t *testing.T) {
	server := serve(t, answer(200, stateOf("s3")))
	sts := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.Form.Get("RoleArn"), "denied") {
			answer(
				403,
				"<ErrorResponse><Error><Code>AccessDenied</Code><Message>"+secret+"</Message></Error></ErrorResponse>",
			)(
				w,
				r,
			)
			return
		}
		fmt.Fprintf(
			w,
			`<%sResponse><%[1]sResult><Credentials><AccessKeyId>%[1]s</AccessKeyId><SecretAccessKey>s</SecretAccessKey>
			<SessionToken>t</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration>
			</Credentials></%[1]sResult></%[1]sResponse>`,
			r.Form.Get("Action"),
		)
	})
	metadata := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Aws-Ec2-Metadata-Token-Ttl-Seconds", "60")
		if !strings.HasSuffix(r.URL.Path, "/role") {
			fmt.Fprint(w, "role")
			return
		}
		fmt.Fprint(
			w,
			`{"Code":"Success","AccessKeyId":"instance","SecretAccessKey":"s","Token":"t",
			"Expiration":"2999-01-01T00:00:00Z"}`,
		)
	})
	setenv(
		t,
		files{
			"AWS_EC2_METADATA_SERVICE_ENDPOINT": metadata.URL,
			"AWS_EC2_METADATA_DISABLED":         "",
			"AWS_ENDPOINT_URL_STS":              sts.URL,
			"AWS_DEFAULT_REGION":                "r",
		},
	)
	const arn, shared = `"arn:aws:iam::123456789012:role/state"`, "shared_credentials_files = [\"creds\"]\n" +
		"shared_config_files = [\"conf\"]\n"
	keys := files{"AWS_ACCESS_KEY_ID": "env", "AWS_SECRET_ACCESS_KEY": secret}
	for name, c := range map[string]struct {
		body             string
		env              files
		want, stsRequest string
		wantError        string
	}{
		"keys in the block": {
			body: "access_key = \"block\"\nsecret_key = \"s\"\nregion = \"ru-central1-a\"",
			env:  keys,
			want: "block ru-central1-a",
		},
		"profile beats env": {body: shared + `profile = "p"`, env: keys, want: "from-p r"},
		"env beats default": {body: shared + `access_key = ""`, env: keys, want: "env r"},
		"AWS_PROFILE":       {body: shared, env: files{"AWS_PROFILE": "p"}, want: "from-p r"},
		"default profile":   {body: `shared_credentials_file = "creds"`, want: "from-default r"},
		"instance metadata": {want: "instance r"},
		"metadata forced on": {
			body: "skip_metadata_api_check = false",
			env:  files{"AWS_EC2_METADATA_DISABLED": "true"},
			want: "instance r",
		},
		"assume_role": {
			body: "assume_role = { role_arn = " + arn + `, external_id = "ext", duration = "1h", tags = { a = "b" } }`,
			env:  keys,
			want: "AssumeRole r", stsRequest: "DurationSeconds=3600&ExternalId=ext",
		},
		"legacy role_arn": {body: "role_arn = " + arn, env: keys, want: "AssumeRole r", stsRequest: "role%2Fstate"},
		"profile's role":  {body: shared + `profile = "role"`, want: "AssumeRole r", stsRequest: "role%2Fprofile"},
		"web identity": {
			body: "assume_role_with_web_identity = { role_arn = " + arn + `, web_identity_token_file = "jwt" }`,
			want: "AssumeRoleWithWebIdentity r", stsRequest: "WebIdentityToken=the-jwt",
		},
		"no metadata":     {body: "skip_metadata_api_check = true", wantError: "no S3 credentials"},
		"no such profile": {body: shared + `profile = "typo"`, wantError: "typo"},
		"half a key":      {body: `secret_key = "` + secret + `"`, wantError: "go together"},
		"bad process":     {body: shared + `profile = "process"`, wantError: "credential_process"},
		"role denied": {
			body:       `role_arn = "arn:aws:iam::123456789012:role/denied"`,
			env:        keys,
			wantError:  "AssumeRole failed: AccessDenied",
			stsRequest: "denied",
		},
	} {
		t.Run(name, func(t *testing.T) {
			setenv(t, c.env)
			s := source{Dir: tree(t, files{
				"main.tf": block(
					"s3",
					fmt.Sprintf(
						"bucket = \"bucket\"\nkey = \"k\"\nendpoints = { s3 = \"%s/base\", sts = \"%s/sts\" }\n%s",
						server.URL,
						sts.URL,
						c.body,
					),
				),
				"creds": "[default]\naws_access_key_id=from-default\naws_secret_access_key=s\n" +
					"[p]\naws_access_key_id=from-p\naws_secret_access_key=s\n",
				"conf": "[profile role]\nsource_profile=p\nrole_arn=arn:aws:iam::123456789012:role/profile\n" +
					"[profile process]\ncredential_process=echo " + secret,
				"jwt": "the-jwt",
			})}
			if c.wantError != "" {
				wantError(t, options{}, s, c.wantError)
			} else {
				wantStates(t, "s3", s)
				if got := server.only(
					t,
				); signer(got) != c.want || got.Method != http.MethodGet ||
					got.URL.Path != "/base/bucket/k" {
					t.Errorf("got %s %s signed by %s, want %s", got.Method, got.URL, signer(got), c.want)
				}
			}
			if c.stsRequest == "" {
				if len(sts.take()) > 0 {
					t.Error("STS was called")
				}
			} else if got := sts.only(t); !strings.Contains(got.Form.Encode(), c.stsRequest) ||
				!strings.HasPrefix(got.URL.Path, "/sts") {
				t.Errorf("STS got %s %s", got.URL, got.Form.Encode())
			}
			if asked := len(metadata.take()) > 0; asked != (c.want == "instance r") {
				t.Errorf("instance metadata was asked: %v", asked)
			}
		})
	}
}

func TestS3Transport(t *testing.T) {
	ca := testenv.NewCertificate()
	server := serveWith(t, ca, tls.NoClientCert, answer(200, stateOf("s3")))
	schemeless := strings.TrimPrefix(server.URL, "https://")
	bundle := tree(t, files{"ca.pem": ca.Text}) + "/ca.pem"
	wantError(t, options{}, s3Source(schemeless, "k", ""), "certificate", "custom_ca_bundle")
	wantError(t, options{}, s3Source(schemeless, "k", `,"custom_ca_bundle":"nope"`), "reading the CA bundle")
	wantStates(t, "s3", s3Source(schemeless, "k", `,"insecure":"true"`))
	wantStates(t, "s3", s3Source(schemeless, "k", fmt.Sprintf(`,"custom_ca_bundle":%q`, bundle)))
	setenv(t, files{"AWS_CONFIG_FILE": tree(t, files{"config": "[default]\nca_bundle = " + bundle}) + "/config"})
	wantStates(t, "s3", s3Source(schemeless, "k", ""))
	server.take()

	key := base64.StdEncoding.EncodeToString(make([]byte, 32))
	setenv(t, files{"AWS_CA_BUNDLE": bundle, "AWS_SSE_CUSTOMER_KEY": key})
	for encrypt, want := range map[bool]string{true: key + " cLyPS3KoaSFGi/joRB3OUQ==", false: " "} {
		wantStates(t, "s3", s3Source(schemeless, "k", fmt.Sprintf(`,"use_lockfile":false,"encrypt":%v`, encrypt)))
		const header = "X-Amz-Server-Side-Encryption-Customer-Key"
		if got := server.only(t).Header; got.Get(header)+" "+got.Get(header+"-MD5") != want {
			t.Errorf("encrypt = %v: got %v", encrypt, got)
		}
	}

	proxy := serve(t, answer(200, stateOf("proxied")))
	for style, want := range (files{"false": "http://bucket.s3.invalid/k", "true": "http://s3.invalid/bucket/k"}) {
		more := fmt.Sprintf(`,"use_lockfile":false,"http_proxy":%q,"use_path_style":%s`, proxy.URL, style)
		wantStates(t, "proxied", s3Source("http://s3.invalid", "k", more))
		if got := proxy.only(t).RequestURI; !strings.HasPrefix(got, want) {
			t.Errorf("asked for %s, want %s", got, want)
		}
	}

	redirecting := serve(t, http.RedirectHandler(proxy.URL, http.StatusTemporaryRedirect).ServeHTTP)
	wantError(t, options{}, s3Source(redirecting.URL, "k", `,"encrypt":true`), "HTTP 307")
	if len(proxy.take()) > 0 {
		t.Error("a redirect was followed")
	}

	regional := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("X-Amz-Bucket-Region", "eu-west-1"); signer(r) != "id eu-west-1" {
			s3Fault(301, "PermanentRedirect")(w, r)
			return
		}
		fmt.Fprint(w, stateOf("eu"))
	})
	wantStates(t, "eu", s3Source(regional.URL, "k", ""))
	wantError(t, options{}, s3Source(regional.URL, "k", `,"region":"us-east-1"`), "PermanentRedirect")
	denying := serve(t, s3Fault(403, "AccessDenied"))
	wantError(
		t,
		options{AllowAbsent: true},
		s3Source(denying.URL, "k", ""),
		"s3://bucket/k: AccessDenied",
		denying.URL,
		"s3:GetObject",
	)
	wantError(t, options{}, s3Source(denying.URL, "*", ""), "s3:ListBucket")
	const closed = "http://127.0.0.1:1"
	wantError(t, options{}, s3Source(closed, "k", `,"max_retries":0`), closed, "refused")
}

func TestS3Lock(t *testing.T) {
	t.Parallel()
	const apply = `{"Operation":"OperationTypeApply","Who":"ann@box\u001b","Created":"2026-01-02T03:04:05.6Z"}`
	locked := func(lock http.HandlerFunc, times int32) source {
		var asked atomic.Int32
		return s3Source(serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch isLock := strings.HasSuffix(r.URL.Path, "/k.tflock"); {
			case isLock && asked.Add(1) <= times:
				lock(w, r)
			case isLock:
				s3Fault(404, "NoSuchKey")(w, r)
			case asked.Load() <= times:
				fmt.Fprint(w, stateOf("halfway"))
			default:
				fmt.Fprint(w, stateOf("done"))
			}
		}).URL, "k", `,"use_lockfile":true`)
	}
	applying := locked(answer(200, apply), 1000)
	const warning = "an apply is running, started by ann@box  at 2026-01-02 03:04:05 UTC"
	if got := mustRead(t, warnOnLock, applying)[0].Applying; got != warning {
		t.Errorf("got %q", got)
	}
	wantError(t, options{OnLock: backend.FailOnLock}, applying, "ann@box", "on_lock")
	wantError(t, options{OnLock: backend.WaitOnLock, Timeout: time.Second}, applying, "ann@box", "raise --timeout")
	if got := mustRead(t, options{
		OnLock: backend.WaitOnLock,
	}, locked(answer(200, apply), 2))[0]; got.State.Lineage != "done" ||
		got.Applying != "" {
		t.Errorf("after waiting got %+v", got)
	}
	if got := mustRead(t, options{OnLock: backend.IgnoreLock}, applying)[0].Applying; got != "" {
		t.Errorf("got %q", got)
	}
	mustRead(t, options{OnLock: backend.FailOnLock},
		locked(answer(200, `{"Operation":"OperationTypePlan"}`), 1000), locked(s3Fault(403, "AccessDenied"), 1000))
}

// BenchmarkS3 reads states from a server that takes 50 ms to answer.
func BenchmarkS3(b *testing.B) {
	server := serve(b, func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(50 * time.Millisecond)
		fmt.Fprint(w, stateOf("slow"))
	})
	for _, count := range []int{1, 20} {
		b.Run(fmt.Sprint(count, " states"), func(b *testing.B) {
			var sources []source
			for i := range count {
				sources = append(sources, s3Source(server.URL, fmt.Sprint("k", i), ""))
			}
			for b.Loop() {
				mustRead(b, options{}, sources...)
			}
		})
	}
}

func TestS3EndpointOrder(t *testing.T) {
	server := serve(t, answer(200, stateOf("s3")))
	setenv(t, files{"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": secret})
	wantEndpoint := func(want string, s source) {
		t.Helper()
		wantStates(t, "s3", s)
		requests := server.take()
		if got := requests[len(requests)-1].URL.Path; got != "/"+want+"/bucket/k" {
			t.Errorf("asked for %s, want the endpoint %s", got, want)
		}
	}
	for _, name := range []string{"AWS_ENDPOINT_URL", "AWS_S3_ENDPOINT", "AWS_ENDPOINT_URL_S3"} {
		t.Setenv(name, server.URL+"/"+name)
		wantEndpoint(name, source{StateFile: "s3://bucket/k"})
	}

	older := fmt.Sprintf("endpoint = \"%s/older/\"\n", server.URL)
	newer := fmt.Sprintf("endpoints = { s3 = \"%s/newer\" }\n", server.URL)
	dir := tree(t, files{"older": older, "newer": newer, "both": older + newer})
	with := func(names ...string) source {
		return source{Dir: dir, StateFile: "s3://bucket/k", BackendConfigFiles: names}
	}
	wantEndpoint("newer", with("older", "newer"))
	wantEndpoint("older", with("newer", "older"))
	wantError(t, options{}, with("both"), "contradicts")
}

func TestS3SaysWhenAStateWasWritten(t *testing.T) {
	written := time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Last-Modified", written.Format(http.TimeFormat))
		answer(http.StatusOK, stateOf("app"))(w, r)
	})
	snapshots := mustRead(t, options{OnLock: backend.IgnoreLock}, s3Source(server.URL, "app", ""))
	if got := snapshots[0].State.Written; !got.Equal(written) {
		t.Errorf("it was written at %v", got)
	}
}
