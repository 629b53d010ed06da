package media

import "testing"

func TestParentPathAndTopFolder(t *testing.T) {
	for place, want := range map[string][2]string{
		"/downloads/tv/Name/": {"/downloads/tv/", "/downloads"},
		"/downloads":          {"/", "/downloads"},
		"/":                   {"", "/"},
		"":                    {"", ""},
		`D:\Downloads\Name`:   {`D:\Downloads\`, `D:\`},
	} {
		if got := [2]string{ParentPath(place), TopFolder(place)}; got != want {
			t.Errorf("%q gives %q, want %q", place, got, want)
		}
	}
}
