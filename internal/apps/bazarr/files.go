package bazarr

import (
	"context"
	"path"
	"strings"

	"bosun/internal/lists"
	"bosun/internal/media"
)

// SingleLanguage reports whether Bazarr saves every language under the video's own name.
// Its settings hold every key in clear, so nothing else in them is decoded.
func (c *Client) SingleLanguage(ctx context.Context) (bool, error) {
	var settings struct {
		General struct {
			SingleLanguage *bool `json:"single_language"`
		} `json:"general"`
	}
	if err := c.api.Get(ctx, "system/settings", nil, &settings); err != nil {
		return false, err
	}
	if settings.General.SingleLanguage == nil {
		return false, c.api.Lacks("the Single Language setting")
	}
	return *settings.General.SingleLanguage, nil
}

// Replaces returns which of a video's files a search could write over, with Single Language off.
// A search for the hard-of-hearing kind can save the plain kind, and the reverse.
func Replaces(files []media.Subtitle, wanted media.Subtitle) (media.Subtitle, bool) {
	return lists.Find(files, func(file media.Subtitle) bool { return file.Code == wanted.Code && file.Forced == wanted.Forced })
}

// filesOf leaves out the subtitles inside the video, which have no path, and those that have its own name.
func filesOf(videoPath string, rows []subtitleJSON) []media.Subtitle {
	var files []media.Subtitle
	for _, row := range rows {
		if row.Path != "" && stem(row.Path) != stem(videoPath) {
			files = append(files, row.subtitle())
		}
	}
	return files
}

func stem(filePath string) string {
	name := media.Composed(media.BaseName(filePath))
	return strings.TrimSuffix(name, path.Ext(name))
}
