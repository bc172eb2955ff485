package salient

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/salient/salient/internal/hub"
	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
)

// loadedBuiltIn has the built-in models that have been loaded, by name.
var loadedBuiltIn sync.Map

// Load opens the built-in model of that name, or else the model file at that path. If the model needs a pretrained
// encoder, Load takes it from the Hugging Face cache, or downloads it there in silence; see [Download].
// If there is no such model, the error wraps [fs.ErrNotExist].
func Load(ctx context.Context, name string) (*Model, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if m, ok := loadedBuiltIn.Load(name); ok {
		return m.(*Model), nil
	}
	m, err := load(ctx, name, nn.Int8)
	if _, ok := builtIn[name]; ok && err == nil {
		loadedBuiltIn.Store(name, m)
	}
	return m, err
}

func load(ctx context.Context, name string, use nn.Use) (*Model, error) {
	file, err := readFile(name)
	if err != nil {
		return nil, err
	}
	if err := file.OpenPretrained(ctx, newClient(nil), use); err != nil {
		return nil, fmt.Errorf("cannot load the encoder of the model %s: %w", name, err)
	}
	m := newModel(name, file, use)
	if _, ok := builtIn[name]; ok {
		return m, nil
	}
	for _, part := range m.parts {
		if _, err := part.load(); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// Download fetches what [Load] would have to for the named model, which is often nothing, and tells progress how it
// goes. An interrupted download goes on where it stopped. progress may be nil.
func Download(ctx context.Context, name string, progress func(Progress)) error {
	info, err := Inspect(name)
	for _, needed := range info.Encoders {
		if _, err := newClient(progress).Encoder(ctx, needed); err != nil {
			return fmt.Errorf("cannot get the encoder of the model %s: %w", name, err)
		}
	}
	return err
}

func readFile(name string) (model.File, error) {
	if builtIn[name] != nil {
		return readBuiltIn(name)
	}
	info, err := os.Stat(name)
	isOtherFolder := err == nil && info.IsDir() && !model.IsFolder(name)
	if errors.Is(err, fs.ErrNotExist) || isOtherFolder {
		return model.File{}, noModelError(name)
	}
	return model.Open(name)
}

type noModelError string

func (e noModelError) Error() string {
	const message = `there is no model %q: give "%s", or the path of a file that 'salient train' wrote`
	return fmt.Sprintf(message, string(e), strings.Join(BuiltInModels(), `", "`))
}

func (noModelError) Unwrap() error { return fs.ErrNotExist }

func newClient(progress func(Progress)) *hub.Client {
	client := hub.FromEnv()
	client.Supported = encoder.Supported
	if progress != nil {
		client.Progress = func(file string, done, total int64) {
			progress(Progress{Download: file, Size: total, Done: min(1, float64(done)/float64(max(total, 1)))})
		}
		client.Waiting = func(pause time.Duration) { progress(Progress{Download: client.Endpoint, Wait: pause}) }
	}
	return client
}
