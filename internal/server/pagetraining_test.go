package server

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/salient/salient/text"
)

// program is the real binary, in a folder in which its commands run.
type program struct {
	t   *testing.T
	dir string
}

func buildProgram(t *testing.T) program {
	p := program{t, t.TempDir()}
	folder := p.dir + string(filepath.Separator)
	build := exec.CommandContext(t.Context(), "go", "build", "-o", folder, "../../cmd/salient")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return p
}

// command takes a line as the page shows it.
func (p program) command(line string) *exec.Cmd {
	args := strings.Fields(line)
	cmd := exec.CommandContext(p.t.Context(), filepath.Join(p.dir, args[0]), args[1:]...)
	cmd.Dir = p.dir
	cmd.Env = append(os.Environ(), "SALIENT_TOKEN=")
	return cmd
}

// serve runs the command on a free port until the test ends, and returns its URL.
func (p program) serve(line string) string {
	cmd := p.command(line + " --addr 127.0.0.1:0")
	log, err := cmd.StderrPipe()
	check(p.t, err)
	check(p.t, cmd.Start())
	p.t.Cleanup(func() { _ = cmd.Wait() })
	first, _ := bufio.NewReader(log).ReadBytes('\n')
	var listening struct{ URL string }
	if json.Unmarshal(first, &listening) != nil || listening.URL == "" {
		p.t.Fatalf("%s said: %s", line, first)
	}
	return listening.URL
}

// learn does as the footer says: it downloads the corrections, trains on them, and serves the model.
func (p program) learn(b tab, job text.Job) (url string) {
	name := string(job) + "-corrections.jsonl"
	b.click("#corrections-save")
	check(p.t, os.WriteFile(filepath.Join(p.dir, name), []byte(b.downloaded(name)), 0o600))
	train := b.eval(`$("#corrections-command").textContent`)
	if out, err := p.command(train).CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v\n%s", train, err, out)
	}
	return p.serve(b.eval(`$("#serve-command").textContent`))
}

// The corrections are made so that they change the built-in model's answers, whatever those are.
func TestCorrectionsComeBackFromATrainedModel(t *testing.T) {
	if testing.Short() {
		t.Skip("it trains the built-in model twice")
	}
	const (
		slogan     = "Fresh bread is in the oven"
		stressedIn = `$$('.word[aria-pressed="true"] .letters').map((e) => e.textContent)`
		phrasesIn  = `$$("#passage [role=button]").map((m) => m.ariaLabel.replace(/, score.*/, ""))`
	)
	abstracts := []struct{ text, word string }{
		{"We grew zinc oxide yesterday.", "yesterday"},
		{"Annealing ends tomorrow.", "tomorrow"},
	}
	b := openBrowser(t)
	p := buildProgram(t)
	b.visit(p.serve("salient serve"))

	b.enter("#emphasis-text", slogan)
	b.reads(".letters", strings.Fields(slogan)...)
	b.click(`.word[aria-pressed="false"]`)
	wantStress := b.eval(stressedIn)
	emphasisURL := p.learn(b, text.Emphasis)

	b.open(text.Keyphrases)
	var wantPhrases []string
	for _, a := range abstracts {
		b.enter("#keyphrases-text", a.text)
		b.reads("#passage", a.text)
		b.typeIn("#add-text", a.word+kb.Enter)
		b.sees("true", `$(%s) !== null`, phrase(a.word))
		b.click(phrase(a.word))
		b.typeIn("#editor form input", "Day"+kb.Enter)
		b.sees("true", phrasesIn+`.includes(%s)`, a.word+", Day")
		wantPhrases = append(wantPhrases, b.eval(phrasesIn))
	}
	keyphrasesURL := p.learn(b, text.Keyphrases)

	fresh := openBrowser(t)
	fresh.visit(emphasisURL)
	fresh.reads("#corrections-count", "Your corrections")
	fresh.enter("#emphasis-text", slogan)
	fresh.sees(wantStress, stressedIn)

	fresh.visit(keyphrasesURL + "/#/keyphrases")
	fresh.reads("#corrections-count", "Your corrections")
	for i, a := range abstracts {
		fresh.enter("#keyphrases-text", a.text)
		fresh.sees(wantPhrases[i], phrasesIn)
	}
}
