package distributed

import (
	"fmt"
	"reflect"
)

// manifest is what two runs must have in common to share an output folder.
type manifest struct {
	Job
	InputFiles []string
}

// newManifest leaves out the digest's options, since a run that goes on makes the whole digest again.
func newManifest(j Job, inputs []string) manifest {
	j.Input, j.Output = "", ""
	j.Digest = nil
	return manifest{Job: j, InputFiles: inputs}
}

// differences names the fields in which two manifests differ, such as Keyphrases.Top.
func (m manifest) differences(other manifest) []string {
	return differingFields("", reflect.ValueOf(m), reflect.ValueOf(other))
}

func differingFields(prefix string, a, b reflect.Value) []string {
	var names []string
	for field, x := range a.Fields() {
		y := b.FieldByIndex(field.Index)
		switch {
		case field.Anonymous:
			names = append(names, differingFields(prefix, x, y)...)
		case x.Kind() == reflect.Struct:
			names = append(names, differingFields(prefix+field.Name+".", x, y)...)
		case fmt.Sprintf("%#v", x) != fmt.Sprintf("%#v", y):
			names = append(names, prefix+field.Name)
		}
	}
	return names
}
