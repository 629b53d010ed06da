package media

import (
	"strconv"
	"strings"
)

// AdultAge is the highest age that any rating asks for.
const AdultAge = 18

// AgeRating is a rating board's label for a title. One label can mean different ages in different countries.
type AgeRating struct {
	Label string
	// Country is the ISO code of the board's country, or blank when the app does not say.
	Country string
}

// ratingAges has the labels that are not plain ages, by country. Where a board
// advises guidance and names no age, the age is the one that media servers' parental controls use.
var ratingAges = map[string]map[string]int{
	"US": {
		"G": 0, "PG": 10, "PG13": 13, "R": 17, "NC17": 18, "X": 18,
		"TVY": 0, "TVG": 0, "TVY7": 7, "TVY7FV": 7, "TVPG": 10, "TV14": 14, "TVMA": 17,
	},
	"GB": {"U": 0, "UC": 0, "PG": 8, "12A": 12, "R18": 18},
	"IE": {"G": 0, "PG": 8, "12A": 12, "15A": 15},
	"AU": {"G": 0, "P": 0, "C": 0, "PG": 15, "M": 15, "MA15+": 15, "MA": 15, "AV15+": 15, "R18+": 18, "R": 18, "X18+": 18},
	"NZ": {"G": 0, "PG": 13, "M": 16, "R13": 13, "RP13": 13, "R15": 15, "R16": 16, "RP16": 16, "R18": 18, "RP18": 18, "R": 18},
	"CA": {"G": 0, "C": 0, "C8": 8, "PG": 8, "14A": 14, "18A": 18, "R": 18, "A": 18},
	"DE": {"FSK0": 0, "FSK6": 6, "FSK12": 12, "FSK16": 16, "FSK18": 18},
	"FR": {"TP": 0, "U": 0},
	"NL": {"AL": 0},
	"BE": {"AL": 0, "TOUS": 0},
	"ES": {"A": 0, "AI": 0, "APTA": 0, "TP": 0, "7I": 7, "X": 18},
	"IT": {"T": 0, "VM14": 14, "VM18": 18},
	"BR": {"L": 0},
	"DK": {"A": 0},
	"FI": {"S": 0, "K7": 7, "K12": 12, "K16": 16, "K18": 18},
	"NO": {"A": 0},
	"SE": {"BTL": 0},
	"JP": {"G": 0, "PG12": 12, "R15+": 15, "R18+": 18},
	"IN": {"U": 0, "UA": 12, "UA7+": 7, "UA13+": 13, "UA16+": 16, "A": 18},
}

// Age is the youngest age that the rating allows. rated is false for no rating, and for a label that is not understood.
func (r AgeRating) Age() (age int, rated bool) {
	country, label := r.split()

	if age, known := ratingAges[country][label]; known {
		return age, true
	}
	if age, err := strconv.ParseUint(strings.TrimSuffix(label, "+"), 10, 8); err == nil && age <= 21 {
		return min(int(age), AdultAge), true
	}

	// An FSK label names its own board, whatever the server's country.
	if age, known := ratingAges["DE"][label]; known {
		return age, true
	}

	// The apps fall back on the American rating when their own country has none.
	age, rated = ratingAges["US"][label]
	return age, rated
}

// split returns the country and the label in the tables' spelling. A prefix such as gb/, DE- or US: names the country.
func (r AgeRating) split() (country, label string) {
	country = strings.ToUpper(r.Country)
	label = strings.ToUpper(strings.TrimSpace(r.Label))
	label = strings.TrimPrefix(label, "RATED ")

	if len(label) > 3 && strings.ContainsRune("/-:", rune(label[2])) {
		prefix := label[:2]
		isLetters := strings.Trim(prefix, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
		// PG-13, TV-14 and NC-17 only look like a country's.
		isLabel := label[2] == '-' && (prefix == "PG" || prefix == "TV" || prefix == "NC" || prefix == "MA")
		if isLetters && !isLabel {
			country = prefix
			label = label[3:]
		}
	}

	return country, strings.NewReplacer("-", "", " ", "", "/", "").Replace(label)
}

// Suits reports whether a title is for someone of that age, given what each app says of it.
// The strictest rating counts. An unrated title suits only an adult.
func Suits(age int, ratings ...AgeRating) bool {
	if age >= AdultAge {
		return true
	}

	anyRated := false
	for _, rating := range ratings {
		needed, rated := rating.Age()
		if rated && needed > age {
			return false
		}
		anyRated = anyRated || rated
	}
	return anyRated
}
