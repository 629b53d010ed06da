package replay

var uncalledTautulli = []string{}
