package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A path's spaces are followed for this many words in search of its next separator.
const pathReach = 12

var fileEndings = strings.Fields(`mkv mp4 avi ts m2ts m4v mov wmv mpg mpeg webm flv vob ogm divx strm iso img
	srt ass ssa sub idx vtt sup nfo txt xml json db log jpg jpeg png gif webp svg mp3 flac m4a
	rar zip zipx 7z gz tar arj par2 exe lnk scr bat cmd sh ps1 vbs msi nzb torrent partial`)

// FileEnding returns the name's extension with its dot, or "" unless it is one
// that media folders hold: what follows the last dot is often part of a name.
func FileEnding(name string) string {
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 && slices.Contains(fileEndings, strings.ToLower(name[dot+1:])) {
		return name[dot:]
	}
	return ""
}

// Group 1 is a Unix, Windows or UNC root. "/\", "/(" and "/^" begin a release profile's pattern instead.
var pathRoot = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[\s(\[{<'"“‘\x60=:,;|])((?:~?/|\.\.?[/\\]|\\\\)[^\s"<>|/\\(^]|[A-Za-z]:[\\/])|(?:^|[\s(\['"])(//\w)`)
})

// ReplacePaths replaces each path in prose that begins at a root, spaces and all.
func ReplacePaths(text string, replace func(path string) string) string {
	var out strings.Builder
	for {
		match := pathRoot().FindStringSubmatchIndex(text)
		if match == nil {
			return out.String() + text
		}
		start := max(match[2], match[4])
		opener, _ := utf8.DecodeLastRuneInString(text[:start])
		end := start + max(1, enclosedLength(text[start:], opener), bareLength(text[start:]))
		out.WriteString(text[:start] + replace(text[start:end]))
		text = text[end:]
	}
}

// enclosedLength measures a path up to the mark that closes opener, or is 0.
func enclosedLength(text string, opener rune) int {
	closer, ok := map[rune]rune{'\'': '\'', '"': '"', '`': '`', '“': '”', '‘': '’', '(': ')', '[': ']'}[opener]
	if !ok {
		return 0
	}
	depth := 1
	for i, r := range text {
		switch r {
		case closer:
			// An apostrophe before a letter is part of a name.
			if next, _ := utf8.DecodeRuneInString(text[i+utf8.RuneLen(r):]); opener == closer && unicode.IsLetter(next) {
				continue
			}
			if depth--; depth == 0 {
				return i
			}
		case opener:
			depth++
		}
	}
	return 0
}

// bareLength measures a path that nothing encloses. It runs on to a later word
// with a separator or a file ending, and then over words that read as a name.
func bareLength(text string) int {
	if stop := strings.IndexAny(text, `"<>|`); stop >= 0 {
		text = text[:stop]
	}
	length, at, skipped, inName := 0, 0, 0, true
	for word := range strings.SplitSeq(text, " ") {
		if skipped > pathReach || at > 0 && (pathRoot().MatchString(word) || word == "[redacted" || strings.Contains(word, "://")) {
			break
		}
		bare := strings.TrimRight(word, closingMarks)
		isFile := FileEnding(bare) != ""
		switch {
		case at == 0 || isFile || strings.ContainsAny(word, `/\`) && word != "and/or" || inName && readsAsName(word):
			length, skipped = at+len(word), 0
			inName = strings.TrimRight(word, `.,;:'`) == word
		default:
			skipped++
			inName = inName && slices.Contains([]string{"-", "&", "a", "and", "in", "of", "on", "the"}, word)
		}
		if isFile {
			break
		}
		at += len(word) + 1
	}
	return len(trimPunctuation(text[:length]))
}

const closingMarks = ".,;:'`”’)]}"

// trimPunctuation gives the sentence back its marks, but not a bracket that the path opened.
func trimPunctuation(path string) string {
	for {
		last, size := utf8.DecodeLastRuneInString(path)
		pair := strings.IndexRune(")]}", last)
		if !strings.ContainsRune(closingMarks, last) || pair >= 0 && strings.Count(path, "([{"[pair:pair+1]) >= strings.Count(path, string(last)) {
			return path
		}
		path = path[:len(path)-size]
	}
}

func readsAsName(word string) bool {
	if strings.HasPrefix(word, "(") {
		return strings.Contains(word, ")")
	}
	first, _ := utf8.DecodeRuneInString(word)
	return first == '[' || first == '{' || strings.ContainsAny(word, "0123456789") || unicode.IsLetter(first) && !unicode.IsLower(first)
}

// IsRelativePath reports whether one word is a path with no root. A single
// slash is not enough, since titles and categories have one.
func IsRelativePath(word string) bool {
	word = strings.TrimRight(word, closingMarks)
	slashes := strings.Count(word, "/")
	if strings.HasPrefix(word, "/") || !strings.ContainsFunc(word, unicode.IsLetter) {
		return false
	}
	return strings.Contains(word, `\`) || slashes > 1 || slashes == 1 && FileEnding(word) != ""
}

func hidePaths(text string) string {
	words := strings.Split(ReplacePaths(text, func(string) string { return hiddenPath }), " ")
	for i, word := range words {
		if IsRelativePath(word) {
			words[i] = hiddenPath + word[len(trimPunctuation(word)):]
		}
	}
	return strings.ReplaceAll(strings.Join(words, " "), "["+hiddenPath+"]", hiddenPath)
}
