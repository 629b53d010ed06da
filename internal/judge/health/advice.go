package health

import (
	"cmp"
	"fmt"

	"bosun/internal/media"
)

// adviceOn allows for the checks that report indexers which are backed off as they do ones which are switched off.
func adviceOn(warning media.Health) Finding {
	if warning.BackedOff {
		return advice("IndexerStatusCheck")
	}
	return advice(warning.Source)
}

// advice returns the area, cause and fix of a warning, by the name of the app's check.
func advice(check string) Finding {
	switch check {
	case media.MediaServerCheck:
		return Finding{
			Area:  Wiring,
			Cause: "The media server is down, or the app has no address or token for it, or a wrong one.",
			Fix:   "Start it, or correct and test the connection in the app's settings.",
		}
	case "DownloadClientCheck", "DownloadClientStatusCheck":
		return Finding{
			Area:  Wiring,
			Cause: "The download client is down, or the app has a wrong address or login for it.",
			Fix:   "Start it, or correct and test it under Settings > Download Clients.",
		}
	case "RemotePathMappingCheck":
		return Finding{
			Area:  Wiring,
			Cause: "The app and its download client do not see the download folder alike.",
			Fix:   "Mount it at the same path for both and let both users write to it, or add a remote path mapping under Settings > Download Clients.",
		}
	case "DownloadClientRootFolderCheck":
		return Finding{
			Area:  Wiring,
			Cause: "Downloads are saved inside the library.",
			Fix:   "Have the download client save to a folder beside the root folder.",
		}
	case "DownloadClientRemovesCompletedDownloadsCheck", "DownloadClientSortingCheck":
		return Finding{
			Area:  Wiring,
			Cause: "The download client removes or moves downloads before the app can import them.",
			Fix:   "Switch that off in the download client.",
		}
	case "ImportMechanismCheck":
		return Finding{
			Area:  Wiring,
			Cause: "Finished downloads are not imported.",
			Fix:   "Switch on Completed Download Handling under Settings > Download Clients.",
		}
	case "IndexerDownloadClientCheck":
		return Finding{
			Area:  Wiring,
			Cause: "An indexer is tied to a download client that is gone or disabled.",
			Fix:   "Choose another in that indexer's settings.",
		}
	case "ApplicationStatusCheck", "ApplicationLongTermStatusCheck":
		return Finding{
			Area:  Wiring,
			Cause: "Prowlarr cannot sync to the app: it is down, or an address or key is wrong.",
			Fix:   "Correct and test it in Prowlarr under Settings > Apps.",
		}
	case "IndexerStatusCheck", "IndexerLongTermStatusCheck":
		return Finding{
			Area:  Indexers,
			Cause: "The app has stopped asking after repeated failures.",
			Fix:   "Test the indexer in the app. If it works in Prowlarr, check the Prowlarr Server address under Prowlarr's Settings > Apps.",
		}
	case "IndexerRssCheck", "IndexerSearchCheck":
		return Finding{
			Area:  Indexers,
			Cause: "No indexer has that use switched on.",
			Fix:   "Switch it on under Settings > Indexers, or in Prowlarr's sync profile.",
		}
	case "IndexerProxyStatusCheck", "IndexerProxyCheck", "ProxyCheck":
		return Finding{
			Area:  Indexers,
			Cause: "A proxy, such as FlareSolverr, is failing.",
			Fix:   "Start or update the proxy, and test it in the app's settings.",
		}
	case "IndexerVIPCheck", "IndexerVIPExpiredCheck":
		return Finding{
			Area:  Indexers,
			Cause: "A paid membership is ending or has ended.",
			Fix:   "Renew it, and update the date in the indexer's settings.",
		}
	case "IndexerNoDefinitionCheck", "OutdatedDefinitionCheck":
		return Finding{
			Area:  Indexers,
			Cause: "Prowlarr no longer has that indexer's definition.",
			Fix:   "Remove the indexer and add it again.",
		}
	case "RootFolderCheck", "ImportListRootFolderCheck", "MovieCollectionRootFolderCheck":
		return Finding{
			Area:  Storage,
			Cause: "Titles, lists or collections point at a folder that is missing or empty.",
			Fix:   "Mount its disk again before any scan, or move them to a root folder that exists.",
		}
	case "MountCheck", "RecyclingBinCheck":
		return Finding{
			Area:  Storage,
			Cause: "The app cannot write there.",
			Fix:   "Mount it for writing, and give the app's user that right.",
		}
	case "RemovedSeriesCheck", "RemovedMovieCheck":
		return Finding{
			Area:  Apps,
			Cause: "The metadata site deleted or merged the title.",
			Fix:   "Add it again under its new id, and remove the old entry without its files.",
		}
	case "ImportListStatusCheck", "NotificationStatusCheck":
		return Finding{
			Area:  Apps,
			Cause: "The other service keeps failing, often over an expired sign-in.",
			Fix:   "Test it in the app's settings, and sign in again.",
		}
	case "MediaServerConnection":
		return Finding{
			Area:  Wiring,
			Cause: "The media server is down, or the app has a wrong address or token for it.",
			Fix:   "Start the media server, or correct its address and sign in again in the app's settings.",
		}
	case "UpdateCheck":
		return Finding{
			Area:  Apps,
			Cause: "A newer release exists, or the app cannot install it.",
			Fix:   "Update the app, or pull its container's image.",
		}
	case "SystemTimeCheck":
		return Finding{
			Area:  Apps,
			Cause: "The host's clock is wrong.",
			Fix:   "Switch on time synchronisation on the host.",
		}
	}

	return Finding{
		Area:  Apps,
		Cause: fmt.Sprintf("The app's own check %s reports it.", cmp.Or(check, "of itself")),
		Fix:   "Follow the advice on the app's status page.",
	}
}
