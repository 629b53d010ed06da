package replay

var uncalledPVR = []string{}

var uncalledProwlarr = []string{}
