package config

import (
	"net/url"
	"strings"
)

// Notify is where the summary of a run can be sent.
type Notify struct{ Webhook, Ntfy Destination }

// Destination is off without a URL. That is a secret too, since knowing it is often all that it takes to post or read there.
type Destination struct{ URL, Token Secret }

// notifySetting is one of Notify's values, with its key in the file.
type notifySetting struct {
	key    string
	target *Secret
}

func (n *Notify) settings() []notifySetting {
	return []notifySetting{{"webhook_url", &n.Webhook.URL}, {"webhook_token", &n.Webhook.Token}, {"ntfy_url", &n.Ntfy.URL}, {"ntfy_token", &n.Ntfy.Token}}
}

// Secrets returns the addresses and tokens, and the long parts of an address, which may be quoted alone.
func (n Notify) Secrets() (secrets []Secret) {
	const unguessable = 16
	for _, d := range []Destination{n.Webhook, n.Ntfy} {
		secrets = append(secrets, d.URL, d.Token)
		if u, err := url.Parse(d.URL.Reveal()); err == nil {
			for part := range strings.FieldsFuncSeq(u.Path+"?"+u.RawQuery, func(r rune) bool { return strings.ContainsRune("/?&=", r) }) {
				if len(part) >= unguessable {
					secrets = append(secrets, NewSecret(part))
				}
			}
		}
	}
	return secrets
}

func (l *loader) readNotify(n node) {
	readers := map[string]func(node){}
	for _, s := range l.Notify.settings() {
		l.addSecret(&draft{}, readers, s.key, func(setting, value string) { l.setNotify(s, setting, value) })
	}
	l.fields(n, readers)
}

// readNotifyVariables comes after the file.
func (l *loader) readNotifyVariables(env environment) {
	for _, s := range l.Notify.settings() {
		variable := "BOSUN_" + strings.ToUpper(s.key)
		for _, name := range []string{variable, variable + "_FILE"} {
			if env[name] != "" {
				l.setNotify(s, name, l.secretVariable(env, name))
			}
		}
	}
	for name, d := range map[string]Destination{"webhook": l.Notify.Webhook, "ntfy": l.Notify.Ntfy} {
		if d.Token.IsSet() && !d.URL.IsSet() {
			l.fail("BOSUN_"+strings.ToUpper(name)+"_URL", "is missing, though its token is set. Set it, or notify.%s_url in %s", name, FileName)
		}
	}
}

func (l *loader) setNotify(s notifySetting, setting, value string) {
	*s.target = NewSecret(value)
	u, err := url.Parse(value)
	switch {
	case value == "":
	case strings.HasPrefix(value, "${"):
		l.fail(setting, "holds a ${…} placeholder that nothing filled in. Give the value itself")
	case strings.HasSuffix(s.key, "_token"):
		if strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' }) {
			l.fail(setting, "holds a space, a line break or a character that no token has. Give the token alone, without Bearer")
		}
	case err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" || !validPort(u.Port()):
		l.fail(setting, "is not a web address. Write it as https://host/path")
	case s.key == "ntfy_url" && strings.Trim(u.Path, "/") == "":
		l.fail(setting, "names no topic. Write it as https://ntfy.sh/TOPIC")
	}
}
