package downloads_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bosun/internal/config"
	"bosun/internal/sim"
	"bosun/internal/sim/downloader"
	"bosun/internal/sim/qbittorrent"
	"bosun/internal/testkit/bosuntest"
)

func TestQBittorrentBehindAProxyWithASignIn(t *testing.T) {
	const (
		basic    = "basic_auth: {username: gate, password: proxy-only-password}"
		bearer   = "headers: {Authorization: Bearer proxy-only-token}"
		taken    = "takes the Authorization header that is meant for the proxy"
		replaced = "the proxy's sign-in was not sent"
	)

	for name, test := range map[string]struct {
		version, proxy, credential string
		removesHeader              bool
		want                       string
		failedLogins               int
	}{
		"5.2":                      {version: "5.2.3", proxy: basic, credential: "password", want: taken, failedLogins: 1},
		"5.2 with no password":     {version: "5.2.3", proxy: basic, want: taken, failedLogins: 1},
		"5.2 with a bearer header": {version: "5.2.3", proxy: bearer, credential: "password", want: taken},
		"5.2 with a key":           {version: "5.2.3", proxy: basic, credential: "key", want: replaced},
		"5.2, header removed":      {version: "5.2.3", proxy: basic, credential: "password", removesHeader: true, want: "connected"},
		"5.1":                      {version: "5.1.4", proxy: basic, credential: "password", want: "connected"},
	} {
		t.Run(name, func(t *testing.T) {
			stack, err := sim.Start(sim.Options{})
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(stack.Close)

			app := stack.QBittorrent
			app.Change(func(s *downloader.State) { s.Version = test.version })
			app.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				if user, _, _ := r.BasicAuth(); user != "gate" && r.Header.Get("Authorization") != "Bearer proxy-only-token" {
					http.Error(w, "401 Authorization Required", http.StatusUnauthorized)
					return
				}
				if test.removesHeader {
					r.Header.Del("Authorization")
				}
				next.ServeHTTP(w, r)
			})

			settings := []string{"url: " + app.URL, test.proxy}
			switch test.credential {
			case "password":
				settings = append(settings, "username: "+downloader.Username, "password: "+app.Password)
			case "key":
				settings = append(settings, "api_key: "+qbittorrent.Key)
			}
			home := t.TempDir()
			text := fmt.Sprintf("instances:\n  qbittorrent:\n    %s\n", strings.Join(settings, "\n    "))
			if err := os.WriteFile(filepath.Join(home, config.FileName), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"sonarr"}, Env: []string{"BOSUN_HOME=" + home}})

			for range 6 {
				mentions(t, b.Try(query, args{"view": "status"}).Text, test.want)
			}
			equal(t, app.State().FailedLogins, test.failedLogins)
		})
	}
}
