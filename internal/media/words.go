package media

import (
	"fmt"
	"strings"
)

// Size words a number of bytes in decimal units, as disks are sold.
func Size(bytes int64) string {
	switch n := float64(bytes); {
	case n >= 1e12:
		return fmt.Sprintf("%.2f TB", n/1e12)
	case n >= 1e9:
		return fmt.Sprintf("%.1f GB", n/1e9)
	case n >= 1e6:
		return fmt.Sprintf("%.1f MB", n/1e6)
	}
	return fmt.Sprintf("%d bytes", bytes)
}

// Count words a number of things: "1 file", "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Quoted lists an app's names in a sentence, where only quotation marks show where each one ends.
func Quoted(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = fmt.Sprintf("%q", name)
	}
	return strings.Join(quoted, ", ")
}

// WordList is "a", "a and b" or "a, b and c", with that conjunction.
func WordList(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}

	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// SeasonWords is "season 2" or "seasons 1, 3", and blank for none.
func SeasonWords(seasons []int) string {
	numbers := strings.ReplaceAll(strings.Trim(fmt.Sprint(seasons), "[]"), " ", ", ")
	switch len(seasons) {
	case 0:
		return ""
	case 1:
		return "season " + numbers
	}
	return "seasons " + numbers
}

// Abridged cuts a list short and says by how much.
func Abridged(lines []string, most int) []string {
	if len(lines) <= most {
		return lines
	}
	return append(lines[:most:most], fmt.Sprintf("and %d more", len(lines)-most))
}

// SeasonName names one season of a series.
func SeasonName(series string, number int) string {
	return fmt.Sprintf("%s — Season %d", series, number)
}

// Kilobytes rounds a number of bytes, but never down to none.
func Kilobytes(bytes int64) int64 {
	if bytes <= 0 {
		return 0
	}
	return max((bytes+500)/1000, 1)
}
