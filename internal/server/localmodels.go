package server

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/server/pipe"
)

// cachedModels bounds the memory of a parent that tries one model after another.
const cachedModels = 8

// modelName is how a call asks for a model.
type modelName struct {
	Name     string // as salient.Load takes it; empty for the default
	Checksum string // if not empty, the call wants the weights that "load" once found there
}

type cachedModel struct {
	*salient.Model
	info salient.Info
	file fs.FileInfo // nil for a built-in model
}

// modelCache keeps the models that were used last.
type modelCache struct {
	builtIn []string

	mu     sync.Mutex
	recent []*cachedModel // the latest first
}

// load answers with a description of a model, which is then ready for use.
func (l *local) load(ctx context.Context, call *pipe.Call) (any, error) {
	var params struct {
		Dir   workingDir
		Model modelName
	}
	if err := call.Params(&params); err != nil {
		return nil, err
	}
	model, err := l.models.open(ctx, call, params.Dir, params.Model)
	if err != nil {
		return nil, err
	}
	about := describeModel(model.info.Name, model.info)
	if model.file != nil {
		about.Name, err = filepath.Abs(model.info.Name)
	}
	return about, err
}

func (c *modelCache) open(
	ctx context.Context, call *pipe.Call, dir workingDir, wanted modelName,
) (*cachedModel, error) {
	name := cmp.Or(wanted.Name, salient.Small)
	var file fs.FileInfo
	if !slices.Contains(c.builtIn, name) {
		name = dir.path(name)
		file, _ = os.Stat(name) // Load says best why there is none
	}
	cached := c.find(func(m *cachedModel) bool {
		if wanted.Checksum != "" {
			return m.info.Checksum == wanted.Checksum
		}
		return m.info.Name == name && unchanged(m.file, file)
	})
	if cached != nil {
		return cached, nil
	}

	err := salient.Download(ctx, name, func(p salient.Progress) {
		done := int64(p.Done * float64(p.Size))
		call.Report(pipe.Progress{Label: p.Download, Done: done, Total: p.Size, Unit: "bytes"})
	})
	if err != nil {
		return nil, err
	}
	model, err := salient.Load(ctx, name)
	if err != nil {
		return nil, err
	}
	loaded := &cachedModel{Model: model, info: model.Info(), file: file}
	if wanted.Checksum != "" && wanted.Checksum != loaded.info.Checksum {
		return nil, fmt.Errorf("the model %s has changed since it was loaded; load it again", name)
	}
	c.add(loaded)
	return loaded, nil
}

func unchanged(then, now fs.FileInfo) bool {
	if then == nil || now == nil {
		return then == now
	}
	return os.SameFile(then, now) && then.Size() == now.Size() && then.ModTime().Equal(now.ModTime())
}

func (c *modelCache) find(test func(*cachedModel) bool) *cachedModel {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.IndexFunc(c.recent, test)
	if i < 0 {
		return nil
	}
	model := c.recent[i]
	copy(c.recent[1:i+1], c.recent[:i])
	c.recent[0] = model
	return model
}

func (c *modelCache) add(model *cachedModel) {
	c.mu.Lock()
	defer c.mu.Unlock()
	kept := min(len(c.recent), cachedModels-1)
	c.recent = append([]*cachedModel{model}, c.recent[:kept]...)
}
