package media

import (
	"cmp"
	"slices"
)

// Subtitle is one kind of subtitle: a language, perhaps forced or for the hard of hearing.
type Subtitle struct {
	Language, Code          string
	Forced, HearingImpaired bool
}

func (s Subtitle) String() string {
	switch {
	case s.Forced:
		return s.Language + " (forced)"
	case s.HearingImpaired:
		return s.Language + " (hearing impaired)"
	}
	return s.Language
}

// MarshalText writes it as String does.
func (s Subtitle) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// SubtitledTitle is a series or a film, by Sonarr's or Radarr's id.
type SubtitledTitle struct {
	Kind       Kind
	ID         int
	Name       string
	Year       int
	Alternates []string
	// Profiled is set when it has a languages profile, without which nothing is wanted or searched for.
	Profiled bool
}

// SubtitledVideo is a film or an episode with the subtitles that it has and lacks.
type SubtitledVideo struct {
	Title    string     `json:"title,omitzero"`
	RadarrID int        `json:"radarrId,omitzero"`
	SonarrID int        `json:"sonarrId,omitzero"`
	Season   *int       `json:"season,omitzero"`
	Episode  int        `json:"episode,omitzero"`
	Name     string     `json:"episodeTitle,omitzero"`
	Has      []Subtitle `json:"has,omitempty"`
	Missing  []Subtitle `json:"missing,omitempty"`

	EpisodeID int `json:"-"`
	// Path is the same for episodes that share a file, and so share its subtitles.
	Path string `json:"-"`
	// Files are those of Has that are files with their language in the name, as "Film.en.srt" is.
	Files []Subtitle `json:"-"`
}

// TitleID is the id of its film or series.
func (v SubtitledVideo) TitleID() int { return cmp.Or(v.RadarrID, v.SonarrID) }

// SubtitleProvider is a source of subtitles. One that is throttled says why, and for how long.
type SubtitleProvider struct {
	Name   string `json:"name"`
	Usable bool   `json:"usable"`
	Reason string `json:"reason,omitzero"`
	Retry  string `json:"retry,omitzero"`
	// NeedsOwner is set when waiting will not help, as with a wrong password.
	NeedsOwner bool `json:"-"`
}

// Label is a throttled one's name with the reason.
func (p SubtitleProvider) Label() string { return p.Name + " (" + p.Reason + ")" }

// SubtitleProviders are all that an app has enabled.
type SubtitleProviders []SubtitleProvider

// Throttled lists those that cannot be asked now.
func (all SubtitleProviders) Throttled() []SubtitleProvider {
	return slices.DeleteFunc(slices.Clone(all), func(p SubtitleProvider) bool { return p.Usable })
}

// AnyUsable reports whether one can be asked now.
func (all SubtitleProviders) AnyUsable() bool { return len(all.Throttled()) < len(all) }

// SubtitleEvent is one row of subtitle history.
type SubtitleEvent struct {
	Title   string `json:"title"`
	Episode string `json:"episode,omitzero"`
	When    string `json:"when"`
	What    string `json:"what"`
}

// SubtitleCounts counts what needs attention.
type SubtitleCounts struct {
	Episodes  int `json:"missingForEpisodes"`
	Movies    int `json:"missingForMovies"`
	Throttled int `json:"throttledProviders"`
}
