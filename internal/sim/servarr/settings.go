package servarr

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"bosun/internal/sim/host"
)

// Field is one setting of a provider.
type Field struct {
	Order    int    `json:"order"`
	Name     string `json:"name"`
	Label    string `json:"label"`
	Value    any    `json:"value,omitempty"`
	Type     string `json:"type"`
	Advanced bool   `json:"advanced"`
	Privacy  string `json:"privacy"`
	IsFloat  bool   `json:"isFloat"`
}

// Plain is a field that is sent as it is, whatever it holds. A nil value is left out.
func Plain(name string, value any) Field {
	kind := "textbox"
	switch value.(type) {
	case bool:
		kind = "checkbox"
	case int, float64:
		kind = "number"
	case []int:
		kind = "select"
	}
	return Field{Name: name, Label: splitWords(strings.ToUpper(name[:1]) + name[1:]), Value: value, Type: kind, Privacy: "normal"}
}

const mask = "********"

// Masked is a stored secret, which reads as asterisks. privacy is "password" or "apiKey".
func Masked(name, privacy string) Field {
	f := Plain(name, mask)
	f.Privacy = privacy
	return f
}

// Username is marked private, yet sent in the clear.
func Username() Field {
	f := Plain("username", host.SecretUsername)
	f.Privacy = "userName"
	return f
}

// Provider builds an indexer, download client, notification or the like. own holds the
// properties of its kind.
func Provider(id int, name, implementation string, own Object, fields ...Field) Object {
	for i := range fields {
		fields[i].Order = i
	}
	provider := Object{
		"id": id, "name": name, "implementation": implementation, "implementationName": implementation,
		"configContract": implementation + "Settings", "tags": []int{}, "fields": fields,
		"infoLink": "https://wiki.servarr.com/supported#" + strings.ToLower(implementation),
	}
	maps.Copy(provider, own)
	return provider
}

// SavedProviders is how the app lists the providers that were posted to it: by name, and with their secrets masked.
func SavedProviders(posted ...Object) []Object {
	saved := []Object{}

	for i, provider := range posted {
		var fields []Field
		_ = json.Unmarshal(Encode(provider["fields"]), &fields) // What is no field is dropped.
		for n, field := range fields {
			if field.Value != nil && field.Value != "" && (field.Privacy == "password" || field.Privacy == "apiKey") {
				fields[n].Value = mask
			}
		}

		provider = maps.Clone(provider)
		provider["id"] = i + 1
		provider["fields"] = fields
		saved = append(saved, provider)
	}

	slices.SortStableFunc(saved, func(x, y Object) int { return strings.Compare(x["name"].(string), y["name"].(string)) })
	return saved
}

// Discord is a notification whose webhook address, a secret, is not masked.
func Discord() Object {
	return Provider(1, "Household chat", "Discord",
		Object{"onGrab": true, "supportsOnGrab": true, "onHealthIssue": true, "supportsOnHealthIssue": true, "includeHealthWarnings": false},
		Plain("webHookUrl", "https://chat.example/api/webhooks/1/"+host.SecretWebhook), Plain("username", host.SecretUsername), Plain("avatar", nil))
}

// Health is one health check's complaint.
func (a *App) Health(source, severity, message string) Object {
	return Object{
		"source": source, "type": severity, "message": a.Translate(message),
		"wikiUrl": "https://wiki.servarr.com/" + a.slug() + "/system#" + strings.ToLower(source),
	}
}

// ServeList serves read-only records, as a list and by id.
func (a *App) ServeList(path string, records func() []Object) {
	a.Route("GET "+path, func(*Request) Reply { return OK(records()) })
	a.Route("GET "+path+"/{id}", func(r *Request) Reply {
		list := records()
		i := slices.IndexFunc(list, func(record Object) bool { return record["id"] == r.ID })
		if i < 0 {
			panic(Problem(http.StatusNotFound))
		}
		return OK(list[i])
	})
}

// ServeSettings serves a group of settings. A PUT changes those it names.
func (a *App) ServeSettings(path string, settings Object) {
	a.Route("GET "+path, func(*Request) Reply { return OK(settings) })
	a.Route("PUT "+path+"/{id}", func(r *Request) Reply {
		var changes Object
		r.Decode(&changes)
		for name, value := range changes {
			if _, known := settings[name]; known && name != "id" && value != nil {
				settings[name] = value
			}
		}
		return Accepted(settings)
	})
}

// ServeTags serves the tags, numbered from 1 and listed by label. Creating one that exists returns it, unless the
// letter case differs: the apps look for the label as sent, and store it in lower case.
func (a *App) ServeTags(labels ...string) {
	a.tags = labels
	render := func(label string) Object { return Object{"id": a.TagID(label), "label": label} }

	a.ServeList("tag", func() []Object { return Map(slices.Sorted(slices.Values(a.tags)), render) })
	a.Route("POST tag", func(r *Request) Reply {
		var body struct{ Label string }
		r.Decode(&body)

		label := strings.ToLower(body.Label)
		if a.Name() == "Radarr" && strings.Trim(label, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
			var v Validation
			v.Fail("Label", "RegularExpressionValidator", body.Label, "Allowed characters a-z, 0-9 and -")
			v.Enforce()
		}
		if label != body.Label && slices.Contains(a.tags, label) {
			panic(Exception(http.StatusConflict, "constraint failed\nUNIQUE constraint failed: Tags.Label"))
		}
		return Created(render(label))
	})
}

// TagID returns the id of a tag, which is created if need be. The caller holds the app's lock.
func (a *App) TagID(label string) int {
	if !slices.Contains(a.tags, label) {
		a.tags = append(a.tags, label)
	}
	return slices.Index(a.tags, label) + 1
}

// TagLabel returns a tag's label, or "" for an unknown id. The caller holds the app's lock.
func (a *App) TagLabel(id int) string {
	if id < 1 || id > len(a.tags) {
		return ""
	}
	return a.tags[id-1]
}

// Records returns those of a read-only list. The caller holds the app's lock.
func (a *App) Records(path string) []Object { return a.routes[path]["GET"](nil).Body.([]Object) }

// Revise changes the records of a read-only list, such as health, rootfolder or downloadclient.
func (a *App) Revise(path string, change func(records []Object) []Object) {
	a.Locked(func() {
		seeded := a.routes[path]["GET"]
		a.ServeList(path, func() []Object { return append([]Object{}, change(seeded(nil).Body.([]Object))...) })
	})
}

// SetField changes one field of a provider.
func SetField(provider Object, name string, value any) {
	fields := provider["fields"].([]Field)
	fields[slices.IndexFunc(fields, func(f Field) bool { return f.Name == name })].Value = value
}
