package salient_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/salient/salient"

func goList(t *testing.T, args ...string) []string {
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestImportsRunDownTheLayers(t *testing.T) {
	rows := map[string]int{}
	for i, row := range regexp.MustCompile("(?m)^\\| (`.*?`) \\|").FindAllStringSubmatch(string(must(os.ReadFile("docs/reference/architecture.md"))), -1) {
		for name := range strings.SplitSeq(row[1], ", ") {
			rows[strings.Trim(name, "`")] = i
		}
	}
	layer := func(path string) int {
		if path == module {
			return rows["."]
		}
		for name, row := range rows {
			if strings.HasPrefix(path+"/", module+"/"+name+"/") {
				return row
			}
		}
		t.Fatalf("docs/reference/architecture.md has no layer for %s", path)
		return 0
	}
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
		paths := strings.Fields(line)
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, module) && layer(imported) < layer(paths[0]) {
				t.Errorf("%s imports %s, which is above it", paths[0], imported)
			}
		}
	}
}

func TestTheLibraryLinksNoDoorOrFormat(t *testing.T) {
	unwanted := regexp.MustCompile(`internal/(cli|server|format)|cobra|pdfium|excelize|parquet|prometheus`)
	for _, path := range goList(t, "-deps", ".") {
		if unwanted.MatchString(path) {
			t.Errorf("the library links %s", path)
		}
	}
}
