package bazarr

import (
	"context"
	"path"
	"strings"

	"bosun/internal/lists"
	"bosun/internal/media"
)

// Naming is how Bazarr names the subtitles that it saves. It writes over any file of that name.
type Naming struct {
	// SingleLanguage leaves the language out of the name.
	SingleLanguage bool
}

// Naming reads it from the settings. Those hold every key in clear, so nothing else in them is decoded.
func (c *Client) Naming(ctx context.Context) (Naming, error) {
	var settings struct {
		General struct {
			SingleLanguage *bool `json:"single_language"`
		} `json:"general"`
	}
	if err := c.api.Get(ctx, "system/settings", nil, &settings); err != nil {
		return Naming{}, err
	}
	if settings.General.SingleLanguage == nil {
		return Naming{}, c.api.Lacks("the Single Language setting")
	}
	return Naming{SingleLanguage: *settings.General.SingleLanguage}, nil
}

// Replaces returns the file that a search for a subtitle could write over.
// A search for the hard-of-hearing kind can save the plain kind, and the reverse.
func (n Naming) Replaces(files []media.SubtitleFile, wanted media.Subtitle) (media.SubtitleFile, bool) {
	return lists.Find(files, func(file media.SubtitleFile) bool {
		if file.Subtitle.Forced != wanted.Forced {
			return false
		}
		if n.SingleLanguage {
			return !file.NamesLanguage
		}
		return file.NamesLanguage && file.Subtitle.Code == wanted.Code
	})
}

// Saved returns the file that a search for a subtitle leaves, if it finds one.
func (n Naming) Saved(wanted media.Subtitle) media.SubtitleFile {
	return media.SubtitleFile{Subtitle: wanted, NamesLanguage: !n.SingleLanguage}
}

// filesOf leaves out the subtitles that are inside the video, which have no path.
func filesOf(videoPath string, rows []subtitleJSON) []media.SubtitleFile {
	var files []media.SubtitleFile
	for _, row := range rows {
		if row.Path == "" {
			continue
		}

		file := media.SubtitleFile{Subtitle: row.subtitle()}
		switch strings.TrimPrefix(stem(row.Path), stem(videoPath)) {
		case "", ".hi", ".sdh", ".cc":
			file.Subtitle.Forced = false
		case ".forced":
			file.Subtitle.Forced = true
		default:
			file.NamesLanguage = true
		}
		files = append(files, file)
	}
	return files
}

// stem is a file's name without its extension, in lower case since some disks ignore case.
func stem(filePath string) string {
	name := media.BaseName(filePath)
	return strings.ToLower(strings.TrimSuffix(name, path.Ext(name)))
}
