package bazarr

import (
	"slices"

	"bosun/internal/sim/host"
	"bosun/internal/sim/pvr"
)

// Source is a Sonarr or a Radarr, as Bazarr syncs with it.
type Source interface{ Sync() []pvr.Synced }

// Kind is a kind of subtitle.
type Kind struct {
	Code       string
	Forced, HI bool
}

// World is what surrounds a Bazarr. Titles are named as in their source.
type World struct {
	Series, Movies Source
	// Profiles has what each languages profile wants, by its id.
	Profiles map[int][]Kind
	// ProfileOf has the titles whose profile is not 1. 0 is none.
	ProfileOf map[string]int
	// Beside gives the languages of the files that a video begins with.
	Beside func(title string, season int) []string
	// Unreachable are the titles whose files Bazarr cannot see.
	Unreachable []string

	Providers []string
	// NotOffered has the languages that no provider has for a title.
	NotOffered map[string][]string
	// OffersHI is set if the providers mark subtitles for the hard of hearing. Otherwise they send the plain kind.
	OffersHI bool
}

func seeded(sonarr, radarr *pvr.App) World {
	return World{
		Series:    sonarr,
		Movies:    radarr,
		Profiles:  map[int][]Kind{1: {{Code: "en"}, {Code: "fr"}}},
		ProfileOf: map[string]int{"Sintel": 0},
		Beside: func(title string, season int) []string {
			if slices.Contains([]string{"Metropolis", "Nosferatu", "Charade"}, title) || title == "The Lighthouse Ledger" && season == 2 {
				return []string{"en"}
			}
			return []string{"en", "fr"}
		},
		Unreachable: []string{"Charade"},
		Providers:   []string{"gestdown", "opensubtitlescom"},
		NotOffered:  map[string][]string{"Nosferatu": {"fr"}},
	}
}

func (w *World) profileID(title *pvr.Synced) int {
	if id, other := w.ProfileOf[title.Name]; other {
		return id
	}
	return 1
}

// shown puts the planted secret into a path.
func shown(path string) string { return "/" + host.SecretFolder + path }

// language has in tag what a file's name calls it.
type language struct{ code2, code3, tag, name string }

var languages = []language{
	{code2: "nl", code3: "nld", tag: "nl", name: "Dutch"},
	{code2: "en", code3: "eng", tag: "en", name: "English"},
	{code2: "fr", code3: "fra", tag: "fr", name: "French"},
	{code2: "de", code3: "deu", tag: "de", name: "German"},
	{code2: "pb", code3: "pob", tag: "pt-BR", name: "Portuguese (Brazil)"},
	{code2: "es", code3: "spa", tag: "es", name: "Spanish"},
}

func languageOf(code string) language {
	return languages[slices.IndexFunc(languages, func(l language) bool { return l.code2 == code })]
}

// ending follows the video's name in that of the file.
func (k Kind) ending() string {
	ending := "." + languageOf(k.Code).tag
	switch {
	case k.Forced:
		ending += ".forced"
	case k.HI:
		ending += ".hi"
	}
	return ending + ".srt"
}

// label is what history calls it.
func (k Kind) label() string {
	name := languageOf(k.Code).name
	switch {
	case k.Forced:
		return name + " forced"
	case k.HI:
		return name + " HI"
	}
	return name
}
