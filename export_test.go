package salient

import "testing"

// StandInForSmall makes a model file the built-in Small until the test ends, for training to start from.
func StandInForSmall(t *testing.T, file []byte) {
	shipped := builtIn[Small]
	builtIn[Small] = [][]byte{file}
	t.Cleanup(func() { builtIn[Small] = shipped })
}
