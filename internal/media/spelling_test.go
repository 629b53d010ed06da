package media

import "testing"

// One name as most apps store it, and as macOS does.
const (
	composed   = "Am\u00e9lie"
	decomposed = "Ame\u0301lie"
)

func TestEveryComparisonTakesBothSpellings(t *testing.T) {
	comparisons := map[string]func(a, b string) bool{
		"SameName": SameName,
		"NameKey":  func(a, b string) bool { return NameKey(a) == NameKey(b) },
		"SamePath": func(a, b string) bool { return SamePath("/films/"+a, "/films/"+b+"/") },
		"Windows":  func(a, b string) bool { return Within(`D:\Films\`+a+`\a.mkv`, `d:\films\`+b) },
		"ListedAs": func(a, b string) bool { return ListedAs(map[string]bool{a: true}, b) == a },
		"NamedAlong": func(a, b string) bool {
			return NamedAlong([]string{"/seed/" + a + "/a.mkv"})("/films/" + b)
		},
		"PathMap": func(a, b string) bool {
			return len(PathMap{{Remote: "/" + a, Local: "/films"}}.Places(&Transfer{ContentPath: "/" + b + "/a.mkv"})) == 2
		},
		"Sharing by name": func(a, b string) bool {
			return share(&Transfer{ID: "1", Name: a}, &Transfer{ID: "2", Name: b})
		},
		"Sharing by place": func(a, b string) bool {
			return share(&Transfer{ID: "1", ContentPath: "/d/" + a}, &Transfer{ID: "2", ContentPath: "/d/" + b + "/a.mkv"})
		},
	}

	for name, same := range comparisons {
		if !same(composed, decomposed) || !same(decomposed, composed) {
			t.Errorf("%s tells the spellings apart", name)
		}
		if same("Amelie", decomposed) || same("Am\u00e8lie", decomposed) {
			t.Errorf("%s takes another name for it", name)
		}
	}
}

func share(a, b *Transfer) bool {
	var sharing Sharing
	sharing.Add("client", a)
	return len(sharing.Sharers("client", b)) > 0
}

func TestTheVerySpellingWinsInAListing(t *testing.T) {
	both := map[string]bool{composed: true, decomposed: true}
	for name := range both {
		if got := ListedAs(both, name); got != name {
			t.Errorf("%+q is listed as %+q", name, got)
		}
	}
}

func TestRespell(t *testing.T) {
	own := []string{"/films", "/films/" + decomposed + "/a.mkv", "/both/" + decomposed, "/both/" + composed, `D:\` + decomposed}

	for given, want := range map[string]string{
		"/films/" + composed + "/":         "/films/" + decomposed + "/",
		"/films/" + composed + "/Cl\u00e9": "/films/" + decomposed + "/Cl\u00e9",
		"/films/" + composed + " 2":        "/films/" + composed + " 2",
		"/both/" + composed:                "/both/" + composed,
		"/both/" + decomposed:              "/both/" + decomposed,
		`D:\` + composed + `\a`:            `D:\` + decomposed + `\a`,
	} {
		if got := Respell(given, own); got != want {
			t.Errorf("Respell(%+q) = %+q, want %+q", given, got, want)
		}
	}
}
