package config

import (
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxTimeout = 10 * time.Minute
	// maxFile bounds config.yaml and the files that settings name. A whole system's authorities take a quarter of it.
	maxFile = 1 << 20
)

func (l *loader) setAddress(d *draft, setting, text string) {
	d.address = true
	takesSocket := d.App.Socket != ""
	if socket := strings.TrimPrefix(text, "unix://"); takesSocket && strings.HasPrefix(socket, "/") {
		d.URL = &url.URL{Scheme: "unix", Path: socket}
		return
	}
	u, err := url.Parse(text)
	if err == nil && takesSocket && u.Scheme == "tcp" {
		u.Scheme = "http"
	}
	switch {
	case takesSocket && (err != nil || u.Hostname() == "" || !strings.HasPrefix(u.Scheme, "http")):
		l.fail(setting, "is not an engine's address. Write it as unix://%s or tcp://host:2375", d.App.Socket)
	case err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https"):
		l.fail(setting, "is not a web address. Write it as http://host:1234 or https://host/prefix")
	case u.User != nil:
		l.fail(setting, "must not hold a user name or password. Give the app's own as settings, and a proxy's under basic_auth in %s", FileName)
	case strings.ContainsAny(text, "?#"):
		l.fail(setting, "must not hold a query or fragment. Remove everything from the ? or #")
	case !validPort(u.Port()):
		l.fail(setting, "has a port outside 1 to 65535")
	default:
		if MistypedScheme(text) {
			l.Warnings = append(l.Warnings, setting+" has its scheme twice, so the second is taken for the host. Write it as http://host:1234.")
		}

		u.Path = strings.TrimRight(u.Path, "/")
		for _, ending := range d.App.pastedEndings() {
			if strings.HasSuffix(strings.ToLower(u.Path), ending) {
				u.Path = strings.TrimRight(u.Path[:len(u.Path)-len(ending)], "/")
				break
			}
		}
		u.RawPath = ""
		d.URL = u
	}
}

func validPort(port string) bool {
	n, err := strconv.ParseUint(port, 10, 16)
	return port == "" || (err == nil && n > 0)
}

func (l *loader) setKey(d *draft, setting, text string) {
	d.key = true
	if strings.HasPrefix(text, "${") {
		l.fail(setting, "holds a ${…} placeholder that nothing filled in. Give the key itself")
	} else if strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
		l.fail(setting, "holds a space, a line break or a character that no key has. Copy the key again from %s's %s", d.App.Title, d.App.KeyPlace)
	}
	d.APIKey = NewSecret(text)
}

// secretFile returns the text of a file that holds one secret.
func (l *loader) secretFile(setting, path string) string {
	text, err := readText(l.resolve(path))
	if err != nil {
		l.fail(setting, "names a file that cannot be read (%s). Check its path and permissions", reason(err))
		return ""
	}
	text = strings.TrimSpace(text)
	if text == "" {
		l.fail(setting, "names an empty file. Put the secret in it")
	}
	return text
}

func (l *loader) authorities(setting, path string) *x509.CertPool {
	pem, err := readText(l.resolve(path))
	if err != nil {
		l.fail(setting, "names a file that cannot be read (%s). Check its path and permissions", reason(err))
		return nil
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	if !pool.AppendCertsFromPEM([]byte(pem)) {
		l.fail(setting, "names a file with no PEM certificate. Give the authority's certificate in PEM form")
	}
	return pool
}

func (l *loader) milliseconds(setting, text string) time.Duration {
	n, err := strconv.ParseUint(text, 10, 32)
	timeout := time.Duration(n) * time.Millisecond
	if err != nil || n == 0 || timeout > maxTimeout {
		l.fail(setting, "must be a number of milliseconds from 1 to 600000, digits only")
	}
	return timeout
}

func (l *loader) userID(setting, text string) int {
	id, err := strconv.ParseUint(text, 10, 31)
	if err != nil || id == 0 {
		l.fail(setting, "must be a user's number, as in the address of their profile in Seerr")
	}
	return int(id)
}

func (l *loader) setZone(setting, name string) {
	name = strings.TrimPrefix(name, ":")
	if strings.HasPrefix(name, "/") && setting == "TZ" {
		l.Zone = time.Local // The runtime has read that file itself.
		return
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		l.fail(setting, "is not a known time zone. Use a name such as Europe/Berlin")
	}
	l.Zone = zone
}

func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	text, err := ReadText(file)
	if errors.Is(err, ErrTooLong) {
		return "", &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return text, err
}

// ErrTooLong is ReadText's refusal.
var ErrTooLong = fmt.Errorf("it is over the limit of %d MiB", maxFile>>20)

// ReadText reads a small file as editors save it.
func ReadText(from io.Reader) (string, error) {
	raw, err := io.ReadAll(io.LimitReader(from, maxFile+1))
	if err != nil {
		return "", err
	}
	if len(raw) > maxFile {
		return "", ErrTooLong
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return string(text), err
}

// reason leaves out the path, which may be a secret typed in the wrong place.
func reason(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	return "it is not text"
}

// ParseAddress reads an app's address as the settings do. Its error calls it "The address".
func (a App) ParseAddress(text string) (*url.URL, error) {
	l := &loader{}
	d := &draft{Instance: Instance{App: a}}
	l.setAddress(d, "The address", text)
	return d.URL, errors.Join(l.problems...)
}
