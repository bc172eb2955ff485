package cli

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/render"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/card"
	"github.com/salient/salient/internal/format/document/ssml"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/format/table/csv"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/study"
	studyreport "github.com/salient/salient/internal/study/report"
	"github.com/salient/salient/text"
)

var promise = flag.Bool("promise", false, "add what has become public to api.txt")

func TestWhatIsPublicIsPromised(t *testing.T) {
	const record = "../../api.txt"
	public := slices.Concat(
		flagsOf((&app{}).rootCommand()),
		routes(t),
		exported(t, ".", "salient"),
		exported(t, "text", "text"),
		exported(t, "distributed", "distributed"),
	)
	public = slices.Concat(public, columns(t), namesInSource(t))
	for flag, values := range map[string][]string{"theme": card.Themes(), "size": card.Sizes(), "dialect": ssml.Dialects()} {
		for _, value := range values {
			public = append(public, "value --"+flag+" "+value)
		}
	}
	for name, result := range map[string]any{
		"eval emphasis": study.EmphasisScores{}, "eval keyphrases": study.KeyphraseScores{}, "eval keywords": study.KeywordScores{},
		"compare": study.Comparisons{}, "digest": digest.Digest{}, "report": studyreport.Report{},
	} {
		public = append(public, jsonFields("json "+name, reflect.TypeOf(result), nil)...)
	}
	for _, row := range jobs.All {
		job := row.Name
		for _, option := range row.Options(&jobs.Options{}) {
			public = append(public, "cli salient-beam --"+option.Name)
		}
		for _, recipe := range recipesOf(t, job) {
			public = append(public, fmt.Sprint("recipe ", job, " ", recipe))
		}
		for _, f := range registry.Readers(row.Marks) {
			public = append(public, fmt.Sprint("format ", job, " from ", f.Name))
		}
		for _, f := range registry.Writers(row.Marks) {
			public = append(public, fmt.Sprint("format ", job, " to ", f.Name))
		}
	}
	content, err := os.ReadFile(record)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' })
	if *promise {
		promised = slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, public))))
		if err := os.WriteFile(record, []byte(strings.Join(promised, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, line := range promised {
		if !slices.Contains(public, line) {
			t.Errorf("a promise is broken: %s", line)
		}
	}
	for _, line := range public {
		if !slices.Contains(promised, line) {
			t.Errorf("this is new; if it is to stay for good, run this test with -promise: %s", line)
		}
	}
}

func flagsOf(cmd *cobra.Command) []string {
	lines := []string{"cli " + cmd.CommandPath()}
	for _, alias := range cmd.Aliases {
		lines = append(lines, "cli "+cmd.Parent().CommandPath()+" "+alias)
	}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		if lines = append(lines, "cli "+cmd.CommandPath()+" --"+f.Name); f.Shorthand != "" {
			lines = append(lines, "cli "+cmd.CommandPath()+" -"+f.Shorthand)
		}
	})
	for _, sub := range cmd.Commands() {
		lines = append(lines, flagsOf(sub)...)
	}
	return lines
}

// columns lists those of every table that is written, with their places.
func columns(t *testing.T) (lines []string) {
	add := func(name string, write func(io.Writer) error) {
		var out strings.Builder
		if err := write(&out); err != nil {
			t.Fatal(err)
		}
		for i, column := range strings.Split(strings.TrimSpace(out.String()), ",") {
			lines = append(lines, fmt.Sprint("csv ", name, " ", i+1, " ", column))
		}
	}
	for _, row := range jobs.All {
		job := row.Name
		add(string(job), func(out io.Writer) error {
			w, err := csv.Commas.NewWriter(out, format.WriteOptions{Marks: row.Marks})
			return errors.Join(err, w.Close())
		})
	}
	empty := &digest.Digest{PairTypes: [2]string{text.Task, text.Process}}
	for _, file := range render.Files() {
		if name, isTable := strings.CutSuffix(file.Name, ".csv"); isTable {
			add("digest "+name, func(out io.Writer) error { return file.Write(out, empty, render.Options{}) })
		}
	}
	for _, stream := range streamedTables {
		add("digest "+stream.Name, func(out io.Writer) error {
			w, err := stream.Open(out, &digest.Plan{}, render.Options{})
			return errors.Join(err, w.Close())
		})
	}
	return lines
}

// namesInSource lists what no value of this module can be asked for.
func namesInSource(t *testing.T) (lines []string) {
	for _, source := range []struct{ prefix, path, pattern string }{
		{"env ", "../sys/env/env.go", `\("([A-Z]+_[A-Z_]+)"\)`},
		{"env ", "serve.go", `getenv\("(\w+)"\)`},
		{"metric ", "../server/metrics.go", `Name: "(\w+)"`},
		{"cli salient-beam --", "../../distributed/cmd/salient-beam/flags.go", `\bf\.(?:\w+Var\([^,]+, |Func\()"(\w+)"`},
	} {
		content, err := os.ReadFile(source.path)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(source.pattern).FindAllStringSubmatch(string(content), -1) {
			lines = append(lines, source.prefix+match[1])
		}
	}
	return lines
}

