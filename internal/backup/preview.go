package backup

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bosun/internal/config"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/redact"
	"bosun/internal/store"
)

// Preview is what restoring an archive would do.
type Preview struct {
	// Effects are sentences for the person who decides.
	Effects []string

	from Source
	// archive identifies the contents, and facts all that a yes is given to.
	archive, facts string
}

func (m *manifest) digest() string { return gate.Digest(m.Created, m.Files) }

// Preview reads an archive as far as the apps' files, and changes nothing.
func (s *Service) Preview(ctx context.Context, from Source) (*Preview, error) {
	p, err := s.preview(ctx, from)
	return p, explain(err)
}

func (s *Service) preview(ctx context.Context, from Source) (*Preview, error) {
	r, err := s.open(from)
	if err != nil {
		return nil, err
	}
	defer r.close()
	work, remove, err := s.workspace()
	if err != nil {
		return nil, err
	}
	defer remove()
	if err := r.unpack(ctx, &meter{}, false, work); err != nil {
		return nil, err
	}
	staged := filepath.Join(work, homePrefix)
	restored, _ := s.settings().Staged(staged) // settingChanges says why they do not load.

	var viewers, connections, routines, present, tables []string
	err = s.Store.TransactWith(ctx, filepath.Join(work, store.FileName), func(tx *sql.Tx) (err error) {
		viewers, err = bindingChanges(tx, s.settings(), restored)
		if err != nil {
			return err
		}
		connections, err = connectionChanges(tx)
		if err != nil {
			return err
		}
		routines, present, err = routineChanges(tx)
		if err != nil {
			return err
		}
		tables, err = tableChanges(tx)
		return err
	})
	if err != nil {
		return nil, err
	}
	files, replaced := s.fileChanges(staged, r.homeFiles())
	made := r.Created.UTC().In(s.settings().Zone).Format(time.DateTime)
	effects := slices.Concat(
		[]string{fmt.Sprintf("Restore bosun from %s, made %s. What it replaces is kept in an archive of its own.", from.name, made)},
		files, s.settingChanges(staged), connections, viewers, routines, tables,
		[]string{
			"Activity and connections that are newer than the archive stay, and no approval comes back.",
			"Nothing runs before its next due time, and no archive that exists now is deleted any sooner for it.",
		}, notHeld(r.LeftOut),
	)
	if apps := r.instances(); apps != nil {
		effects = append(effects, "No app is changed. `bosun backup extract` gives the backups of "+strings.Join(apps, ", ")+", to restore in each app.")
	}
	for i, effect := range effects {
		effects[i] = s.Stack().Redactor.Line(redact.Plain(effect, 2000))
	}
	// The tables' counts are no part of the facts, since scheduled runs make them tick.
	return &Preview{Effects: effects, from: from, archive: r.digest(), facts: gate.Digest(r.digest(), replaced, connections, present)}, nil
}

// fileChanges also returns a digest of each file that would be replaced.
func (s *Service) fileChanges(staged string, names []string) (lines, replaced []string) {
	names = lists.AppendNew(names, config.FileName)
	for _, name := range names {
		now, absent := os.ReadFile(filepath.Join(s.Store.Home(), name))
		then, unarchived := os.ReadFile(filepath.Join(staged, name))
		replaced = append(replaced, gate.Digest(name, string(now)))
		switch {
		case bytes.Equal(now, then):
		case absent != nil:
			lines = append(lines, "Create "+name+".")
		case unarchived != nil:
			lines = append(lines, "Empty "+name+", since the archive has none.")
		default:
			lines = append(lines, "Replace "+name+".")
		}
	}
	return lines, replaced
}

// settingChanges names what matters most in the settings, and never a value.
func (s *Service) settingChanges(staged string) (lines []string) {
	now := s.settings()
	then, err := now.Staged(staged)
	if err != nil {
		return []string{"The restored settings will not load here, and bosun will not start, until this is mended: " + strings.ReplaceAll(err.Error(), "\n", " ")}
	}
	note := func(applies bool, words ...string) {
		if applies {
			lines = append(lines, strings.Join(words, " ")+".")
		}
	}
	for _, old := range now.Instances {
		_, stays := then.Instance(old.Name)
		note(!stays, old.Name, "is removed from the settings")
	}
	for _, restored := range then.Instances {
		old, known := now.Instance(restored.Name)
		note(!known, restored.Name, "is added to the settings")
		note(known && fmt.Sprint(old.URL) != fmt.Sprint(restored.URL), restored.Name, "gets another address")
		note(restored.PublicURL != nil && old.TitlePage() != restored.TitlePage(), restored.Name+"'s links lead to another address")
		note(known && old.Enabled && !restored.Enabled, restored.Name, "is switched off")
		note(known && !old.Enabled && restored.Enabled, restored.Name, "is switched on")
		note(old.ReadOnly && !restored.ReadOnly, restored.Name, "stops being read-only")
		note(known && old.UserID != restored.UserID, restored.Name, "is used as another user")
		note(known && !slices.Equal(old.Containers, restored.Containers), restored.Name, "shows other containers")
		note(!old.SkipVerify && restored.SkipVerify, restored.Name+"'s certificate is not verified")
		if !old.UseAccounts && restored.UseAccounts {
			lines = append(lines, restored.Name+" contacts "+restored.App.Accounts.Name+" again.")
		}
	}
	note(!now.Remote.Enabled && then.Remote.Enabled, "Remote access is switched on")
	note(now.Profile.Value != then.Profile.Value || now.Groups.Value != then.Groups.Value, "The default profile or groups change")
	note(now.Notify.Webhook.URL.Reveal() != then.Notify.Webhook.URL.Reveal() || now.Notify.Ntfy.URL.Reveal() != then.Notify.Ntfy.URL.Reveal(),
		"Where the routines' summaries are sent changes")
	note(now.Backups != then.Backups, "The backup folder, schedule or retention changes")
	return lines
}
