package pvr

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/sim/servarr"
)

type quality struct {
	ID         int    `json:"id"`
	Name       string `json:"name"`
	Source     string `json:"source"`
	Resolution int    `json:"resolution"`
	Modifier   string `json:"modifier,omitempty"`
}

type revision struct {
	Version  int  `json:"version"`
	Real     int  `json:"real"`
	IsRepack bool `json:"isRepack"`
}

type qualityModel struct {
	Quality  quality  `json:"quality"`
	Revision revision `json:"revision"`
}

// UnmarshalJSON gives an omitted revision the apps' default.
func (q *qualityModel) UnmarshalJSON(data []byte) error {
	type plain qualityModel
	q.Revision.Version = 1
	return json.Unmarshal(data, (*plain)(q))
}

type language struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
}

// The tables run from worst to best: id, name, source, resolution and Radarr's modifier.
const (
	sonarrQualities = `0,Unknown,unknown,0;1,SDTV,television,480;12,WEBRip-480p,webRip,480;8,WEBDL-480p,web,480;` +
		`2,DVD,dvd,480;13,Bluray-480p,bluray,480;22,Bluray-576p,bluray,576;4,HDTV-720p,television,720;` +
		`9,HDTV-1080p,television,1080;10,Raw-HD,televisionRaw,1080;14,WEBRip-720p,webRip,720;5,WEBDL-720p,web,720;` +
		`6,Bluray-720p,bluray,720;15,WEBRip-1080p,webRip,1080;3,WEBDL-1080p,web,1080;7,Bluray-1080p,bluray,1080;` +
		`20,Bluray-1080p Remux,blurayRaw,1080;16,HDTV-2160p,television,2160;17,WEBRip-2160p,webRip,2160;` +
		`18,WEBDL-2160p,web,2160;19,Bluray-2160p,bluray,2160;21,Bluray-2160p Remux,blurayRaw,2160`
	radarrQualities = `0,Unknown,unknown,0;24,WORKPRINT,workprint,0;25,CAM,cam,0;26,TELESYNC,telesync,0;` +
		`27,TELECINE,telecine,0;29,REGIONAL,dvd,480,regional;28,DVDSCR,dvd,480,screener;1,SDTV,tv,480;2,DVD,dvd,0;` +
		`23,DVD-R,dvd,480,remux;8,WEBDL-480p,webdl,480;12,WEBRip-480p,webrip,480;20,Bluray-480p,bluray,480;` +
		`21,Bluray-576p,bluray,576;4,HDTV-720p,tv,720;5,WEBDL-720p,webdl,720;14,WEBRip-720p,webrip,720;` +
		`6,Bluray-720p,bluray,720;9,HDTV-1080p,tv,1080;3,WEBDL-1080p,webdl,1080;15,WEBRip-1080p,webrip,1080;` +
		`7,Bluray-1080p,bluray,1080;30,Remux-1080p,bluray,1080,remux;16,HDTV-2160p,tv,2160;18,WEBDL-2160p,webdl,2160;` +
		`17,WEBRip-2160p,webrip,2160;19,Bluray-2160p,bluray,2160;31,Remux-2160p,bluray,2160,remux;` +
		`22,BR-DISK,bluray,1080,brdisk;10,Raw-HD,tv,1080,rawhd`

	// Languages are numbered from 0. The apps agree up to Czech.
	sharedLanguages = "Unknown,English,French,Spanish,German,Italian,Danish,Dutch,Japanese,Icelandic,Chinese,Russian," +
		"Polish,Vietnamese,Swedish,Norwegian,Finnish,Turkish,Portuguese,Flemish,Greek,Korean,Hungarian,Hebrew,Lithuanian,Czech,"
	sonarrLanguages = sharedLanguages + "Arabic,Hindi,Bulgarian,Malayalam,Ukrainian,Slovak,Thai,Portuguese (Brazil),Spanish (Latino),Romanian," +
		"Latvian,Persian,Catalan,Croatian,Serbian,Bosnian,Estonian,Tamil,Indonesian,Macedonian,Slovenian"
	radarrLanguages = sharedLanguages + "Hindi,Romanian,Thai,Bulgarian,Portuguese (Brazil),Arabic,Ukrainian,Persian,Bengali,Slovak," +
		"Latvian,Spanish (Latino),Catalan,Croatian,Serbian,Bosnian,Estonian,Tamil,Indonesian,Telugu,Macedonian,Slovenian," +
		"Malayalam,Kannada,Albanian,Afrikaans,Marathi,Tagalog,Urdu,Romansh,Mongolian,Georgian"
)

