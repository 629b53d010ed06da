package dashboard

import (
	"fmt"
	"net/url"
	"slices"
)

// sentFrom names the page of a form, so that a browser without scripts gets it back as it was typed.
func sentFrom(page, handle handler) handler {
	return func(v *visit) error {
		v.form = page
		return handle(v)
	}
}

// answered is what a form was told.
type answered struct {
	status int
	notice *notice
}

// redraw answers with the form's own page, and reports whether it could.
func (v *visit) redraw(status int, n *notice) bool {
	if v.form == nil {
		return false
	}
	if slices.ContainsFunc([]string{"key", "password", "proxyPassword", "headerValue"}, func(name string) bool { return v.field(name) != "" }) {
		more := *n
		more.Lines = append(slices.Clip(n.Lines), "Keys and passwords are never sent back, so type them again.")
		n = &more
	}
	v.again = &answered{status, n}
	return v.form(v) == nil
}

// typed is a form as it was sent, or nil on a page that is drawn afresh. Each method takes what the field holds then.
type typed url.Values

// Text is not redacted, since it goes back only to whoever typed it.
func (t typed) Text(name string, otherwise any) any {
	if t == nil {
		return otherwise
	}
	return own(url.Values(t).Get(name))
}

// Has reports whether a box is ticked or an option chosen.
func (t typed) Has(name string, value any, otherwise bool) bool {
	if t == nil {
		return otherwise
	}
	return slices.Contains(t[name], fmt.Sprint(value))
}
