package host

// The markers planted wherever the real apps give something away. Apart from the keys they are
// short plain words, so a filter that only hides long random tokens does not pass by luck.
const (
	SonarrKey   = "50aa1100c0ffee00d15ea5e000000001"
	RadarrKey   = "4ada1100c0ffee00d15ea5e000000002"
	ProwlarrKey = "9401a100c0ffee00d15ea5e000000003"

	SecretIndexerKey = "SECRETindexerkey"
	SecretPasskey    = "SECRETpasskey"
	SecretGUID       = "SECRETguid"
	SecretPassword   = "SECRETpassword"
	SecretCookie     = "SECRETcookie"
	SecretUsername   = "SECRETusername"
	SecretWebhook    = "SECRETwebhook"
	SecretHost       = "secret-host"
	SecretFolder     = "SECRETfolder"
	SecretStackFrame = "SECRETframe"
	// SecretLatitude starts every photo's latitude.
	SecretLatitude = "38.7139"
	// SecretTorrentID starts every torrent's download id, and SecretUsenetID every usenet one's.
	SecretTorrentID = "5EC2E7D0"
	SecretUsenetID  = "SABnzbd_nzo_"
)

// The media servers' own ids. They begin alike, and may be shown only in a link to a title.
const (
	SecretServerID   = "5ec2e75e27e21d"
	PlexServerID     = SecretServerID + "00000000000000000000000001"
	JellyfinServerID = SecretServerID + "000000000000000002"
)

// Secrets lists every marker.
func Secrets() []string {
	return []string{
		SonarrKey, RadarrKey, ProwlarrKey, SecretIndexerKey, SecretPasskey, SecretGUID, SecretServerID, SecretPassword,
		SecretCookie, SecretUsername, SecretWebhook, SecretHost, SecretFolder, SecretStackFrame,
		SecretLatitude, SecretTorrentID, SecretUsenetID,
	}
}
