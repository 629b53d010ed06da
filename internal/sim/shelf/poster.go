package shelf

import (
	"bytes"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const (
	posterWidth  = 200
	posterHeight = 300
	// Letters are drawn in squares of this many pixels.
	letterScale    = 3
	lettersPerLine = 10
	maxTitleLines  = 3
)

// colours are a poster's sky from top to bottom, its sun, and its land.
type colours struct{ high, low, sun, land color.RGBA }

var (
	night = []colours{
		{high: rgb(0x0b0d1f), low: rgb(0x8c1c2b), sun: rgb(0xf3e9d2), land: rgb(0x07070d)},
		{high: rgb(0x07161c), low: rgb(0x2f7f6f), sun: rgb(0xe8f3c8), land: rgb(0x040c0e)},
		{high: rgb(0x140f33), low: rgb(0x6a4bb0), sun: rgb(0xffe2b8), land: rgb(0x0a0818)},
	}
	daylight = []colours{
		{high: rgb(0x2f8fd0), low: rgb(0xcdeef2), sun: rgb(0xffd84d), land: rgb(0x14532d)},
		{high: rgb(0xe4572e), low: rgb(0xffd98a), sun: rgb(0xfff6df), land: rgb(0x4a1c1c)},
		{high: rgb(0x5b4b9a), low: rgb(0xffb3a7), sun: rgb(0xfff1c9), land: rgb(0x2a1f4d)},
		{high: rgb(0x0f7c80), low: rgb(0xf4e3b2), sun: rgb(0xf2704b), land: rgb(0x12343b)},
		{high: rgb(0x1d3461), low: rgb(0xf2a65a), sun: rgb(0xfdf0d5), land: rgb(0x141b33)},
		{high: rgb(0xb5446e), low: rgb(0xffd6ba), sun: rgb(0xfffbea), land: rgb(0x3d1233)},
		{high: rgb(0xd9a441), low: rgb(0xf7ecd0), sun: rgb(0xc2412d), land: rgb(0x33291a)},
	}
)

func rgb(hex uint32) color.RGBA {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

// Poster draws a title's poster: a landscape that suits its genres, and its name. It is the same in every run.
func Poster(item *Item) Raw {
	seed := int(crc32.ChecksumIEEE([]byte(item.Name)) >> 1)
	isAny := func(genres ...string) bool {
		return slices.ContainsFunc(item.About.Genres, func(genre string) bool { return slices.Contains(genres, genre) })
	}

	palette := daylight[seed%len(daylight)]
	if isAny("Horror", "Thriller", "Crime", "Mystery") {
		palette = night[seed%len(night)]
	}

	outline := hills
	switch {
	case isAny("Science Fiction", "Crime", "Romance"):
		outline = towers
	case isAny("Horror", "Fantasy", "Adventure", "Action"):
		outline = peaks
	}

	picture := image.NewRGBA(image.Rect(0, 0, posterWidth, posterHeight))
	drawSky(picture, palette, seed)
	drawLand(picture, palette, outline, seed)
	drawTitle(picture, item.Name)

	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture) // A Buffer takes everything.
	return Raw{ContentType: "image/png", Text: encoded.String()}
}

// mix goes from one colour to another as share goes from 0 to 1.
func mix(from, to color.RGBA, share float64) color.RGBA {
	share = min(max(share, 0), 1)
	between := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*share) }
	return color.RGBA{R: between(from.R, to.R), G: between(from.G, to.G), B: between(from.B, to.B), A: 255}
}

func drawSky(picture *image.RGBA, palette colours, seed int) {
	sunX := 50 + seed/7%100
	sunY := 60 + seed/11%45
	radius := float64(24 + seed/13%22)

	for y := range posterHeight {
		sky := mix(palette.high, palette.low, float64(y)/170)
		for x := range posterWidth {
			inside := radius - math.Hypot(float64(x-sunX), float64(y-sunY))
			picture.SetRGBA(x, y, mix(sky, palette.sun, inside))
		}
	}
}

// An outline is the land's height at a place, from 0 to 1.
func hills(place float64) float64 { return 0.4 + 0.3*math.Sin(place/38) }

