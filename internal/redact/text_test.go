package redact

import (
	"strings"
	"testing"
	"unicode/utf8"
)

const hash = "0123456789abcdef0123456789ABCDEF01234567"

func TestMessageKeepsItsMeaning(t *testing.T) {
	marks := strings.NewReplacer("PATH", hiddenPath, "URL", hiddenURL, "ID", hiddenID, "GONE", hiddenAny)
	for _, c := range [][2]string{
		{`No files found are eligible for import in /downloads/tv/The Lord of the Rings S01 1080p [GRP]`, `No files found are eligible for import in PATH`},
		{`Client SAB places downloads in /data/My Downloads but this is not a valid Linux path. Review it.`, `Client SAB places downloads in PATH but this is not a valid Linux path. Review it.`},
		{`Unable to write to folder: /mnt/bin. Ensure this path exists and/or is writable`, `Unable to write to folder: PATH. Ensure this path exists and/or is writable`},
		{`File /tv/This is us/Season 1/a b c.mkv was removed part way through processing.`, `File PATH was removed part way through processing.`},
		{`Missing root folder: /tv/Mr. Robot (2015)/Season 1`, `Missing root folder: PATH`},
		{`Missing: /tv/a | D:\TV Shows | \\nas\tv share\x`, `Missing: PATH | PATH | PATH`},
		{`Missing: /tv, /films, //nas/tv`, `Missing: PATH, PATH, PATH`},
		{`Could not move /a/b c.mkv to /d/e f.mkv: disk full`, `Could not move PATH to PATH: disk full`},
		{`Series' root folder (/mnt/tv shows) doesn't exist.`, `Series' root folder (PATH) doesn't exist.`},
		{`[C:\dl\show [x] name] is not a valid local path.`, `PATH is not a valid local path.`},
		{`Access to the path '/tv/Marvel's own show' is denied.`, `Access to the path 'PATH' is denied.`},
		{`Access to the path '/tv/Girls' night/a.mkv' is denied.`, `Access to the path 'PATH' is denied.`},
		{`Cannot open "~/my files" (Permission denied)`, `Cannot open "PATH" (Permission denied)`},
		{`Cannot open /tv/a (Permission denied)`, `Cannot open PATH (Permission denied)`},
		{`Not enough free space (1.2 GB) to import: /dl/a.mkv (4.1 GB)`, `Not enough free space (1.2 GB) to import: PATH (4.1 GB)`},
		{`Skipped Show.S01/a.mkv, dl\x and dl/tv/show.`, `Skipped PATH, PATH and PATH.`},
		{`HTTP request failed: [401:Unauthorized] [GET] at [https://idx.org/api?t=caps&apikey=abc]`, `HTTP request failed: [401:Unauthorized] [GET] at [URL]`},
		{`Bad link magnet:?xt=urn:btih:abc&tr=udp://t.org/announce, skipped`, `Bad link URL, skipped`},
		{`Sent to https%3A%2F%2Fidx.org%2Fabc`, `Sent to URL`},
		{`Connection refused (qbittorrent:8080), and 192.168.1.4:9091 too`, `Connection refused URL, and URL too`},
		{`Torrent ` + hash + ` and SABnzbd_nzo_ab12cd are unknown`, `Torrent ID and ID are unknown`},
		{`Session Zq8Lm2Xv9Rt4_n7Ky3Pb6Hd5Zq8Lm2Xv9R ended`, `Session ID ended`},
		{`Sent passkey=abc&x=1, password="two words" and {"apiKey":"abc"}`, `Sent passkey=GONE&x=1, password=GONE and {"apiKey":GONE}`},
		{`Sent Authorization: Basic dXNlcjpw and Bearer abc123defg, password: hunter2`, `Sent Authorization: Basic GONE and Bearer GONE, password: GONE`},
		{"Failed.\n   at NzbDrone.Core.Download.Grab(String a) in /src/a.cs:line 4", `Failed.`},
		{"a\u202eb\u200b\x1b\U000E0041\r\nc\u2028d", "ab  c d"},
	} {
		if got, want := Message(c[0]), marks.Replace(c[1]); got != want {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, want)
		}
	}
}

func TestOrdinaryTextSurvives(t *testing.T) {
	for _, text := range []string{
		"Face/Off", "Frost/Nixon", "Fate/stay night", "11/22/63", "TV/HD", "Movies/HD", "and/or", "Love / Hate", "3:10 to Yuma",
		"Face/Off.1997.web.x264-GRP", "Top Secret: Episode 1", "The Ring Bearer Chronicles",
		"The.Ministry.of.Ungentlemanly.Warfare.2024.2160p.WEB-DL.DDP5.1.Atmos.H.265-GRP",
		"[Group] Fate/Zero - 01 (1080p) [A1B2C3D4].mkv",
		"Episode file already imported at 12/25/2026 10:04:11",
		"Not an upgrade for existing episode file(s). Existing quality: WEBDL-1080p. New Quality HDTV-720p.",
		"Invalid video file, unsupported extension: '.lnk'",
		`Contains these ignored terms: /\bx265\b/i`,
		"New update is available: v4.0.19.2979",
	} {
		for name, got := range map[string]string{"Message": Message(text), "Title": Title(text), "Reason": Reason(text), "Label": Label(text)} {
			if got != text {
				t.Errorf("%s(%q) = %q", name, text, got)
			}
		}
	}
	const oneWord = "Some_Show_With_A_Long_Name_S01E01_1080p_WEB-DL-GRP"
	if Title(oneWord) != oneWord || Reason(oneWord) != oneWord {
		t.Errorf("a release name with underscores became %q", Title(oneWord))
	}
}

func TestKnownValuesGoWhereverTheyStand(t *testing.T) {
	for _, c := range []struct{ text, known, want string }{
		{"Nothing in /dl/my odd name, sorry", "/dl/my odd name/", "Nothing in [redacted], sorry"},
		{"Bad /dl/my odd name/a.mkv", "/dl/my odd name", "Bad [redacted]"},
		{"Unexpected for the Show.S01 folder name", "Show.S01", "Unexpected for the [redacted] folder name"},
		{"Nothing here", "", "Nothing here"},
		{"Nothing here", "////", "Nothing here"},
	} {
		if got := Reason(c.text, c.known); got != c.want {
			t.Errorf("Reason(%q, %q) = %q", c.text, c.known, got)
		}
	}
}

func TestCapsCountCharacters(t *testing.T) {
	long := strings.Repeat("é ", 5000)
	for limit, got := range map[int]string{500: Message(long), 300: Reason(long), 200: Title(long), 120: Label(long), 7: Plain(long, 7)} {
		if utf8.RuneCountInString(got) != limit || !strings.HasSuffix(got, "…") {
			t.Errorf("cap %d gave %q", limit, got)
		}
	}
}

func TestCutNeverShowsPartOfASecret(t *testing.T) {
	for pad := scrubBytes - 60; pad < scrubBytes; pad += 7 {
		if got := Message("http://a/" + strings.Repeat("x", pad) + " " + hash); strings.Contains(got, hash[:3]) {
			t.Errorf("after %d bytes: %q", pad, got)
		}
	}
}
