//go:build servers

package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"go.yaml.in/yaml/v3"

	"tf-inventory/internal/dev/fakeyandex"
	"tf-inventory/internal/dev/testenv"
)

// pipeline is an applied project, and a runner that has neither tf-inventory nor any key until a job's steps bring
// them.
type pipeline struct {
	*project
	servers site
	cloud   *fakeyandex.Server
	// variables and secrets are what the user sets in the CI service.
	variables, secrets map[string]string
	// sessionToken goes with MinIO's read-only keys, which are temporary ones.
	sessionToken string
}

func newPipeline(t *testing.T, example string) *pipeline {
	p := &pipeline{project: newProject(t, example)}
	p.install("bash", "curl", "sha256sum", "tar", "gzip", "mkdir", "mktemp", "install")
	p.servers = p.newSite()
	p.servers.app.Start(t)
	p.terraform("init")
	p.terraform("apply", "-auto-approve")
	p.variables = map[string]string{}
	p.cloud = fakeyandex.Start(t, fakeyandex.Instance("id0", "folder", "app", "10.0.0.1", "203.0.113.1"))
	p.secrets = map[string]string{
		"SSH_PRIVATE_KEY": p.read(p.home + "/.ssh/id_ed25519"),
		"YC_VIEWER_KEY":   p.cloud.AuthorizedKey(),
	}
	p.publishRelease()
	p.issueReadOnlyKeys()
	p.remove(p.bin+"/tf-inventory", p.home+"/.ssh/id_ed25519")
	p.env = slices.DeleteFunc(p.env, func(entry string) bool {
		return strings.HasPrefix(entry, "AWS_") || strings.HasPrefix(entry, "TF_VAR_")
	})
	return p
}

func (p *pipeline) publishRelease() {
	const name = "tf-inventory_1.0.0_linux_amd64"
	dist := p.in(p.TempDir())
	dist.must(os.Mkdir(dist.path(name), 0o755))
	// A copy, since tar fails on a file that another test links to meanwhile.
	dist.must(os.WriteFile(dist.path(name+"/tf-inventory"), []byte(dist.read(binary)), 0o755))
	dist.run("tar", "--use-compress-program=gzip -1", "-cf", name+".tar.gz", name)
	server := httptest.NewServer(http.FileServer(http.Dir(dist.dir)))
	p.Cleanup(server.Close)
	p.variables["TF_INVENTORY_URL"] = server.URL + "/" + name + ".tar.gz"
	p.variables["TF_INVENTORY_SHA256"] = fmt.Sprintf("%x", sha256.Sum256([]byte(dist.read(name+".tar.gz"))))
}

func (p *pipeline) issueReadOnlyKeys() {
	client := sts.New(sts.Options{BaseEndpoint: &p.minio.Endpoint, Region: p.minio.Region,
		Credentials: credentials.NewStaticCredentialsProvider(p.minio.AccessKey, p.minio.SecretKey, "")})
	role, err := client.AssumeRole(p.Context(), &sts.AssumeRoleInput{
		RoleArn: aws.String("arn:minio:iam:::role/reader"), RoleSessionName: aws.String("reader"),
		Policy: aws.String(`{"Version": "2012-10-17", "Statement": [{"Effect": "Allow",
			"Action": ["s3:GetObject", "s3:ListBucket"], "Resource": ["arn:aws:s3:::*"]}]}`),
	})
	p.must(err)
	keys := role.Credentials
	p.secrets["STATE_READER_KEY_ID"] = *keys.AccessKeyId
	p.secrets["STATE_READER_SECRET"] = *keys.SecretAccessKey
	p.sessionToken = *keys.SessionToken
	reader := p.with("AWS_ACCESS_KEY_ID="+*keys.AccessKeyId, "AWS_SECRET_ACCESS_KEY="+*keys.SecretAccessKey,
		"AWS_SESSION_TOKEN="+p.sessionToken)
	p.contains(reader.in("terraform").exits(1, "terraform", "apply", "-auto-approve"), "AccessDenied")
}

