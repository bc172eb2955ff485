package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// withServer runs a server with default settings while use lasts. Its request log goes to a file.
func withServer(ctx context.Context, binary string, use func(*client) error) error {
	log, err := os.CreateTemp("", "salient-load")
	if err != nil {
		return err
	}
	defer os.Remove(log.Name())
	defer log.Close()

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := exec.CommandContext(ctx, binary, "serve", "--addr", "127.0.0.1:0", "--log-format", "json")
	cmd.Env = append(os.Environ(), "SALIENT_TOKEN=")
	cmd.Stderr = log
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() {
		stop()
		_ = cmd.Wait() // reports only that it was stopped
	}()

	line, err := firstLine(ctx, log.Name())
	if err != nil {
		return err
	}
	var listening struct{ URL string }
	if json.Unmarshal(line, &listening) != nil || listening.URL == "" {
		return fmt.Errorf("the server did not start: %s", line)
	}
	c := &client{addr: strings.TrimPrefix(listening.URL, "http://")}
	defer c.close()
	return use(c)
}

// firstLine waits until a file that is being written has a whole line.
func firstLine(ctx context.Context, path string) ([]byte, error) {
	for ctx.Err() == nil {
		data, err := os.ReadFile(path)
		if line, _, whole := bytes.Cut(data, []byte("\n")); whole || err != nil {
			return line, err
		}
		time.Sleep(10 * time.Millisecond)
	}
	return nil, ctx.Err()
}