// The qualities that the seeds and searches use. Both apps give them these ids.
const (
	sdtv       = 1
	dvd        = 2
	web1080    = 3
	hdtv720    = 4
	web720     = 5
	bluray720  = 6
	bluray1080 = 7
	hdtv1080   = 9
	webRip1080 = 15
	web2160    = 18
	bluray2160 = 19
)

// Only Radarr has these.
const (
	cam       = 25
	remux2160 = 31
)

const (
	profileAny   = 1
	profile1080  = 4
	profileUltra = 5
	profileHD    = 6
)

type profile struct {
	id                           int
	name                         string
	upgrades                     bool
	cutoff                       int
	minResolution, maxResolution int
	// except names the qualities between those resolutions that it does not allow.
	except []string
}

func (p profile) allows(q quality) bool {
	return q.ID != 0 && q.Resolution >= p.minResolution && q.Resolution <= p.maxResolution && !slices.Contains(p.except, q.Name)
}

func (a *App) routeQualities() {
	for row := range strings.SplitSeq(a.word(sonarrQualities, radarrQualities), ";") {
		cells := append(strings.Split(row, ","), a.word("", "none"))
		q := quality{Name: cells[1], Source: cells[2], Modifier: cells[4]}
		q.ID, _ = strconv.Atoi(cells[0])
		q.Resolution, _ = strconv.Atoi(cells[3])
		a.qualities = append(a.qualities, q)
	}
	if !a.tv {
		a.languages = []language{{-1, "Any"}}
	}
	a.languages = append(a.languages, language{-2, "Original"})
	unknown := len(a.languages)
	for id, name := range strings.Split(a.word(sonarrLanguages, radarrLanguages), ",") {
		a.languages = append(a.languages, language{id, name})
	}
	slices.SortFunc(a.languages[unknown+1:], func(x, y language) int { return strings.Compare(x.Name, y.Name) })

	a.profiles = []profile{
		{id: profileAny, name: "Any", cutoff: sdtv, maxResolution: 2160},
		{id: profile1080, name: "HD-1080p", upgrades: true, cutoff: web1080, minResolution: 1080, maxResolution: 1080},
		{id: profileUltra, name: "Ultra-HD", upgrades: true, cutoff: web2160, minResolution: 2160, maxResolution: 2160},
		{id: profileHD, name: "HD - 720p/1080p", upgrades: true, cutoff: bluray1080, minResolution: 720, maxResolution: 1080},
	}
	a.format = &customFormat{name: formatName, rule: "Lantern", group: formatGroup, score: formatScore}

	a.ServeList("qualityprofile", func() []object { return servarr.Map(a.profiles, a.renderProfile) })
	a.ServeList("qualitydefinition", func() []object {
		return servarr.Map(a.qualities, func(q quality) object {
			// A definition's id is not its quality's id.
			return object{"id": slices.Index(a.qualities, q) + 1, "quality": q, "title": q.Name, "weight": a.weight(q.ID), "minSize": 2, "preferredSize": 95}
		})
	})
	a.ServeList("language", func() []object {
		return servarr.Map(a.languages, func(l language) object {
			return object{"id": l.ID, "name": l.Name, "nameLower": strings.ToLower(l.Name)}
		})
	})
}

func (q quality) web() bool { return strings.HasPrefix(q.Name, "WEB") }