// runner returns the machine for one job: a fresh checkout, with or without Terraform.
func (p *pipeline) runner(hasTerraform bool) *sandbox {
	p.must(os.RemoveAll(p.path("terraform/.terraform")))
	p.must(os.RemoveAll(p.bin + "/terraform"))
	if hasTerraform {
		p.installTerraform()
	}
	return p.with("AWS_SESSION_TOKEN=" + p.sessionToken)
}

func (p *pipeline) parse(name string, into any) {
	p.must(yaml.Unmarshal([]byte(p.read(name)), into))
}

// exercise goes through a pipeline's life, given the names of its static checks and a way to run one job.
func (p *pipeline) exercise(checks []string, runJob func(name string, secrets map[string]string) testenv.Result) {
	job := func(name string, secrets map[string]string, exit int) string {
		p.Helper()
		result := runJob(name, secrets)
		if result.Exit != exit {
			p.Fatalf("job %s: exit %d, want %d\n%s%s", name, result.Exit, exit, result.Stdout, result.Stderr)
		}
		return result.Stdout + result.Stderr
	}
	for _, name := range checks {
		job(name, nil, 0)
	}
	equal(p.sandbox, "deploy", recap(job("deploy", p.secrets, 0)),
		[]string{"production-app-1 : ok=1 changed=1", "production-bastion : ok=1 changed=1"})
	p.wasConfigured(p.servers, "production")

	p.exerciseChange(func() string { return job("change", p.secrets, 0) })

	// The machines so far are terraform_data, which no cloud has. The drift job gets a project with a real type.
	app := machine{
		name: "app", private: "10.0.0.1", public: "203.0.113.1", status: "running", labels: object{"role": "app"},
	}
	p.write("drift/config.yml", "host_keys: pin\n")
	p.in("drift").writeState(nil, app.resource(0))
	p.setenv("TF_INVENTORY_CONFIG="+p.path("drift/config.yml"), "YC_ENDPOINT="+p.cloud.URL)
	p.contains(job("drift", p.secrets, 0), "no differences")
	p.cloud.Change(
		func() { p.cloud.Instances[0] = fakeyandex.Instance("id0", "folder", "app", "10.0.0.1", "203.0.113.2") },
	)
	p.contains(job("drift", p.secrets, 2), "203.0.113.1 -> 203.0.113.2")
	p.setenv("TF_INVENTORY_CONFIG=")

	p.replace("ansible/"+configName, "bastion:", "bastoin:")
	p.contains(job(checks[len(checks)-1], nil, 1), "bastoin")

	p.variables["TF_INVENTORY_SHA256"] = strings.Repeat("0", 64)
	p.contains(job("deploy", p.secrets, 1), "FAILED")
}

// exerciseChange has the job with the keys that may write replace the private machine.
func (p *pipeline) exerciseChange(runJob func() string) {
	p.secrets["STATE_WRITER_KEY_ID"], p.secrets["STATE_WRITER_SECRET"] = p.minio.AccessKey, p.minio.SecretKey
	p.variables["SSH_PUBLIC_KEY"] = strings.TrimSpace(p.publicKey)
	readersToken := p.sessionToken
	p.sessionToken = ""
	p.replace("terraform/machines.tf", "count = var.app_count\n", "count = var.app_count\n\n  triggers_replace = 2\n\n")
	p.contains(runJob(), "ready production-app-1")
	p.sessionToken = readersToken
	p.wasDrained(p.servers.app, p.servers.bastion)
}

type githubStep struct {
	Uses, Run string
	Dir       string `yaml:"working-directory"`
	Env       map[string]string
}

