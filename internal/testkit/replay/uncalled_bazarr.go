package replay

var uncalledBazarr = []string{}
