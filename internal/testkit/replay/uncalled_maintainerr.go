package replay

var uncalledMaintainerr = []string{}
