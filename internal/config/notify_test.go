package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestNotifySettings(t *testing.T) {
	for _, c := range []struct{ file, env, want string }{
		{"", "BOSUN_NTFY_URL=https://n/topic|BOSUN_NTFY_TOKEN_FILE=HOME/secret", "  https://n/topic filed"},
		{"notify:\n  webhook_url: http://file/hook\n  webhook_token_file: secret\n", "BOSUN_WEBHOOK_URL=http://env/hook?k=v", "http://env/hook?k=v filed  "},
		{"", "BOSUN_WEBHOOK_URL=private.example/hook", "BOSUN_WEBHOOK_URL is not a web address"},
		{"notify:\n  ntfy_url: https://private.example/\n", "", "names no topic"},
		{"", "BOSUN_NTFY_TOKEN=private", "BOSUN_NTFY_URL is missing"},
		{"", "BOSUN_NTFY_URL=https://n/t|BOSUN_NTFY_TOKEN=Bearer private", "without Bearer"},
		{"", "BOSUN_NTFY_URL=https://n/t|BOSUN_NTFY_URL_FILE=HOME/secret", "are both set"},
	} {
		home := t.TempDir()
		for name, text := range map[string]string{FileName: c.file, "secret": "filed\n"} {
			if err := os.WriteFile(filepath.Join(home, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		var got string
		if s, err := Load(KnownApps, strings.Split("BOSUN_HOME="+home+"|"+strings.ReplaceAll(c.env, "=HOME", "="+home), "|")); err != nil {
			got = err.Error()
		} else {
			n := s.Notify
			got = strings.Join([]string{n.Webhook.URL.Reveal(), n.Webhook.Token.Reveal(), n.Ntfy.URL.Reveal(), n.Ntfy.Token.Reveal()}, " ")
		}
		if !strings.Contains(got, c.want) || strings.Contains(got, "private") {
			t.Errorf("%q %q gave %q, want %q and no value in an error", c.file, c.env, got, c.want)
		}
	}
}
