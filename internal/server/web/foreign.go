package web

import (
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"bosun/internal/config"
)

// foreign says why a request may have come from another site's page, or returns "".
func foreign(r *http.Request, remote config.Remote) string {
	host := strings.ToLower(r.Host)
	name := strings.TrimSuffix((&url.URL{Host: host}).Hostname(), ".")
	// DNS rebinding needs a name that an attacker controls, so a bare address is safe.
	if name != "localhost" && net.ParseIP(name) == nil && !slices.Contains(remote.AllowedHosts, name) {
		return "This Host is not allowed. Add the name to remote.allowed_hosts in " + config.FileName + "."
	}
	for _, origin := range r.Header.Values("Origin") {
		origin = strings.ToLower(origin)
		if origin != "http://"+host && origin != "https://"+host && !slices.Contains(remote.AllowedOrigins, origin) {
			return "This Origin is not allowed. Have a proxy pass on Host with its port, or add the origin to remote.allowed_origins in " + config.FileName + "."
		}
	}
	return ""
}
