package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient/distributed/internal/loopback"
	"github.com/salient/salient/internal/digest/render"
)

// The tests that run a pipeline are all in this package, because a program with Beam in it is slow to link. This
// variable makes the test binary the command, a user's own pipeline, or a test whose only network is loopback.
const role = "SALIENT_BEAM_TEST_ROLE"

// binDir holds the salient command, once a test has needed it. A test that runs itself again hands it on.
var binDir string

const binDirVariable = "SALIENT_BEAM_TEST_BIN"

func TestMain(m *testing.M) {
	switch os.Getenv(role) {
	case "command":
		main()
		if !loopback.Only() {
			panic("prism ran with a network beyond loopback")
		}
	case "library":
		if err := ownPipeline(context.Background()); err != nil {
			exit(exitFailed, err)
		}
	case "isolated":
		if err := loopback.Enter(); err != nil {
			exit(exitFailed, err)
		}
		binDir = os.Getenv(binDirVariable)
		m.Run()
	default:
		var err error
		if binDir, err = os.MkdirTemp("", "salient-bin-"); err != nil {
			panic(err)
		}
		defer os.RemoveAll(binDir)
		m.Run()
	}
}

// as runs the test binary in a role, in a folder, and returns what it says and its exit status.
func as(t *testing.T, what, dir string, args ...string) (string, int) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("prism is kept off the network by a namespace, which only Linux has")
	}
	self, err := os.Executable()
	check(t, err)
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), role+"="+what, binDirVariable+"="+binDir)
	said, _ := cmd.CombinedOutput()
	return string(said), cmd.ProcessState.ExitCode()
}

func onBeam(t *testing.T, dir string, status int, args ...string) string {
	t.Helper()
	said, got := as(t, "command", dir, args...)
	if got != status {
		t.Fatalf("salient-beam %s: exit status %d, want %d\n%s", strings.Join(args, " "), got, status, said)
	}
	return said
}

var buildCLI = sync.OnceValue(func() error {
	cmd := exec.Command("go", "build", "-o", binDir, "./cmd/salient")
	cmd.Dir = "../../.."
	if said, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, said)
	}
	return nil
})

// onCLI runs the real salient command and returns its output.
func onCLI(t *testing.T, dir string, status int, args ...string) string {
	t.Helper()
	check(t, buildCLI())
	var said bytes.Buffer
	cmd := exec.CommandContext(t.Context(), filepath.Join(binDir, "salient"), args...)
	cmd.Dir, cmd.Stderr = dir, &said
	out, _ := cmd.Output()
	if got := cmd.ProcessState.ExitCode(); got != status {
		t.Fatalf("salient %s: exit status %d, want %d\n%s", strings.Join(args, " "), got, status, &said)
	}
	return string(out)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same(t *testing.T, what, got, want string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" || want == "" {
		t.Errorf("%s (-CLI +Beam):\n%s", what, diff)
	}
}

// says is given exact counters only for a job of one shard. Prism loses a count if two bundles end at the same time.
func says(t *testing.T, said, want string) {
	t.Helper()
	if !strings.Contains(said, want) {
		t.Errorf("want %q in:\n%s", want, said)
	}
}

func write(t *testing.T, dir, file, content string) {
	t.Helper()
	path := filepath.Join(dir, file)
	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.WriteFile(path, []byte(content), 0o666))
}

// filesIn returns the content of every file in a folder of dir, by its path within that folder.
func filesIn(t *testing.T, dir, folder string) map[string]string {
	t.Helper()
	root := os.DirFS(filepath.Join(dir, folder))
	files := map[string]string{}
	check(t, fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(root, path)
		files[path] = string(content)
		return err
	}))
	return files
}

// tree returns the paths and the contents of a folder's files as one text.
func tree(t *testing.T, dir, folder string) string {
	t.Helper()
	files := filesIn(t, dir, folder)
	var all strings.Builder
	for _, path := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(&all, "== %s\n%s\n", path, files[path])
	}
	return all.String()
}

// joined returns the files that match, in order, and how many they are.
func joined(t *testing.T, dir, glob string) (string, int) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, glob))
	check(t, err)
	var all strings.Builder
	for _, path := range paths {
		data, err := os.ReadFile(path)
		check(t, err)
		all.Write(data)
	}
	return all.String(), len(paths)
}

