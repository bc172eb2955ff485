package tensors

import (
	"bytes"
	"testing"
)

// FuzzParse holds that whatever Parse accepts can be read without a panic, and holds no more than the file does.
func FuzzParse(f *testing.F) {
	var file bytes.Buffer
	if err := Write(&file, Set{"a": Of([]float32{1, 2, 3, 4}, 2, 2), "b": Of([]int8{-1}, 1)}, map[string]string{"k": "v"}); err != nil {
		f.Fatal(err)
	}
	f.Add(file.Bytes())
	f.Add(bytes.Replace(file.Bytes(), []byte("[2,2]"), []byte("[9,9]"), 1))
	f.Fuzz(func(t *testing.T, data []byte) {
		set, _, _ := Parse(data)
		for name, a := range set {
			size := 1
			for _, n := range a.Shape {
				size *= n
			}
			if size != a.Len() || len(a.Bytes) > len(data) {
				t.Fatalf("%s has the shape %v and %d values", name, a.Shape, a.Len())
			}
			_ = a.ReadFloats(make([]float32, size))
		}
	})
}
