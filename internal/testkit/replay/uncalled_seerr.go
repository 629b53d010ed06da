package replay

var uncalledSeerr = []string{}
