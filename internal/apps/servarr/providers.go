package servarr

import (
	"slices"
	"strings"
	"unicode"

	"bosun/internal/media"
	"bosun/internal/redact"
)

const maxCategoryLength = 24

type providerField struct {
	Name    string `json:"name"`
	Value   any    `json:"value"`
	Privacy string `json:"privacy"`
}

// readProvider takes the safe parts of an indexer, client, list or notification.
func readProvider(r resource, s *media.Setting) {
	s.Name = redact.Label(s.Name)
	s.Implementation = checkName(take[string](r, "implementation"))
	s.ConfigContract = checkName(take[string](r, "configContract"))
	s.Protocol = protocol(take[string](r, "protocol"))
	s.Priority = take[*int](r, "priority")
	s.SyncLevel = checkName(take[string](r, "syncLevel"))
	s.TagIDs = take[[]int](r, "tags")
	s.Enabled = providerEnabled(r)

	fields := take[[]providerField](r, "fields")
	// A definition names its own fields, and its passwords come back unmasked as "normal".
	defined := strings.Contains(s.Implementation+s.ConfigContract, "Cardigann") ||
		slices.ContainsFunc(fields, func(f providerField) bool { return f.Name == "definitionFile" })
	for _, field := range fields {
		switch {
		case field.secret():
			s.Secrets = append(s.Secrets, field.state())
		case defined || !field.allowed():
			s.Withheld.Count++
		case field.Value != nil && field.Value != "":
			s.Fields = append(s.Fields, media.SettingField{Name: field.Name, Value: field.Value})
		}
	}
}

func providerEnabled(r resource) *bool {
	if enabled := take[*bool](r, "enable"); enabled != nil {
		return enabled
	}
	var enabled *bool
	for _, name := range []string{"enableRss", "enableAutomaticSearch", "enableInteractiveSearch", "enabled", "enableAuto", "enableAutomaticAdd"} {
		if on := take[*bool](r, name); on != nil && (enabled == nil || *on) {
			enabled = on
		}
	}
	return enabled
}

func (f providerField) secret() bool {
	if word(f.Privacy, "password", "api_key", "user_name") != "unknown" {
		return true
	}
	words := strings.FieldsFunc(snakeCase(f.Name), func(r rune) bool { return !unicode.IsLetter(r) })
	for i := range words {
		// Joined with what follows, so that "apiKey" starts with "apikey".
		rest := strings.Join(words[i:], "")
		for start := range strings.FieldsSeq("apikey auth captcha cookie credential email login oauth pass pin recaptcha rsskey secret session token user") {
			if strings.HasPrefix(rest, start) && (len(words[i]) >= len(start) || strings.HasSuffix(start, "key")) {
				return true
			}
		}
	}
	return false
}

func (f providerField) state() media.SecretState {
	state := media.SecretState{Name: checkName(f.Name), State: "configured"}
	text, isText := f.Value.(string)
	items, isList := f.Value.([]any)
	if f.Value == nil || isText && strings.TrimSpace(text) == "" || isList && len(items) == 0 {
		state.State = "unconfigured"
	}
	state.Masked = text != "" && strings.Trim(text, "*") == ""
	return state
}

func (f providerField) allowed() bool {
	switch f.Name {
	case "tvCategory", "movieCategory", "musicCategory":
		if text, isText := f.Value.(string); isText {
			return isLabel(text)
		}
	case "addPaused", "animeStandardFormatSearch", "firstAndLast", "removeCompletedDownloads", "removeFailedDownloads",
		"removeYear", "sequentialOrder", "startOnAdd", "syncRejectBlocklistedTorrentHashes", "useSsl", "initialState",
		"minimumSeeders", "olderMoviePriority", "recentMoviePriority", "olderTvPriority", "recentTvPriority", "packSeedTime",
		"seedRatio", "seedTime", "seasonPackSeedTime", "discographySeedTime", "seedCriteria.seedRatio", "seedCriteria.seedTime",
		"seedCriteria.seasonPackSeedTime", "seedCriteria.discographySeedTime",
		"categories", "animeCategories", "syncCategories", "animeSyncCategories", "multiLanguages":
	default:
		return false
	}
	return f.Value == nil || isPlain(f.Value, false)
}

func isLabel(text string) bool {
	return len(text) <= maxCategoryLength && redact.Label(text) == text && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" ._-", r)
	})
}
