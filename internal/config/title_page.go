package config

import (
	"strings"
)

// The placeholders of App.TitlePage.
const (
	publicURLMark = "{public_url}"
	serverMark    = "{server}"
	itemMark      = "{item}"
)

const (
	idCharacters = "0123456789abcdefABCDEF-"
	maxIDLength  = 64
)

// TitlePage is the form of an instance's links, with {server} and {item} in place of the ids. It is blank for one that has no links.
type TitlePage string

// TakesPublicURL reports whether the app's links need the owner to say where people reach it.
func (a App) TakesPublicURL() bool {
	return strings.HasPrefix(a.TitlePage, publicURLMark)
}

// TitlePage never falls back on the instance's own address, which is private.
func (i Instance) TitlePage() TitlePage {
	switch {
	case !i.App.TakesPublicURL():
		return TitlePage(i.App.TitlePage)
	case i.PublicURL == nil:
		return ""
	}
	return TitlePage(i.PublicURL.String() + strings.TrimPrefix(i.App.TitlePage, publicURLMark))
}

// Link is blank unless both are ids, so that a server cannot put anything else into a link.
func (p TitlePage) Link(serverID, itemID string) string {
	if !isID(serverID) || !isID(itemID) {
		return ""
	}
	return strings.NewReplacer(serverMark, serverID, itemMark, itemID).Replace(string(p))
}

// Fits reports whether a text is such a link, and no more.
func (p TitlePage) Fits(text string) bool {
	form := string(p)
	for {
		literal, placeholder, found := strings.Cut(form, "{")
		rest, begins := strings.CutPrefix(text, literal)
		if !begins || !found {
			return begins && rest == ""
		}

		text = strings.TrimLeft(rest, idCharacters)
		if !isID(strings.TrimSuffix(rest, text)) {
			return false
		}
		_, form, _ = strings.Cut(placeholder, "}")
	}
}

func isID(text string) bool {
	return text != "" && len(text) <= maxIDLength && strings.Trim(text, idCharacters) == ""
}

// setPublicURL takes the address of any of the app's pages, since that is what a browser shows.
func (l *loader) setPublicURL(d *draft, setting, text string) {
	if text == "" {
		return
	}
	address, _, _ := strings.Cut(text, "#")

	public := &draft{Instance: Instance{App: d.App}}
	l.setAddress(public, setting, address)
	d.PublicURL = public.URL
}
