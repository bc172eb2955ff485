// Package env reads the environment variables that decide where downloads come from and where caches are kept.
//
// The HF_ variables mean what they mean to Hugging Face's own libraries, so that both share one cache and one
// login. Proxies (HTTPS_PROXY, HTTP_PROXY, NO_PROXY) are left to net/http.
package env

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// HubCache returns the folder of the Hugging Face cache, or "" if the user has no home and names no folder.
func HubCache() string {
	return cmp.Or(path("HF_HUB_CACHE"), path("HUGGINGFACE_HUB_CACHE"), under(hubHome(), "hub"))
}

// HubEndpoint returns the address of the hub, without a final slash.
func HubEndpoint() string {
	return strings.TrimRight(cmp.Or(value("HF_ENDPOINT"), "https://huggingface.co"), "/")
}

// HubToken returns the user's access token: HF_TOKEN or its former name, else the one that `hf auth login` saved,
// else "".
func HubToken() string {
	if isTrue("HF_HUB_DISABLE_IMPLICIT_TOKEN") {
		return ""
	}
	if token := cmp.Or(value("HF_TOKEN"), value("HUGGING_FACE_HUB_TOKEN")); token != "" {
		return token
	}
	saved, _ := os.ReadFile(cmp.Or(path("HF_TOKEN_PATH"), under(hubHome(), "token"))) // most users have none
	return strings.TrimSpace(string(saved))
}

// HubOffline reports whether requests to the hub are forbidden. The former name counts where the present one is unset.
func HubOffline() bool {
	return isTrue("HF_HUB_OFFLINE") || value("HF_HUB_OFFLINE") == "" && isTrue("TRANSFORMERS_OFFLINE")
}

// HubSymlinks reports whether the cache may hold symbolic links.
func HubSymlinks() bool {
	return !isTrue("HF_HUB_DISABLE_SYMLINKS")
}

// HubTimeout returns how long the hub may stay silent, or 0 if the user has not said.
func HubTimeout() time.Duration {
	return max(seconds("HF_HUB_DOWNLOAD_TIMEOUT"), seconds("HF_HUB_ETAG_TIMEOUT"))
}

// Data returns the folder of corpora: SALIENT_DATA, else one in the user's cache, else "".
func Data() string {
	return cmp.Or(path("SALIENT_DATA"), under(cacheHome(), "salient", "data"))
}

// PDFium returns the folder that keeps the compiled PDF reader, or "" if the user has no home.
func PDFium() string {
	return under(cacheHome(), "salient", "pdfium")
}

// DataEndpoint returns the address that serves the corpora as OWNER/REPOSITORY/COMMIT/FILE, without a final slash.
func DataEndpoint() string {
	return strings.TrimRight(cmp.Or(value("SALIENT_DATA_ENDPOINT"), "https://raw.githubusercontent.com"), "/")
}

func hubHome() string {
	return cmp.Or(path("HF_HOME"), under(cacheHome(), "huggingface"))
}

// cacheHome is ~/.cache on every system, unlike os.UserCacheDir, because that is where Python looks.
func cacheHome() string {
	return cmp.Or(path("XDG_CACHE_HOME"), under(home(), ".cache"))
}

func home() string {
	dir, _ := os.UserHomeDir()
	return dir
}

// under joins names to dir, unless dir is unknown.
func under(dir string, names ...string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, filepath.Join(names...))
}

func value(name string) string {
	return strings.TrimSpace(os.Getenv(name))
}

// path expands a leading ~, which no shell has done if the value comes from a Dockerfile or a service's settings.
func path(name string) string {
	p := value(name)
	if rest, ok := strings.CutPrefix(p, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		return under(home(), rest)
	}
	return p
}

func isTrue(name string) bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(value(name)))
}

func seconds(name string) time.Duration {
	n, _ := strconv.ParseInt(value(name), 10, 32) // 0 for nonsense, and the largest int32 for more than that
	return time.Duration(max(n, 0)) * time.Second
}
