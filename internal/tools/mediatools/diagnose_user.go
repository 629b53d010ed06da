package mediatools

import (
	"slices"

	"bosun/internal/lists"
	"bosun/internal/media"
)

// maxUserChoices is for each server.
const maxUserChoices = 30

// checkUser gives the choices for a user who is on no server, or who could be several accounts on one.
func (d *diagnoser) checkUser() {
	servers := d.reader.Servers()
	if len(servers) == 0 {
		d.note("No media server is configured, so user is not checked.")
		return
	}

	var everyone []choice
	mayExist := false
	for _, server := range servers {
		found, ambiguous, err := d.reader.AccountsNamed(server, d.in.User)
		mayExist = mayExist || err != nil || len(found) > 0
		if ambiguous {
			d.result.Choices = append(d.result.Choices, userChoice(server.Name, found))
			d.note("%q could be several users of %s, so their access is not checked. Give one's own name, or tell them apart under people in the settings.", d.in.User, server.Name)
		}

		all, _ := d.reader.Accounts(server) // Its failure is in err.
		everyone = append(everyone, userChoice(server.Name, all))
	}

	if !mayExist {
		d.result.Choices = everyone
		d.note("No media server lists a user %q, so whether they may watch it is not known. Give one of the choices as user.", d.in.User)
	}
}

func userChoice(server string, accounts []media.Account) choice {
	names := lists.Map(accounts, func(account media.Account) string { return account.Name })
	slices.Sort(names)
	return choice{Instance: server, Argument: "user", Options: media.Abridged(names, maxUserChoices)}
}
