package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

const anyOrigin = "*"

// guard keeps other sites' pages out. A browser lets any page post to a loopback port, and a page that points its
// own name at 127.0.0.1 could also read the answers; Origin tells of the first, and Host of the second.
func (s *Server) guard(loopback bool, next handler) handler {
	checksHost := loopback || len(s.config.Hosts) > 0
	return func(w http.ResponseWriter, r *http.Request) error {
		h := w.Header()
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		h.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'") // the page sets its own
		h.Set("Vary", "Origin")

		if host := hostname(r.Host); checksHost && !s.knowsHost(host) {
			return problemf(http.StatusForbidden, "this server does not answer to the name %.80q; "+
				"use localhost, or ask whoever runs it to allow this host", host)
		}
		if isCrossOrigin(r) {
			return s.serveCrossOrigin(w, r, next)
		}
		return next(w, r)
	}
}

// serveCrossOrigin follows CORS for an origin that is allowed. It refuses any other, because merely to leave out the
// headers would still run the request.
func (s *Server) serveCrossOrigin(w http.ResponseWriter, r *http.Request, next handler) error {
	origin := r.Header.Get("Origin")
	if slices.Contains(s.config.Origins, anyOrigin) {
		origin = anyOrigin
	}
	if !slices.Contains(s.config.Origins, origin) {
		return problemf(http.StatusForbidden,
			"pages from %.80q may not call this server; ask whoever runs it to allow this origin for CORS", origin)
	}
	h := w.Header()
	h.Set("Access-Control-Allow-Origin", origin)
	if r.Method == http.MethodOptions {
		h.Set("Access-Control-Allow-Methods", "GET, POST")
		h.Set("Access-Control-Allow-Headers", "Authorization, Content-Type")
		h.Set("Access-Control-Max-Age", "600")
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	h.Set("Access-Control-Expose-Headers", "Content-Disposition, Retry-After, "+warningHeader)
	return next(w, r)
}

func hostname(hostPort string) string {
	return strings.ToLower(strings.TrimSuffix((&url.URL{Host: hostPort}).Hostname(), "."))
}

func (s *Server) knowsHost(host string) bool {
	addr, _ := netip.ParseAddr(host)
	return addr.IsLoopback() || host == "localhost" || strings.HasSuffix(host, ".localhost") ||
		slices.ContainsFunc(s.config.Hosts, func(allowed string) bool { return hostname(allowed) == host })
}

// isCrossOrigin takes the browser's word first, which holds even where a proxy has rewritten Host.
func isCrossOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if origin == "" || r.Header.Get("Sec-Fetch-Site") == "same-origin" {
		return false
	}
	u, err := url.Parse(origin)
	return err != nil || u.Host == "" || !strings.EqualFold(u.Host, r.Host)
}

// normalOrigins spells origins as browsers send them.
func normalOrigins(origins []string) ([]string, error) {
	origins = slices.Clone(origins)
	for i, origin := range origins {
		if origin == anyOrigin {
			continue
		}
		u, err := url.Parse(strings.ToLower(origin))
		if err != nil || !isOrigin(u) {
			return nil, fmt.Errorf(
				"%q is no origin; give a scheme and a host, such as https://example.org, or * for any", origin)
		}
		usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
		origins[i] = u.Scheme + "://" + strings.TrimSuffix(u.Host, usualPort)
	}
	return origins, nil
}

func isOrigin(u *url.URL) bool {
	return u.Scheme != "" && u.Host != "" && !strings.Contains(u.Host, "*") && strings.Trim(u.Path, "/") == ""
}

func (s *Server) checkToken(w http.ResponseWriter, r *http.Request) error {
	if s.config.Token == "" {
		return nil
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	// Comparing digests hides the token's length too.
	got := sha256.Sum256([]byte(strings.TrimSpace(token)))
	want := sha256.Sum256([]byte(s.config.Token))
	if subtle.ConstantTimeCompare(got[:], want[:]) == 1 && strings.EqualFold(scheme, "Bearer") {
		return nil
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	return problemf(http.StatusUnauthorized,
		"the token is missing or wrong; send the server's SALIENT_TOKEN in the header Authorization: Bearer TOKEN")
}
