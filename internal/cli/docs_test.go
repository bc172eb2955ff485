package cli

import (
	"cmp"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

func TestTheManualHasEveryFlag(t *testing.T) {
	a := &app{}
	pages := map[*cobra.Command]string{a.digestCommand(): "guides/digest.md"}
	for _, cmd := range a.jobCommands() {
		pages[cmd] = "reference/cli.md"
	}
	for cmd, name := range pages {
		page, err := os.ReadFile("../../docs/" + name)
		if err != nil {
			t.Fatal(err)
		}
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if !regexp.MustCompile("`--" + f.Name + "[ `]").Match(page) {
				t.Errorf("%s --%s is not described", cmd.Name(), f.Name)
			}
		})
	}
}

// The commands that are shown without their output are not run, but their subcommands and flags can be checked.
func TestTheManualsCommandsParse(t *testing.T) {
	command := regexp.MustCompile(`(?m)^salient ([^\[|#>\n]*)(?:#.*)?$`)
	for _, page := range manual(t) {
		for _, line := range command.FindAllStringSubmatch(string(page.source), -1) {
			cmd, args, err := (&app{}).rootCommand().Find(shellWords(line[1]))
			if err == nil {
				err = cmd.ParseFlags(args)
			}
			if err != nil && !strings.Contains(err.Error(), "there is no such file") || !cmd.HasParent() {
				t.Errorf("%s: salient %s: %v", page.path, line[1], err)
			}
		}
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	for _, page := range manual(t) {
		for _, link := range page.links(t) {
			if _, err := os.Stat(filepath.Join(repository, link.Path)); err != nil {
				t.Errorf("%s links to %s, which does not exist", page.path, link.Path)
			} else if link.Fragment != "" && !slices.Contains(readManualPage(t, link.Path).anchors(), link.Fragment) {
				t.Errorf("%s links to %s, which has no heading #%s", page.path, link.Path, link.Fragment)
			}
		}
	}
}

func TestTheManualsIndexHasEveryPage(t *testing.T) {
	listed := map[string]bool{}
	for _, link := range readManualPage(t, "docs/README.md").links(t) {
		listed[link.Path] = true
	}
	for _, page := range manual(t) {
		inFolderOfDocs := filepath.Dir(filepath.Dir(page.path)) == "docs"
		if inFolderOfDocs && !listed[page.path] {
			t.Errorf("docs/README.md does not link to %s", page.path)
		}
	}
}

const repository = "../.."

// A manualPage is a parsed Markdown file. Its path starts from the root of the repository.
type manualPage struct {
	path   string
	source []byte
	root   ast.Node
}

func manual(t *testing.T) (pages []manualPage) {
	patterns := []string{"*.md", "docs/*.md", "docs/guides/*.md", "docs/reference/*.md", "docs/papers/*.md"}
	for _, pattern := range patterns {
		paths, _ := fs.Glob(os.DirFS(repository), pattern)
		if len(paths) == 0 {
			t.Fatalf("no page matches %s", pattern)
		}
		for _, path := range paths {
			pages = append(pages, readManualPage(t, path))
		}
	}
	return pages
}

func readManualPage(t *testing.T, path string) manualPage {
	source, err := os.ReadFile(filepath.Join(repository, path))
	if err != nil {
		t.Fatal(err)
	}
	parser := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()
	return manualPage{filepath.FromSlash(path), source, parser.Parse(text.NewReader(source))}
}

// links returns the page's relative links and pictures, with paths that start from the root of the repository.
func (p manualPage) links(t *testing.T) (links []*url.URL) {
	var destinations []string
	for _, link := range descendants[*ast.Link](p.root) {
		destinations = append(destinations, string(link.Destination))
	}
	for _, image := range descendants[*ast.Image](p.root) {
		destinations = append(destinations, string(image.Destination))
	}
	for _, destination := range destinations {
		link, err := url.Parse(destination)
		if err != nil {
			t.Fatalf("%s: %v", p.path, err)
		}
		if !link.IsAbs() {
			link.Path = filepath.Join(filepath.Dir(p.path), cmp.Or(link.Path, filepath.Base(p.path)))
			links = append(links, link)
		}
	}
	return links
}

// anchors returns the names that GitHub gives to the page's headings.
func (p manualPage) anchors() (anchors []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range descendants[*ast.Heading](p.root) {
		title := punctuation.ReplaceAllString(string(heading.Lines().Value(p.source)), "")
		anchors = append(anchors, strings.ToLower(strings.ReplaceAll(title, " ", "-")))
	}
	return anchors
}

// descendants returns the nodes of type N beneath a node, in the order of the page.
func descendants[N ast.Node](parent ast.Node) (nodes []N) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		if node, ok := child.(N); ok {
			nodes = append(nodes, node)
		}
		nodes = append(nodes, descendants[N](child)...)
	}
	return nodes
}

func shellWords(line string) (words []string) {
	for _, word := range regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`).FindAllString(line, -1) {
		words = append(words, strings.Trim(word, `"'`))
	}
	return words
}