func peaks(place float64) float64 {
	return 0.75*math.Abs(math.Mod(place/45, 2)-1) + 0.25*math.Abs(math.Mod(place/17, 2)-1)
}

func towers(place float64) float64 {
	block := math.Floor(place / 16)
	return math.Abs(math.Sin(block * block))
}

// drawLand draws three ranges, the farthest palest.
func drawLand(picture *image.RGBA, palette colours, outline func(float64) float64, seed int) {
	for layer := range 3 {
		shade := mix(palette.low, palette.land, float64(layer+1)/3)
		foot := float64(165 + 24*layer)

		for x := range posterWidth {
			top := foot - 48*outline(float64(x+seed%500+layer*131))
			for y := int(top); y < posterHeight; y++ {
				picture.SetRGBA(x, y, mix(picture.RGBAAt(x, y), shade, float64(y+1)-top))
			}
		}
	}
}

func drawTitle(picture *image.RGBA, name string) {
	const (
		advance    = 6 * letterScale
		lineHeight = 9 * letterScale
	)
	lines := titleLines(name)
	top := 256 - len(lines)*lineHeight/2

	for row, line := range lines {
		left := (posterWidth - len(line)*advance + letterScale) / 2
		for column, letter := range line {
			drawLetter(picture, letter, image.Pt(left+column*advance, top+row*lineHeight))
		}
	}
}

// titleLines wraps the start of a name, in the letters that the font has.
func titleLines(name string) []string {
	// Decomposing parts a letter from its accent.
	plain := strings.ToUpper(norm.NFD.String(strings.ReplaceAll(name, "ß", "ss")))
	drawable := strings.Map(func(letter rune) rune {
		if letter != ' ' && glyphs[letter] == "" {
			return -1
		}
		return letter
	}, plain)

	var lines []string
	for word := range strings.FieldsSeq(drawable) {
		last := len(lines) - 1
		if last >= 0 && len(lines[last])+1+len(word) <= lettersPerLine {
			lines[last] += " " + word
		} else {
			lines = append(lines, word[:min(len(word), lettersPerLine)])
		}
	}
	return lines[:min(len(lines), maxTitleLines)]
}

func drawLetter(picture *image.RGBA, letter rune, corner image.Point) {
	ink := image.NewUniform(rgb(0xfff8ea))
	square := image.Rect(0, 0, letterScale, letterScale)

	for y, digit := range glyphs[letter] {
		row, _ := strconv.ParseUint(string(digit), 32, 8) // The font is ours.
		for x := range 5 {
			if row&(16>>x) != 0 {
				draw.Draw(picture, square.Add(corner).Add(image.Pt(x, y).Mul(letterScale)), ink, image.Point{}, draw.Src)
			}
		}
	}
}

// glyphs are five squares by seven. Each row is one digit in base 32, whose highest bit is the leftmost square.
var glyphs = map[rune]string{
	'A': "ehhvhhh", 'B': "uhhuhhu", 'C': "ehggghe", 'D': "uhhhhhu", 'E': "vgguggv", 'F': "vgguggg", 'G': "ehgnhhf",
	'H': "hhhvhhh", 'I': "e44444e", 'J': "72222ic", 'K': "hikokih", 'L': "ggggggv", 'M': "hrllhhh", 'N': "hhpljhh",
	'O': "ehhhhhe", 'P': "uhhuggg", 'Q': "ehhhlid", 'R': "uhhukih", 'S': "fgge11u", 'T': "v444444", 'U': "hhhhhhe",
	'V': "hhhhha4", 'W': "hhhllla", 'X': "hha4ahh", 'Y': "hha4444", 'Z': "v1248gv",
	'0': "ehjlphe", '1': "4c4444e", '2': "eh1248v", '3': "u11e11u", '4': "26aiv22", '5': "vgu11he", '6': "68guhhe",
	'7': "v124888", '8': "ehhehhe", '9': "ehhf12c",
	'.': "00000cc", '!': "4444404", '\'': "4480000", '&': "cik8lid", '/': "11248gg", '-': "000e000", ':': "0cc0cc0",
}