func TestGitHubActions(t *testing.T) {
	p := newPipeline(t, "github-actions")
	var workflow struct {
		Env  map[string]string
		Jobs map[string]struct{ Steps []githubStep }
	}
	var installer struct{ Runs struct{ Steps []githubStep } }
	p.parse(".github/workflows/infra.yml", &workflow)
	p.parse(".github/actions/tf-inventory/action.yml", &installer)
	reference := regexp.MustCompile(`^\$\{\{ (vars|secrets)\.(\w+) }}$`)

	p.exercise([]string{"check"}, func(name string, secrets map[string]string) (total testenv.Result) {
		steps := workflow.Jobs[name].Steps
		hasTerraform := slices.ContainsFunc(steps, func(step githubStep) bool {
			return strings.HasPrefix(step.Uses, "hashicorp/setup-terraform@")
		})
		at := slices.IndexFunc(steps, func(step githubStep) bool {
			return step.Uses == "./.github/actions/tf-inventory"
		})
		contexts := map[string]map[string]string{"vars": p.variables, "secrets": secrets}
		temp := t.TempDir()
		p.write(temp+"/path", "")
		runner := p.runner(hasTerraform).with("RUNNER_TEMP="+temp, "GITHUB_PATH="+temp+"/path")
		for _, step := range slices.Concat(steps[:at], installer.Runs.Steps, steps[at+1:]) {
			shell := runner.in(step.Dir).with("PATH=" + strings.ReplaceAll(p.read(temp+"/path"), "\n", ":") + p.bin)
			for _, env := range []map[string]string{workflow.Env, step.Env} {
				for key, value := range env {
					if match := reference.FindStringSubmatch(value); match != nil {
						value = contexts[match[1]][match[2]]
					}
					shell.setenv(key + "=" + value)
				}
			}
			result := shell.try("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
			total.Stdout += result.Stdout + result.Stderr
			total.Exit = result.Exit
			if total.Exit != 0 {
				break
			}
		}
		return total
	})
}

func TestGitHubWorkflowPassesActionlint(t *testing.T) {
	s := newSandbox(t)
	s.install("actionlint", "shellcheck")
	s.copyExample("github-actions")
	s.write(".git/HEAD", "") // actionlint checks a local action only in a repository
	s.run("actionlint")
}

func TestGitLabCI(t *testing.T) {
	p := newPipeline(t, "gitlab-ci")
	p.must(os.Chmod(p.path("ansible"), 0o777))
	// The sandbox has already what these would fetch.
	p.install("true")
	p.link("pip", p.bin+"/true")
	p.link("apk", p.bin+"/true")
	var file map[string]yaml.Node
	var globals struct{ Variables map[string]string }
	p.parse(".gitlab-ci.yml", &file)
	p.parse(".gitlab-ci.yml", &globals)
	keyFile := filepath.Join(t.TempDir(), "key")
	p.write(keyFile, p.secrets["SSH_PRIVATE_KEY"])
	p.secrets["SSH_PRIVATE_KEY"] = keyFile

	checks := []string{"check-terraform", "check-ansible"}
	p.exercise(checks, func(name string, secrets map[string]string) testenv.Result {
		var job struct {
			Image     yaml.Node
			Variables map[string]string
			Before    []string `yaml:"before_script"`
			Script    []string
		}
		node := file[name]
		p.must(node.Decode(&job))
		runner := p.runner(!strings.HasPrefix(job.Image.Value, "python:")).with("TMPDIR=" + t.TempDir())
		for _, settings := range []map[string]string{p.variables, secrets} {
			for key, value := range settings {
				runner.setenv(key + "=" + value)
			}
		}
		for _, settings := range []map[string]string{globals.Variables, job.Variables} {
			for key, value := range settings {
				expanded := os.Expand(value, func(name string) string { return p.variables[name] + secrets[name] })
				runner.setenv(key + "=" + expanded)
			}
		}
		return runner.try("bash", "-eo", "pipefail", "-c", strings.Join(append(job.Before, job.Script...), "\n"))
	})
}
