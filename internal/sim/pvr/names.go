package pvr

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"bosun/internal/sim/servarr"
)

// words splits a name at anything but letters and digits. Like the apps it drops accents but
// leaves ł, ø and ß, which are letters of their own.
func words(name string) []string {
	plain := strings.Map(func(r rune) rune {
		switch r {
		case '\'':
			return -1
		case 'é':
			return 'e'
		case 'É':
			return 'E'
		}
		return r
	}, name)
	return strings.FieldsFunc(plain, isSeparator)
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func cleanTitle(name string) string {
	var b strings.Builder
	for i, word := range words(strings.ToLower(name)) {
		if i == 0 || !slices.Contains([]string{"a", "an", "the", "and", "or", "of"}, word) {
			b.WriteString(word)
		}
	}
	return b.String()
}

func sortTitle(name string) string {
	// Accents stay.
	parts := strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(name, "'", "")), isSeparator)
	if len(parts) > 1 && slices.Contains([]string{"a", "an", "the"}, parts[0]) {
		parts = parts[1:]
	}
	return strings.Join(parts, " ")
}

func safeForDisk(name string) string {
	return strings.TrimRight(strings.ReplaceAll(strings.ReplaceAll(name, "/", "+"), ": ", " - "), ".")
}

// folderName follows the apps' default folder formats.
func (a *App) folderName(m *metadata) string {
	if a.tv {
		return safeForDisk(m.name)
	}
	return safeForDisk(fmt.Sprintf("%s (%d)", m.name, m.year))
}

func episodeCode(items []*item) string {
	code := fmt.Sprintf("S%02dE%02d", items[0].season, items[0].number)
	if len(items) > 1 {
		code += fmt.Sprintf("-E%02d", items[len(items)-1].number)
	}
	return code
}

func seasonFolder(i *item) string {
	switch {
	case !i.title.seasonFolder:
		return ""
	case i.season == 0:
		return "Specials/"
	}
	return fmt.Sprintf("Season %d/", i.season)
}

// properPath is where the naming format puts the file of these items, below the title's folder.
func (a *App) properPath(items []*item, q qualityModel) string {
	t, suffix := items[0].title, " "+q.Quality.Name+".mkv"
	if q.Revision.Version > 1 {
		suffix = " " + q.Quality.Name + " Proper.mkv"
	}
	if !a.tv {
		return a.folderName(t.metadata) + suffix
	}
	names := strings.Join(servarr.Map(items, episodeName), " + ")
	return seasonFolder(items[0]) + safeForDisk(t.name+" - "+episodeCode(items)+" - "+names) + suffix
}

func releaseToken(q quality) string {
	source, resolution, _ := strings.Cut(q.Name, "-")
	switch source {
	case "WEBDL":
		source = "WEB-DL"
	case "Bluray":
		source = "BluRay"
	case "SDTV":
		return "HDTV"
	case "DVD":
		return "DVDRip"
	}
	return resolution + "." + source
}

// releaseName is what an indexer calls a release of these items.
func (a *App) releaseName(items []*item, t traits) string {
	subject := items[0].title
	marker := strconv.Itoa(subject.year)
	if a.tv {
		marker = episodeCode(items)
		if isPack(items) {
			marker = marker[:3]
		}
	}
	if t.quality.Revision.Version > 1 {
		marker += ".PROPER"
	}
	return fmt.Sprintf("%s.%s.%s.x264-%s", strings.Join(words(subject.name), "."), marker, releaseToken(t.quality.Quality), t.group)
}

func isPack(items []*item) bool {
	return len(items) > 2 && len(items) == len(items[0].title.season(items[0].season))
}

func releaseType(items []*item) string {
	switch {
	case len(items) == 0:
		return "unknown"
	case isPack(items):
		return "seasonPack"
	case len(items) > 1:
		return "multiEpisode"
	}
	return "singleEpisode"
}

func baseName(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

var groupPattern = regexp.MustCompile(`(?:[xH]26[45]|HEVC)-([^.]+)`)

// parseTraits reads the quality, the language and the group from a release's or a file's name.
func (a *App) parseTraits(name string, t *title) traits {
	parsed := traits{quality: a.quality(0), languages: []language{{0, "Unknown"}}}
	if t != nil {
		parsed.languages = []language{a.originalLanguage(t.metadata)}
	}
	for _, id := range []int{sdtv, dvd, hdtv720, hdtv1080, web720, web1080, webRip1080, web2160, bluray720, bluray1080, bluray2160} {
		if q := a.quality(id); strings.Contains(name, "."+releaseToken(q.Quality)) || strings.HasSuffix(name, " "+q.Quality.Name) {
			parsed.quality = q
		}
	}
	switch {
	case strings.Contains(name, ".DVD."):
		parsed.quality = a.quality(dvd)
	case !a.tv && strings.Contains(name, ".HDCAM."):
		parsed.quality = a.quality(cam)
	case !a.tv && strings.Contains(name, ".2160p.BluRay.REMUX."):
		parsed.quality = a.quality(remux2160)
	}
	if strings.Contains(name, ".PROPER.") {
		parsed.quality.Revision.Version = 2
	}

	for _, l := range a.languages {
		if strings.Contains(name, "."+strings.ToUpper(l.Name)+".") {
			parsed.languages = []language{l}
		}
	}
	if match := groupPattern.FindStringSubmatch(name); match != nil {
		parsed.group = match[1]
	}
	return parsed
}

// parseTitle finds the library title that a name starts with.
func (a *App) parseTitle(name string) *title {
	parts := words(name)
	for i := 1; i < len(parts); i++ {
		year, _ := strconv.Atoi(parts[i])
		_, _, isEpisode := scanEpisode(parts[i])
		if a.tv && !isEpisode || !a.tv && year == 0 {
			continue
		}
		clean := cleanTitle(strings.Join(parts[:i], " "))
		if found := inOrder(a.titles, func(t *title) bool { return (a.tv || t.year == year) && cleanTitle(t.name) == clean }); len(found) > 0 {
			return found[0]
		}
	}
	return nil
}

func scanEpisode(word string) (season, number int, ok bool) {
	_, err := fmt.Sscanf(strings.ToUpper(word), "S%dE%d", &season, &number)
	return season, number, err == nil
}

// parseItems finds the items of t that a file's name stands for.
func (a *App) parseItems(name string, t *title) []*item {
	if !a.tv {
		return t.items
	}
	parts := append(words(name), "")
	for i, word := range parts {
		if season, first, ok := scanEpisode(word); ok {
			last := first
			_, _ = fmt.Sscanf(parts[i+1], "E%d", &last)
			_, _ = fmt.Sscanf(word, "S%dE%dE%d", &season, &first, &last)
			return servarr.Filter(t.season(season), func(e *item) bool { return e.number >= first && e.number <= last })
		}
	}
	return nil
}
