package media

import "testing"

func TestPathParts(t *testing.T) {
	for _, c := range []struct{ path, clean, base, joined string }{
		{"/tv/A B//", "/tv/A B", "A B", "/tv/A B/x"},
		{"/", "/", "/", "/x"},
		{`/tv/a\b`, `/tv/a\b`, `a\b`, `/tv/a\b/x`},
		{`D:\TV\`, `D:\TV`, "TV", `D:\TV\x`},
		{`D:\`, `D:\`, `D:\`, `D:\x`},
		{`\\nas\tv\`, `\\nas\tv`, "tv", `\\nas\tv\x`},
	} {
		if clean, base, joined := CleanPath(c.path), BaseName(c.path), JoinPath(c.path, "x"); clean != c.clean || base != c.base || joined != c.joined {
			t.Errorf("%s: clean %s, base %s, joined %s", c.path, clean, base, joined)
		}
	}
}

func TestWithin(t *testing.T) {
	for _, c := range []struct {
		path, folder string
		within, same bool
	}{
		{"/tv/a", "/tv/", true, false},
		{"/tv", "/tv/", true, true},
		{"/tv", "/", true, false},
		{"/tv2/a", "/tv", false, false},
		{"/TV/a", "/tv", false, false},
		{"/tv/../films", "/tv", false, false},
		{"", "", false, false},
		{"/tv", "", false, false},
		{`d:\tv\a`, `D:\TV`, true, false},
		{`D:\tv`, `D:\`, true, false},
		{`D:/TV/`, `D:\TV`, true, true},
		{`\\NAS\tv\a`, `\\nas\tv`, true, false},
		{`\\nas\tv`, "/nas", false, false},
	} {
		if within, same := Within(c.path, c.folder), SamePath(c.path, c.folder); within != c.within || same != c.same {
			t.Errorf("%s in %s: within %v, same %v", c.path, c.folder, within, same)
		}
	}
}
