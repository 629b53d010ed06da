package media

import (
	"path"
	"slices"
	"strings"
)

// DiskFile is a file as an app's folder browser shows it.
type DiskFile struct {
	// Path is private.
	Path string
	Size int64
}

// videoEndings are those that Sonarr and Radarr take for video, but for .bin, which programs have too.
var videoEndings = strings.Fields(`.3gp .asf .asx .avc .avi .bivx .dat .divx .dv .dvr-ms .fli .flv .ifo .img .iso .m2ts .m2v .m3u .m4v .mk3d .mkv .mov
	.mp4 .mpeg .mpg .nrg .nsv .nuv .ogm .ogv .pva .qt .rm .rmvb .strm .svq3 .ts .ty .viv .vob .vp3 .webm .wmv .wpl .wtv .xvid`)

var sidecarEndings = strings.Fields(`.ass .idx .jpeg .jpg .md5 .nfo .nzb .par2 .png .sfv .smi .srr .srt .ssa .sub .sup .txt .url .vtt`)

// Ending is a file's extension in lower case, with its dot.
func Ending(file string) string { return strings.ToLower(path.Ext(BaseName(file))) }

// IsVideo reports whether a file is named as a video. Anything else may be a program or a script.
func IsVideo(file string) bool { return slices.Contains(videoEndings, Ending(file)) }

// IsSidecar reports whether a file is named as a subtitle, a picture, a note or a checksum.
func IsSidecar(file string) bool { return slices.Contains(sidecarEndings, Ending(file)) }

// IsArchive reports whether a file is named as an archive, or the first part of one.
func IsArchive(file string) bool {
	return slices.Contains([]string{".rar", ".r00", ".001", ".zip", ".7z", ".tar", ".gz", ".bz2", ".tgz"}, Ending(file))
}
