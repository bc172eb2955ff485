package server

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/text"
)

var specification = sync.OnceValue(func() *openapi3.T {
	doc, err := openapi3.NewLoader().LoadFromData(openAPI)
	if err != nil {
		panic(err)
	}
	return doc
})

// conforms checks an answer's status, headers and body against the document. Every test's answers pass through it.
func conforms(r *http.Request, response *http.Response, body []byte) error {
	item := specification().Paths.Value(r.URL.Path)
	if item == nil || item.GetOperation(r.Method) == nil {
		return nil
	}
	route := &routers.Route{
		Spec: specification(), Path: r.URL.Path, PathItem: item,
		Method: r.Method, Operation: item.GetOperation(r.Method),
	}
	return openapi3filter.ValidateResponse(context.Background(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: r, Route: route},
		Status:                 response.StatusCode, Header: response.Header, Body: io.NopCloser(bytes.NewReader(body)),
		Options: &openapi3filter.Options{IncludeResponseStatus: true},
	})
}

func TestTheDocumentIsValidAndItsExamplesWork(t *testing.T) {
	check(t, specification().Validate(t.Context()))
	s := start(t, Config{})
	for path, item := range specification().Paths.Map() {
		if item.Post == nil {
			s.get(path).want(http.StatusOK)
		} else {
			s.post(path, string(format.Marshal(item.Post.RequestBody.Value.Content[jsonType].Example))).
				want(http.StatusOK)
		}
	}
}

func TestTheDocumentListsTheRoutesAndWhichNeedTheToken(t *testing.T) {
	served, listed := map[string]bool{}, map[string]bool{}
	for _, rt := range start(t, Config{}).routes() {
		if !strings.Contains(rt.path, "{") { // the page
			served[rt.method+" "+rt.path] = rt.public
		}
	}
	for path, item := range specification().Paths.Map() {
		for method, op := range item.Operations() {
			listed[method+" "+path] = op.Security != nil && len(*op.Security) == 0
		}
	}
	if diff := cmp.Diff(served, listed); diff != "" {
		t.Errorf("-served +listed:\n%s", diff)
	}
}

func TestTheDocumentListsTheOptionsAndTheirTypes(t *testing.T) {
	types := map[reflect.Kind]string{
		reflect.Int: "integer", reflect.Float64: "number", reflect.Bool: "boolean",
		reflect.String: "string", reflect.Slice: "array",
	}
	schemas := specification().Components.Schemas
	for job, schema := range map[text.Job]string{
		text.Emphasis: "EmphasisOptions", text.Keywords: "KeywordOptions", text.Keyphrases: "KeyphraseOptions",
	} {
		taken, listed := map[string]string{}, map[string]string{}
		for name, target := range newOptions(jobs.Of(job)).targets {
			taken[name] = types[reflect.TypeOf(target).Elem().Kind()]
		}
		for _, part := range schemas[schema].Value.AllOf {
			for name, property := range part.Value.Properties {
				listed[name] = property.Value.Type.Slice()[0]
			}
		}
		if diff := cmp.Diff(taken, listed); diff != "" {
			t.Errorf("%s: -taken +listed:\n%s", job, diff)
		}
	}
	taken := slices.Sorted(slices.Values(append([]string{"texts"}, recordFields...)))
	if diff := cmp.Diff(taken, slices.Sorted(maps.Keys(schemas["Input"].Value.Properties))); diff != "" {
		t.Errorf("input: -taken +listed:\n%s", diff)
	}
}

func TestAnswersThatStrayFromTheDocumentAreCaught(t *testing.T) {
	r := start(t, Config{}).request(http.MethodPost, "/v1/emphasis", nil)
	for body, status := range map[string]int{
		`{"id":"1","text":"","words":null}`:         http.StatusOK,
		`{"id":"1","text":"","words":[],"extra":1}`: http.StatusOK,
		`{"error":"no such status"}`:                http.StatusTeapot,
		`{"error":"no Retry-After"}`:                http.StatusServiceUnavailable,
	} {
		response := &http.Response{StatusCode: status, Header: http.Header{"Content-Type": {jsonType}}}
		if conforms(r, response, []byte(body)) == nil {
			t.Errorf("%d %s passed", status, body)
		}
	}
}