// abstracts returns lines of JSON, whose ids have a prefix, or which have no ids if that is empty.
func abstracts(prefix string, n int) string {
	texts := []string{
		"We grew carbon nanotubes (CNTs) by chemical vapour deposition for hydrogen storage.",
		"Noble metals such as gold and platinum were imaged by scanning electron microscopy (SEM).",
		"🎉 Cafe\u0301 walls of reinforced concrete were studied by SEM and finite element analysis.",
		"Convolutional neural networks improve image segmentation of one carbon nanotube.",
		"",
	}
	var b strings.Builder
	for i := range n {
		id := ""
		if prefix != "" {
			id = fmt.Sprintf(`"id":"%s%d",`, prefix, i)
		}
		fmt.Fprintf(&b, `{%s"title":"Note %d","year":%d,"text":"%s %s"}`+"\n", id, i, 2020+i%3, texts[i%5], texts[i%4])
	}
	return b.String()
}

// corpus makes a folder whose in/ has three shards: JSONL with two bad records, gzipped JSONL without ids, and Parquet.
func corpus(t *testing.T) string {
	dir := t.TempDir()
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	_, err := z.Write([]byte(abstracts("", 7)))
	check(t, err)
	check(t, z.Close())
	check(t, os.Mkdir(filepath.Join(dir, "in"), 0o777))
	for name, content := range map[string]string{
		"in/a.jsonl":    abstracts("a", 12) + "{broken\n" + `{"id":7,"text":null}` + "\n" + `{"id":8,"text":"Laser ablation."}`,
		"in/b.jsonl.gz": packed.String(),
		"in/_SUCCESS":   "",
		"c.jsonl":       abstracts("c", 9),
	} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	onCLI(t, dir, 0, "emphasize", "c.jsonl", "-o", "in/c.parquet")
	return dir
}

// splitBad parts the lines of the CLI's results into the good and the bad.
func splitBad(results string) (good, bad string) {
	for line := range strings.Lines(results) {
		if strings.Contains(line, `"error":`) {
			bad += line
		} else {
			good += line
		}
	}
	return good, bad
}

func sameDigest(t *testing.T, dir, beam, cli string) {
	t.Helper()
	for _, file := range render.Files() {
		got, _ := joined(t, dir, beam+"/"+file.Name)
		want, _ := joined(t, dir, cli+"/"+file.Name)
		same(t, file.Name, got, want)
	}
	for _, stream := range render.Streams {
		got, _ := joined(t, dir, beam+"/"+stream.Name+"/*")
		want, _ := joined(t, dir, cli+"/"+stream.File)
		if filepath.Ext(stream.File) == ".csv" { // each shard has the header
			header, _, _ := strings.Cut(want, "\n")
			got = header + "\n" + strings.ReplaceAll(got, header+"\n", "")
		}
		same(t, stream.File, got, want)
	}
}

func TestKeyphrasesAndTheirDigestEqualTheCLIs(t *testing.T) {
	dir := corpus(t)
	onCLI(t, dir, 1, "keyphrases", "in", "--top", "3", "--offsets", "utf16", "-o", "cli.jsonl")
	onCLI(t, dir, 1, "digest", "in", "--offsets", "utf16", "-o", "cli")
	said := onBeam(t, dir, exitFailed, "--input", "in/*", "--output", "out", "--shard_size", "5", "--top", "3", "--offsets", "utf16")
	says(t, said, "out/bad")

	all, _ := joined(t, dir, "cli.jsonl")
	good, bad := splitBad(all)
	results, shards := joined(t, dir, "out/results/*")
	if same(t, "results", results, good); shards != 3+2+2 {
		t.Errorf("%d shards", shards)
	}
	failed, _ := joined(t, dir, "out/bad/*")
	same(t, "bad records", failed, bad)
	sameDigest(t, dir, "out/digest", "cli")
	if merges, _ := joined(t, dir, "out/digest/duplicates.csv"); !strings.Contains(merges, "\nmerged,") {
		t.Errorf("the files share papers, and none is merged:\n%s", merges)
	}

	if said := onBeam(t, dir, exitFailed, "--input", "in/*", "--output", "out"); !strings.Contains(said, "earlier run") {
		t.Errorf("a second run into the folder said: %s", said)
	}
}

func TestParquetResultsAndADigestOfThem(t *testing.T) {
	dir := corpus(t)
	onBeam(t, dir, 0, "--input", "in/c.parquet", "--output", "out", "--to", "parquet", "--no_digest")
	want := onCLI(t, dir, 0, "keyphrases", "in/c.parquet", "--to", "parquet")
	got, _ := joined(t, dir, "out/*/*")
	same(t, "Parquet", got, want)

	const thesaurus = "label\treplace by\ttype\nplatinum\tnoble metals\tmetal\nwalls\t\tpart\n"
	check(t, os.WriteFile(filepath.Join(dir, "t.txt"), []byte(thesaurus), 0o666))
	options := []string{"--never", "gold", "--terms", "8", "--thesaurus", "t.txt", "--having", "SEM,walls", "--pairs", "metal,part", "--period", "2"}
	onBeam(t, dir, 0, append([]string{"--job", "digest", "--input", "out/results", "--output", "again"}, options...)...)
	onCLI(t, dir, 0, append([]string{"digest", "out/results", "-o", "cli"}, options...)...)
	sameDigest(t, dir, "again/digest", "cli")
}