// recipesOf takes the names from the error that lists them.
func recipesOf(t *testing.T, job text.Job) []string {
	_, err := salient.Train(t.Context(), job, nil, salient.TrainOptions{Recipe: "?"})
	_, names, _ := strings.Cut(err.Error(), "; use ")
	return strings.Split(names, ", ")
}

func TestTheHelpNamesEveryRecipe(t *testing.T) {
	for _, recipe := range slices.Concat(recipesOf(t, text.Emphasis), recipesOf(t, text.Keyphrases)) {
		if !slices.Contains(strings.Fields(strings.ReplaceAll(recipesHelp, ",", "")), recipe) {
			t.Errorf("%q is missing", recipe)
		}
	}
}

// jsonFields lists the paths in a type's JSON. A type that contains itself is followed once.
func jsonFields(path string, of reflect.Type, above []reflect.Type) (lines []string) {
	switch of.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return jsonFields(path, of.Elem(), above)
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(of) {
			if name, _, _ := strings.Cut(
				field.Tag.Get("json"),
				",",
			); name != "" && name != "-" &&
				!slices.Contains(above, of) {
				lines = append(
					append(lines, path+"."+name),
					jsonFields(path+"."+name, field.Type, append(above, of))...)
			}
		}
	}
	return lines
}

// routes lists the paths and the JSON fields of the OpenAPI document, which the server's tests hold the handlers to.
// The command line writes the same records.
func routes(t *testing.T) (lines []string) {
	var document struct {
		Paths      map[string]map[string]any
		Components struct{ Schemas map[string]any }
	}
	if content, err := os.ReadFile("../server/openapi.json"); err != nil || json.Unmarshal(content, &document) != nil {
		t.Fatal("cannot read the OpenAPI document")
	}
	for path, methods := range document.Paths {
		for method := range methods {
			lines = append(lines, "http "+strings.ToUpper(method)+" "+path)
		}
	}
	var walk func(path string, schema any)
	walk = func(path string, schema any) {
		list, _ := schema.([]any)
		object, _ := schema.(map[string]any)
		properties, _ := object["properties"].(map[string]any)
		for name, property := range properties {
			lines = append(lines, "json "+path+"."+name)
			walk(path+"."+name, property)
		}
		for _, inner := range append(list, object["items"], object["allOf"], object["oneOf"]) {
			if inner != nil {
				walk(path, inner)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(document.Components.Schemas)) {
		walk(name, document.Components.Schemas[name])
	}
	return lines
}

// exported lists a package's API, a line for each name, field and method.
func exported(t *testing.T, dir, pkg string) (lines []string) {
	add := func(parts ...string) {
		lines = append(lines, "go "+pkg+" "+strings.TrimSpace(strings.Join(parts, " ")))
	}
	paths, _ := filepath.Glob(filepath.Join("../..", dir, "*.go"))
	for _, path := range slices.DeleteFunc(paths, func(p string) bool { return strings.HasSuffix(p, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.FileExports(file)
		ast.Inspect(file, func(node ast.Node) bool {
			switch n := node.(type) {
			case *ast.FuncDecl:
				if receiver := typesOf(n.Recv); n.Recv == nil {
					add("func", n.Name.Name+typesOf(n.Type.Params), typesOf(n.Type.Results))
				} else if ast.IsExported(strings.Trim(receiver, "(*)")) {
					add("method", receiver, n.Name.Name+typesOf(n.Type.Params), typesOf(n.Type.Results))
				}
				return false
			case *ast.ValueSpec:
				for i, name := range n.Names {
					value := ""
					if i < len(n.Values) {
						if literal, ok := n.Values[i].(*ast.BasicLit); ok {
							value = literal.Value
						}
					}
					add("value", name.Name, value)
				}
			case *ast.TypeSpec:
				s, isStruct := n.Type.(*ast.StructType)
				if !isStruct {
					add("type", n.Name.Name, types.ExprString(n.Type))
					return false
				}
				add("type", n.Name.Name, "struct")
				for _, field := range s.Fields.List {
					if len(field.Names) == 0 {
						add("type", n.Name.Name, "embeds", types.ExprString(field.Type))
					}
					for _, name := range field.Names {
						add("type", n.Name.Name, "has", name.Name, types.ExprString(field.Type))
					}
				}
			}
			return true
		})
	}
	return lines
}

func typesOf(fields *ast.FieldList) string {
	if fields == nil {
		return ""
	}
	var names []string
	for _, field := range fields.List {
		names = append(names, slices.Repeat([]string{types.ExprString(field.Type)}, max(1, len(field.Names)))...)
	}
	return "(" + strings.Join(names, ", ") + ")"
}
