package main

import (
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// s3Address is free, since the test has a network of its own.
const s3Address = "127.0.0.1:9000"

// bucket is one on a real S3 server.
type bucket struct {
	t      *testing.T
	client *s3.Client
	name   *string
}

// newBucket starts MinIO, and points the environment's AWS settings at it and at nothing else.
func newBucket(t *testing.T, name string) bucket {
	const user, password = "salient", "only-for-this-test"
	for variable, value := range map[string]string{
		"AWS_ENDPOINT_URL":            "http://" + s3Address,
		"AWS_REGION":                  "us-east-1",
		"AWS_ACCESS_KEY_ID":           user,
		"AWS_SECRET_ACCESS_KEY":       password,
		"AWS_SESSION_TOKEN":           "",
		"AWS_PROFILE":                 "",
		"AWS_CONFIG_FILE":             os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		"AWS_EC2_METADATA_DISABLED":   "true",
		"MINIO_ROOT_USER":             user,
		"MINIO_ROOT_PASSWORD":         password,
		"MINIO_BROWSER":               "off",
		"MINIO_UPDATE":                "off",
		"MINIO_CI_CD":                 "on", // lets it use a disk that is nearly full
	} {
		t.Setenv(variable, value)
	}
	server := exec.CommandContext(t.Context(), "minio", "server", "--quiet", "--address", s3Address,
		"--certs-dir", t.TempDir(), t.TempDir())
	server.Stderr = t.Output()
	check(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the context's end has killed it
	awaitMinIO(t)

	settings, err := config.LoadDefaultConfig(t.Context())
	check(t, err)
	b := bucket{t: t, client: s3.NewFromConfig(settings), name: &name}
	_, err = b.client.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: b.name})
	check(t, err)
	return b
}

func awaitMinIO(t *testing.T) {
	for range 600 {
		answer, err := http.Get("http://" + s3Address + "/minio/health/cluster")
		if err == nil && answer.Body.Close() == nil && answer.StatusCode == http.StatusOK {
			return
		}
		time.Sleep(200 * time.Millisecond)
	}
	t.Fatal("MinIO did not start")
}

// upload copies the files of a folder in dir to the same paths in the bucket.
func (b bucket) upload(dir, folder string) {
	for key, content := range filesIn(b.t, dir, folder) {
		_, err := b.client.PutObject(b.t.Context(), &s3.PutObjectInput{
			Bucket: b.name, Key: new(folder + "/" + key), Body: strings.NewReader(content),
		})
		check(b.t, err)
	}
}

// download copies the objects that have a prefix to the same paths in dir.
func (b bucket) download(dir, prefix string) {
	listed, err := b.client.ListObjectsV2(b.t.Context(), &s3.ListObjectsV2Input{Bucket: b.name, Prefix: &prefix})
	check(b.t, err)
	for _, object := range listed.Contents {
		got, err := b.client.GetObject(b.t.Context(), &s3.GetObjectInput{Bucket: b.name, Key: object.Key})
		check(b.t, err)
		content, err := io.ReadAll(got.Body)
		check(b.t, err)
		check(b.t, got.Body.Close())
		write(b.t, dir, *object.Key, string(content))
	}
}

func TestAJobOnS3(t *testing.T) {
	if _, err := exec.LookPath("minio"); err != nil {
		t.Skip("minio, the S3 server, is not installed")
	}
	if os.Getenv(role) != "isolated" { // remote files need --expose_prism, so the test itself must leave the network
		check(t, buildCLI()) // while modules can still be downloaded
		said, status := as(t, "isolated", ".", "-test.v", "-test.run=^"+t.Name()+"$")
		if status != 0 || !strings.Contains(said, "--- PASS: "+t.Name()) {
			t.Fatal(said)
		}
		return
	}
	dir, b := corpus(t), newBucket(t, "salient")
	check(t, os.Remove(filepath.Join(dir, "in/a.jsonl"))) // the errors of its bad records would name it by its path
	write(t, dir, "in/d 1.jsonl", abstracts("space", 1))
	write(t, dir, "in/d%201.jsonl", abstracts("percent", 2))
	write(t, dir, "in/e#1?.jsonl", abstracts("hash", 1))
	b.upload(dir, "in")
	run := func(status int, output string, more ...string) string {
		t.Helper()
		job := []string{"--expose_prism", "--input", "s3://salient/in/*", "--output", output, "--shard_size", "5"}
		return onBeam(t, dir, status, append(job, more...)...)
	}
	onCLI(t, dir, 0, "digest", "in", "-o", "cli")
	want := onCLI(t, dir, 0, "keyphrases", "in", "--to", "jsonl")
	checkOutput := func(folder string) {
		t.Helper()
		copied := t.TempDir()
		b.download(copied, folder+"/")
		got, _ := joined(t, copied, folder+"/results/*")
		same(t, "results", strings.ReplaceAll(got, "s3://salient/", ""), want)
		got, _ = joined(t, copied, folder+"/digest/terms.csv")
		terms, _ := joined(t, dir, "cli/terms.csv")
		same(t, "terms", got, terms)
		if left, _ := fs.Glob(os.DirFS(copied), folder+"/_resume/*"); len(left) > 0 {
			t.Errorf("the checkpoint outlived the job: %q", left)
		}
	}

	run(0, "s3://salient/fresh")
	checkOutput("fresh")
	says(t, run(exitFailed, "s3://salient/fresh"), "earlier run")

	// Nothing obstructs an object, so the job fails in a local folder, which then moves to the bucket.
	obstruct(t, dir, "out/digest/report.html")
	says(t, run(exitFailed, "out"), "cannot write out/digest")
	check(t, os.Remove(savedShards(t, dir)[0]))
	b.upload(dir, "out")
	says(t, run(exitFailed, "s3://salient/out", "--top", "1"), "Keyphrases.Top")
	says(t, run(0, "s3://salient/out"), ", resumed ")
	checkOutput("out")

	says(t, run(exitFailed, "s3://salient/new", "--model", "s3://salient/none"), "cannot read s3://salient/none")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "mistyped")
	says(t, run(exitFailed, "s3://salient/new"), "SignatureDoesNotMatch")
}