func TestEmphasisEqualsTheCLIs(t *testing.T) {
	dir := corpus(t)
	if said := onBeam(t, dir, 0, "--job", "emphasis", "--input", "in/b.*", "--output", "out", "--top", "2"); strings.Contains(said, "INFO") {
		t.Errorf("prism's log was shown without --verbose:\n%s", said)
	}
	got, _ := joined(t, dir, "out/*/*")
	same(t, "results", got, onCLI(t, dir, 0, "emphasize", "in/b.jsonl.gz", "--top", "2", "--to", "jsonl"))
}

func TestARecordWithoutKeywordsKeepsItsEmptyList(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "in.jsonl", `{"id":"a","text":"."}`)
	mend := obstruct(t, dir, "out/results/part-000000-00000.jsonl")
	onBeam(t, dir, exitFailed, "--input", "in.jsonl", "--output", "out", "--no_digest")
	mend()
	says(t, onBeam(t, dir, 0, "--input", "in.jsonl", "--output", "out", "--no_digest"), "resumed 1, marked 0")
	got, _ := joined(t, dir, "out/*/*")
	says(t, got, `"keywords":[]`)
	same(t, "results", got, onCLI(t, dir, 0, "keyphrases", "in.jsonl", "--to", "jsonl"))
}

func TestARecordThatTheModelRefusesKeepsItsCode(t *testing.T) {
	dir := t.TempDir()
	const french = "Les feux de forêt ont détruit une grande partie des pins dans le sud de la France cet été."
	write(t, dir, "in.jsonl", `{"id":"fr","text":"`+french+`"}`+"\n{broken\n"+abstracts("en", 1))
	says(t, onBeam(t, dir, exitFailed, "--input", "in.jsonl", "--output", "out", "--no_digest"), "read 2, marked 1, bad 2; batches 1, model loads 1")
	got, _ := joined(t, dir, "out/bad/*")
	says(t, got, `"code":"unsupported_language"`)
	_, want := splitBad(onCLI(t, dir, 1, "keyphrases", "in.jsonl", "--to", "jsonl"))
	same(t, "bad records", got, want)
}

func TestAnEmptyCorpusGetsADigest(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "in.jsonl"), nil, 0o666))
	onBeam(t, dir, 0, "--input", "in.jsonl", "--output", "out")
	got, _ := joined(t, dir, "out/digest/digest.json")
	same(t, "digest", got, onCLI(t, dir, 0, "digest", "in.jsonl", "--to", "json"))
}

func TestMistakesAreExplained(t *testing.T) {
	dir := corpus(t)
	for _, test := range []struct {
		args   string
		status int
		want   string
	}{
		{"--input in", exitUsage, "give --input and --output"},
		{"--output out --input in/a.jsonl in/b.jsonl.gz", exitUsage, "put quotes around"},
		{"--input in --output out --job train", exitUsage, `--job is "train"`},
		{"--input in --output out --to brat", exitUsage, "use jsonl or parquet"},
		{"--input in --output out --top -1", exitUsage, "top is -1"},
		{"--input in --output out --labels a,,b", exitUsage, "none of them empty"},
		{"--input in --output out --job keywords --labels a", exitUsage, "--labels does not go with --job keywords"},
		{`--input none/* --output out --job keywords --labels {"team":"a"}`, exitFailed, "no file matches"}, // Dataflow's
		{"--input in --output out --job emphasis --style loud", exitUsage, "poster, slide, prose or speech"},
		{"--input in --output out[1]", exitUsage, "without *, ? or ["},
		{"--input none/* --output out", exitFailed, "no file matches none/*"},
		{"--input memfs://in --output out", exitFailed, "--expose_prism"},
		{"--input in --output out --model missing.safetensors", exitFailed, "cannot load the model missing.safetensors"},
	} {
		if said := onBeam(t, dir, test.status, strings.Fields(test.args)...); !strings.Contains(said, test.want) {
			t.Errorf("%s: want %q in:\n%s", test.args, test.want, said)
		}
	}
}
