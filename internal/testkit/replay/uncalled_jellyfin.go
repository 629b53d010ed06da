package replay

var uncalledJellyfin = []string{}
