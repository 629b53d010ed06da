package setup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"bosun/internal/bosun"
	"bosun/internal/config"
	"bosun/internal/gate"
)

// OnlyInEnvironment lists the instances that a bosun started without this environment would not have.
func OnlyInEnvironment(settings *config.Settings) []config.Instance {
	return slices.DeleteFunc(slices.Clone(settings.Instances), func(i config.Instance) bool { return !i.Enabled || !i.InEnvironment || i.InFile })
}

// TakeOver writes an instance's address and credentials, as they are in force, into config.yaml.
func TakeOver(ctx context.Context, c *bosun.Core, owner gate.Caller, i config.Instance) error {
	e := &edit{Entry: Entry{Name: i.Name}, app: i.App}
	e.set(i.URL.String(), "url")
	// A secret may be given only once, so its other spellings go.
	replace := func(value string, settings ...string) {
		if value != "" {
			for _, setting := range settings {
				e.clear(setting, setting+"_file")
			}
			e.set(value, settings[0])
		}
	}
	replace(i.APIKey.Reveal(), e.keySettings()...)
	if i.Username != "" {
		e.set(i.Username, "username")
	}
	replace(i.Password.Reveal(), "password")
	if i.BackupFolder != "" {
		e.set(i.BackupFolder, "backup_folder")
	}
	if i.UserID != 0 { // Without it the copy would act as Seerr's admin.
		e.set(strconv.Itoa(i.UserID), "user_id")
	}
	// Without the variable that names a stand-in, the copy would contact the service itself.
	if i.UseAccounts && i.AccountsURL.Host == i.App.Accounts.Name {
		e.set("true", i.App.Accounts.Setting)
	}
	summary := fmt.Sprintf("Copy the address and %s of %s from the environment to bosun's settings.", cmp.Or(SecretName(i.App), "options"), i.Name)
	return record(ctx, c, owner, "take_over", i.Name, summary, e.changes...)
}