func (a *App) position(qualityID int) int {
	i := slices.IndexFunc(a.qualities, func(q quality) bool { return q.ID == qualityID })
	if i < 0 {
		panic(servarr.Crash("ID does not match a known quality (Parameter 'id')"))
	}
	return i
}

// weight ranks a quality. WEBDL and WEBRip of one resolution rank the same.
func (a *App) weight(qualityID int) int {
	i := a.position(qualityID)
	if a.qualities[i].web() && a.qualities[i-1].web() {
		return i
	}
	return i + 1
}

func (a *App) quality(id int) qualityModel {
	return qualityModel{a.qualities[a.position(id)], revision{Version: 1}}
}

// storedQuality is what survives of a client's quality: only the id counts, never the name.
func (a *App) storedQuality(q qualityModel) qualityModel {
	return qualityModel{a.qualities[a.position(q.Quality.ID)], q.Revision}
}

func (a *App) storedLanguages(languages []language) []language {
	return servarr.Map(languages, func(l language) language {
		i := slices.IndexFunc(a.languages, func(known language) bool { return known.ID == l.ID })
		if i < 0 {
			panic(servarr.Crash("ID does not match a known language (Parameter 'id')"))
		}
		return a.languages[i]
	})
}

func (a *App) originalLanguage(m *metadata) language {
	for _, l := range a.languages {
		if l.Name == m.language {
			return l
		}
	}
	return language{1, "English"}
}

func (a *App) profile(id int) (profile, bool) {
	for _, p := range a.profiles {
		if p.id == id {
			return p, true
		}
	}
	return profile{}, false
}

// belowCutoff takes the worst quality that a profile allows for the cutoff of one that forbids upgrades.
func (a *App) belowCutoff(t *title, q qualityModel) bool {
	p, _ := a.profile(t.profileID)

	cutoff := p.cutoff
	if !p.upgrades {
		cutoff = a.qualities[slices.IndexFunc(a.qualities, p.allows)].ID
	}
	return a.weight(q.Quality.ID) < a.weight(cutoff)
}

func (a *App) renderProfile(p profile) object {
	leaf := func(q quality) object { return object{"quality": q, "items": []object{}, "allowed": p.allows(q)} }
	entries, cutoff, groupID := []object{}, p.cutoff, 1000
	for i := 0; i < len(a.qualities); i++ {
		q := a.qualities[i]
		if !q.web() {
			entries = append(entries, leaf(q))
			continue
		}
		// A group has a name and an id of its own, and no quality.
		i++
		if a.weight(q.ID) == a.weight(p.cutoff) {
			cutoff = groupID
		}
		entries = append(entries, object{
			"id": groupID, "name": "WEB " + strconv.Itoa(q.Resolution) + "p", "allowed": p.allows(q),
			"items": []object{leaf(q), leaf(a.qualities[i])},
		})
		groupID++
	}
	out := object{
		"id": p.id, "name": p.name, "upgradeAllowed": p.upgrades, "cutoff": cutoff, "items": entries,
		"minFormatScore": 0, "cutoffFormatScore": 0, "minUpgradeFormatScore": 1,
		"formatItems": []object{},
	}
	if a.format != nil {
		out["formatItems"] = []object{{"format": 1, "name": a.format.name, "score": a.format.score}}
	}
	if !a.tv {
		out["language"] = language{-2, "Original"}
	}
	return out
}

// customFormat matches one release group, by a rule of that name.
type customFormat struct {
	name, rule, group string
	score             int
}

// The seeded custom format.
const (
	formatName  = "Trusted Group"
	formatGroup = "LANTERN"
	formatScore = 50
)

// formats is embedded in every resource that lists custom formats.
type formats struct {
	CustomFormats     []object `json:"customFormats"`
	CustomFormatScore int      `json:"customFormatScore"`
}

func (a *App) formats(t traits) formats {
	if a.format != nil && t.group == a.format.group {
		return formats{CustomFormats: []object{{"id": 1, "name": a.format.name}}, CustomFormatScore: a.format.score}
	}
	return formats{CustomFormats: []object{}}
}
