package config

import (
	"slices"
	"strings"
)

// printableKey withholds a key that may be a secret typed on the wrong side of
// a colon. A misspelt name is a slip or two from a real one, or short and begins or ends like one.
func (apps Apps) printableKey(key string, expected []string) string {
	const alike = 3
	lower := strings.ToLower(key)
	resembles := func(name string) bool {
		sameEnd := strings.HasPrefix(lower, name[:alike]) || strings.HasSuffix(lower, name[len(name)-alike:])
		return sameEnd && len(key) <= len(name)+alike || Slips(lower, name) <= min(2, len(name)/3)
	}
	namesInstance := func(app App) bool { return slices.Contains(expected, app.Name) && app.owns(instanceName(key)) }
	isWord := strings.Trim(lower, "abcdefghijklmnopqrstuvwxyz_- ") == ""
	if isWord && (slices.ContainsFunc(expected, resembles) || slices.Contains(apps.Names(), lower)) || slices.ContainsFunc(apps, namesInstance) {
		return key
	}
	return "(name not shown)"
}

// keyAdvice is a sentence on what was probably meant by an unknown key, or blank.
func (apps Apps) keyAdvice(key, parent string, names []string) string {
	key = strings.ToLower(key)
	if _, isInstance := apps.Of(instanceName(key)); isInstance && (parent == "" || strings.HasPrefix(parent, "instances.")) {
		return "An app goes one level under instances: check the indentation. "
	}
	// What other software calls the same things.
	usual := map[string]string{
		"host": "url", "address": "url", "base_url": "url", "key": "api_key", "token": "api_key",
		"user": "username", "pass": "password", "apps": "instances", "services": "instances", "tz": "timezone",
	}
	if slices.Contains(names, usual[key]) {
		return didYouMean(usual[key])
	}
	return didYouMean(nearest(key, names))
}

// nameAdvice is the same for the name of an instance.
func (apps Apps) nameAdvice(name string) string {
	if at := slices.IndexFunc(apps, func(app App) bool { return strings.HasPrefix(name, app.Name) }); at >= 0 && strings.ContainsAny(name, "0123456789 ") {
		return didYouMean(apps[at].Name + ", or " + apps[at].Name + "- and a suffix")
	}
	app, _, _ := strings.Cut(name, "-")
	return didYouMean(apps.Nearest(app))
}

// Nearest returns the app's name that a word is a misspelling of, or blank.
func (apps Apps) Nearest(word string) string {
	word = strings.ToLower(word)
	for _, app := range apps {
		if slices.Contains(app.FormerNames, word) {
			return app.Name
		}
	}

	return nearest(word, apps.Names())
}

func didYouMean(name string) string {
	if name == "" {
		return ""
	}
	return "Did you mean " + name + "? "
}

// nearest returns the name that is fewest slips away, or blank if each differs in over half its letters.
func nearest(word string, names []string) string {
	name := slices.MinFunc(names, func(a, b string) int { return Slips(word, a) - Slips(word, b) })
	if 2*Slips(word, name) > max(len(word), len(name)) {
		return ""
	}
	return name
}

// Slips counts the letters to add, drop, change or swap to turn a into b.
func Slips(a, b string) int {
	twoUp := make([]int, len(b)+1)
	up := make([]int, len(b)+1)
	row := make([]int, len(b)+1)
	for j := range up {
		up[j] = j
	}
	for i := range len(a) {
		row[0] = i + 1
		for j := range len(b) {
			row[j+1] = min(up[j], up[j+1], row[j]) + 1
			if a[i] == b[j] {
				row[j+1] = up[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], twoUp[j-1]+1)
			}
		}
		twoUp, up, row = up, row, twoUp
	}
	return up[len(b)]
}
