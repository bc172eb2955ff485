package model

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/salient/salient/internal/hub"
	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
)

// Pretrained names an encoder, and pins its files. Adapters on any other weights would give nonsense in silence.
type Pretrained struct {
	Name   string            `json:"name"`   // org/model@commit on the hub, or the absolute path of a folder
	SHA256 map[string]string `json:"sha256"` // by file name

	Encoder *encoder.Encoder `json:"-"` // nil until it is opened
}

// newEncoder returns the folder of an encoder that a user wants to train on.
func newEncoder(ctx context.Context, client *hub.Client, name string) (dir string, err error) {
	if dir, err = client.Encoder(ctx, name); err != nil {
		return "", err
	}
	return dir, encoder.Supported(dir)
}

// Pin opens the encoder that a user named, and records which it is.
func Pin(ctx context.Context, client *hub.Client, name string) (*Pretrained, error) {
	dir, err := newEncoder(ctx, client, name)
	if err != nil {
		return nil, err
	}
	p := &Pretrained{}
	if id, _, _ := strings.Cut(name, "@"); dir != name {
		p.Name = id + "@" + filepath.Base(dir) // a snapshot's folder is named after its commit
	} else if p.Name, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	p.Encoder, p.SHA256, err = read(dir, nn.Int8)
	return p, err
}

// OpenPretrained opens the encoders that the file's parts need. Parts that need the same one share it.
func (f File) OpenPretrained(ctx context.Context, client *hub.Client, use nn.Use) error {
	var opened []*Pretrained
	for _, part := range f.Parts {
		for _, p := range part.Encoders() {
			same := slices.IndexFunc(opened, func(o *Pretrained) bool { return maps.Equal(p.SHA256, o.SHA256) })
			if same >= 0 {
				p.Encoder = opened[same].Encoder
				continue
			}
			if err := p.open(ctx, client, use); err != nil {
				return err
			}
			opened = append(opened, p)
		}
	}
	return nil
}

// open fetches the encoder unless it is in the cache, and verifies it.
func (p *Pretrained) open(ctx context.Context, client *hub.Client, use nn.Use) error {
	dir, err := client.Encoder(ctx, p.Name)
	if err != nil {
		return err
	}
	e, sums, err := read(dir, use)
	for file, sum := range sums {
		if sum != p.SHA256[file] {
			return fmt.Errorf("%s is not the file that the model was trained with; put that one back, "+
				"which for an encoder from the hub 'salient models pull --update %s' does",
				filepath.Join(dir, file), p.Name)
		}
	}
	p.Encoder = e
	return err
}

// read hashes the folder's files while it builds the encoder, as the two take about as long.
func read(dir string, use nn.Use) (e *encoder.Encoder, sums map[string]string, err error) {
	var g errgroup.Group
	g.Go(func() (err error) {
		e, err = encoder.Open(dir, use)
		return err
	})
	g.Go(func() (err error) {
		sums, err = hashFiles(dir)
		return err
	})
	err = g.Wait()
	return e, sums, err
}

func hashFiles(dir string) (map[string]string, error) {
	sums := map[string]string{}
	for _, file := range hub.EncoderFiles {
		f, err := os.Open(filepath.Join(dir, file))
		if err != nil {
			return nil, err
		}
		h := sha256.New()
		_, err = io.Copy(h, f)
		if _ = f.Close(); err != nil {
			return nil, err
		}
		sums[file] = fmt.Sprintf("%x", h.Sum(nil))
	}
	return sums, nil
}
