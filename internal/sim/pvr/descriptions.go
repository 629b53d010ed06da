package pvr

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Description is what every app says of a title.
type Description struct {
	Genres   []string
	Overview string
	// AgeRating is blank for a title that has none.
	AgeRating string
	// Rating is the public's, out of 10.
	Rating          float64
	Directors, Cast []string
	Ended           bool
}

// credits are a title's age rating and its people, as comma lists. The people of the real films are real, and invented titles have
// none. Most of these films are older than the American ratings, so the ratings are authored, as their like would get.
type credits struct{ ageRating, directors, cast string }

// filmCredits is by TMDb id.
var filmCredits = map[int]credits{
	653:    {"PG-13", "F. W. Murnau", "Max Schreck,Gustav von Wangenheim,Greta Schröder,Alexander Granach"},
	19:     {"PG", "Fritz Lang", "Brigitte Helm,Gustav Fröhlich,Alfred Abel,Rudolf Klein-Rogge"},
	961:    {"G", "Buster Keaton,Clyde Bruckman", "Buster Keaton,Marion Mack,Glen Cavender,Jim Farley,Joe Keaton"},
	10331:  {"R", "George A. Romero", "Duane Jones,Judith O'Dea,Karl Hardman"},
	45745:  {"PG", "Colin Levy", "Halina Reijn,Thom Hoffman"},
	10378:  {"G", "Sacha Goedegebure", ""},
	133701: {"PG-13", "Ian Hubert", "Derek de Lint,Sergio Hasselbaink,Vanja Rukavina"},
	234:    {"PG-13", "Robert Wiene", "Werner Krauss,Conrad Veidt,Friedrich Fehér,Lil Dagover"},
	3085:   {"PG", "Howard Hawks", "Cary Grant,Rosalind Russell,Ralph Bellamy"},
	4808:   {"PG", "Stanley Donen", "Cary Grant,Audrey Hepburn,Walter Matthau,James Coburn,George Kennedy"},
	20367:  {"PG-13", "Edgar G. Ulmer", "Tom Neal,Ann Savage,Claudia Drake"},
	10098:  {"G", "Charlie Chaplin", "Charlie Chaplin,Jackie Coogan,Edna Purviance"},
	22596:  {"G", "Fred C. Newmeyer,Sam Taylor", "Harold Lloyd,Mildred Davis,Bill Strother"},
	900014: {"", "Tod Browning", "Lon Chaney,Marceline Day,Conrad Nagel"},
	900015: {ageRating: "PG-13"},
	900016: {ageRating: "G"},
	900017: {ageRating: "R"},
	900018: {"", "Karl Grune", "Eugen Klöpfer,Aud Egede-Nissen,Lucie Höflich,Max Schreck"},
	900019: {ageRating: "R"},
	900020: {ageRating: "G"},
	643:    {"NR", "Sergei Eisenstein", "Aleksandr Antonov,Vladimir Barsky,Grigori Aleksandrov"},
	900022: {"G", "Cecil Hepworth,Percy Stow", "May Clark,Cecil Hepworth"},
	900023: {"G", "W. W. Young", "Viola Savoy"},
	900024: {ageRating: "PG-13"},
	900025: {},
	9761:   {"PG", "Bassam Kurdali", "Tygo Gernandt,Cas Jansen"},
	37833:  {"PG-13", "Louis J. Gasnier", "Dorothy Short,Kenneth Craig,Lillian Miles"},
	992:    {"G", "Buster Keaton", "Buster Keaton,Kathryn McGuire,Joe Keaton,Ward Crane"},
	900201: {"", "Albert Parker", "John Barrymore,Roland Young,Carol Dempster"},
	962:    {"G", "Charlie Chaplin", "Charlie Chaplin,Georgia Hale,Mack Swain"},
	25768:  {"G", "Charles Reisner,Buster Keaton", "Buster Keaton,Ernest Torrence,Marion Byron"},
	775:    {"G", "Georges Méliès", "Georges Méliès,Bleuette Bernon"},
	701:    {"G", "Buster Keaton,John G. Blystone", "Buster Keaton,Natalie Talmadge,Joe Roberts"},
	32318:  {"G", "Buster Keaton,Donald Crisp", "Buster Keaton,Kathryn McGuire"},
	10728:  {"PG-13", "F. W. Murnau", "Gösta Ekman,Emil Jannings,Camilla Horn"},
	631:    {"PG", "F. W. Murnau", "George O'Brien,Janet Gaynor,Margaret Livingston"},
	29267:  {"", "Fritz Lang", "Lil Dagover,Walter Janssen,Bernhard Goetzke"},
}

// seriesRatings is by TVDB id.
var seriesRatings = map[int]string{
	810001: "TV-14", 810002: "TV-PG", 810003: "TV-MA", 810004: "TV-G", 810005: "TV-PG", 810006: "TV-Y7", 810007: "", 810008: "TV-14",
	810101: "TV-PG", 810102: "TV-G", 810103: "TV-G", 810104: "TV-14", 810105: "",
}

func names(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
}

func (a *App) description(m *metadata) Description {
	if m.edited != nil {
		return *m.edited
	}

	known, seeded := filmCredits[m.externalID]
	if a.tv {
		known = credits{}
		known.ageRating, seeded = seriesRatings[m.externalID]
	}
	if !seeded {
		known.ageRating = pick(a.word("TV-PG,TV-14,TV-G,", "PG,G,PG-13,R,"), m.externalID)
	}

	return Description{
		Genres:    m.genres,
		Overview:  cmp.Or(m.overview, inventedOverview(m.externalID)),
		AgeRating: known.ageRating,
		Rating:    inventedRatings(m.externalID).Imdb.Value,
		Directors: names(known.directors),
		Cast:      names(known.cast),
		Ended:     m.ended,
	}
}

// Description returns that of a title in the library or the catalogue, by its TMDb or TVDB id.
func (a *App) Description(externalID int) (description Description, known bool) {
	a.Locked(func() {
		if m := a.catalogue[externalID]; m != nil {
			description = a.description(m)
			known = true
		}
	})
	return description, known
}

// EditDescription changes what this app says of the titles that have a name, with " (1903)" if that is needed. Its Rating stays.
func (a *App) EditDescription(name string, change func(*Description)) (found bool) {
	a.Locked(func() {
		for _, m := range a.catalogue {
			if m.name != name && fmt.Sprintf("%s (%d)", m.name, m.year) != name {
				continue
			}

			description := a.description(m)
			description.Genres = slices.Clone(description.Genres)
			change(&description)
			m.edited = &description
			m.genres = description.Genres
			m.ended = description.Ended

			if t := a.byExternal[m.externalID]; t != nil {
				t.changed()
			}
			found = true
		}
	})
	return found
}

// SetRatingCountry changes whose age ratings Radarr says that it keeps, such as "gb".
func (a *App) SetRatingCountry(country string) {
	a.Locked(func() { a.metadataConfig["certificationCountry"] = country })
}

// Acquire puts a film of the catalogue into the library, with a file.
func (a *App) Acquire(tmdbID int) {
	a.Locked(func() { a.seedFile(a.seedTitle(a.catalogue[tmdbID], mainRoot, profile1080).items, bluray1080) })
}
