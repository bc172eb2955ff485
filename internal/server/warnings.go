package server

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
)

const (
	warningHeader = "Salient-Warning"
	// Proxies refuse an answer whose headers pass about 4 KB, and escaping may triple these.
	maxWarnings     = 4
	maxWarningBytes = 240
)

// warnings collects what the command line would write to standard error.
type warnings struct {
	mu    sync.Mutex
	first []string
	more  int
}

func (ws *warnings) add(message string) {
	message = forClients(message)
	if len(message) > maxWarningBytes {
		message = message[:maxWarningBytes] + "…"
	}
	message = strings.ToValidUTF8(message, "")
	ws.mu.Lock()
	defer ws.mu.Unlock()
	switch {
	case slices.Contains(ws.first, message):
	case len(ws.first) < maxWarnings:
		ws.first = append(ws.first, message)
	default:
		ws.more++
	}
}

// put adds a header for each warning, with all but printable ASCII percent-encoded.
func (ws *warnings) put(h http.Header) {
	for _, message := range ws.first {
		var escaped strings.Builder
		for _, b := range []byte(message) {
			if b < ' ' || b > '~' || b == '%' {
				fmt.Fprintf(&escaped, "%%%02X", b)
			} else {
				escaped.WriteByte(b)
			}
		}
		h.Add(warningHeader, escaped.String())
	}
	if ws.more > 0 {
		h.Add(warningHeader, fmt.Sprintf("and %d more", ws.more))
	}
}
