package config

import (
	"net/url"
	"slices"
	"strings"
)

// Remote is how `bosun serve` may be reached.
type Remote struct {
	// Enabled turns /mcp on.
	Enabled bool
	// AllowedOrigins and AllowedHosts add to the loopback names. Both are in lower case.
	AllowedOrigins, AllowedHosts []string
	// BasePath is "" or a proxy's path prefix, such as "/bosun".
	BasePath string
	// CertificateFile and KeyFile turn TLS on.
	CertificateFile, KeyFile string
	// Stateless holds no MCP sessions.
	Stateless bool
}

func (l *loader) readRemote(n node) {
	r := &l.Remote
	fileInto := func(target *string) func(node) { return func(n node) { *target = l.resolve(l.text(n)) } }
	l.fields(n, map[string]func(node){
		"enabled":         l.switchInto(&r.Enabled),
		"allowed_origins": func(n node) { r.AllowedOrigins = l.origins(n) },
		"allowed_hosts":   func(n node) { r.AllowedHosts = l.hosts(n) },
		"base_path":       func(n node) { r.BasePath = l.basePath(n) },
		"tls_cert_file":   fileInto(&r.CertificateFile),
		"tls_key_file":    fileInto(&r.KeyFile),
		"session_mode":    func(n node) { l.setSessionMode(n.setting(), l.text(n)) },
	})
	if (r.CertificateFile == "") != (r.KeyFile == "") {
		l.fail(n.setting(), "needs both tls_cert_file and tls_key_file, or neither")
	}
}

func (l *loader) origins(n node) (origins []string) {
	for _, text := range l.list(n) {
		u, err := url.Parse(strings.ToLower(text))
		if err != nil || u.Scheme == "" || u.Host == "" || strings.Trim(u.Path, "/") != "" || strings.Contains(text, "*") {
			l.fail(n.setting(), "holds something that is not an origin. Write each as https://host or http://host:1234, with no path or *")
			return nil
		}

		// Browsers leave out the usual port.
		switch u.Scheme {
		case "http":
			u.Host = strings.TrimSuffix(u.Host, ":80")
		case "https":
			u.Host = strings.TrimSuffix(u.Host, ":443")
		}
		origins = append(origins, u.Scheme+"://"+u.Host)
	}
	return origins
}

func (l *loader) hosts(n node) (hosts []string) {
	for _, text := range l.list(n) {
		if !strings.Contains(text, "://") {
			text = "//" + text
		}
		u, err := url.Parse(strings.ToLower(text))
		if err != nil || u.Hostname() == "" || strings.Trim(u.Path, "/") != "" || strings.Contains(text, "*") {
			l.fail(n.setting(), "holds something that is not a host name. Write each as media.example, with no path or *")
			return nil
		}
		hosts = append(hosts, u.Hostname())
	}
	return hosts
}

func (l *loader) basePath(n node) string {
	path := "/" + strings.Trim(l.text(n), "/")
	if strings.Trim(strings.ToLower(path), "abcdefghijklmnopqrstuvwxyz0123456789-_/") != "" || strings.Contains(path, "//") {
		l.fail(n.setting(), "must be a path such as /bosun, of letters, digits, - and _")
	}
	return strings.TrimSuffix(path, "/")
}

func (l *loader) setSessionMode(setting, text string) {
	mode := strings.ToLower(text)
	if !slices.Contains([]string{"auto", "stateful", "stateless"}, mode) {
		l.fail(setting, "must be auto, stateful or stateless")
	}
	l.Remote.Stateless = mode == "stateless"
}
