package pvr

import "bosun/internal/sim/host"

// MapPath adds a remote path mapping, as the owner does in the app's settings. Both folders end in a separator.
func (a *App) MapPath(remote, local string) {
	a.Locked(func() { a.addPathMapping(remote, local) })
}

func (a *App) addPathMapping(remote, local string) {
	mapping := object{"id": len(a.pathMappings) + 1, "host": host.SecretHost, "remotePath": remote, "localPath": local}
	a.pathMappings = append(a.pathMappings, mapping)
}
