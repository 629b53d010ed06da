// Package binding remembers whom the name of each bound caller has meant, so that
// no missing person and no restore loosens a binding. The caller stops working instead.
//
// It goes by the name, which covers connections and local hosts alike.
package binding

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/store"
)

// Registry is the stored bindings.
type Registry struct {
	Store *store.Store
	// Saved reads the settings as they are on the disk, where they can be newer than those in force.
	Saved func() (*config.Settings, error)
}

// Subject is whom a bound name means at present.
type Subject struct {
	Name string
	// Listed is their entry in Settings, or nil.
	Listed   *config.Person
	Settings *config.Settings
	// OnServer is whether they have an account on a media server.
	OnServer bool
	// Identities are the ids of their accounts, those on media servers first.
	Identities []string
}

// record is what is remembered of one bound name.
type record struct {
	name string
	// person is their name under people. It is blank for someone who has never been listed.
	person   string
	onServer bool
	// identity is one of the subject's, or blank.
	identity string
	limits   limits
	// held is set when a restore has brought looser settings. limits are then those from before it.
	held bool
}

const recordColumns = "name, person, on_server, max_age, accounts, held, identity"

func (r *record) columns() []any {
	return []any{&r.name, &r.person, &r.onServer, &r.limits.maxAge, &r.limits.accounts, &r.held, &r.identity}
}

func (r *record) values() []any {
	return []any{r.name, r.person, r.onServer, r.limits.maxAge, r.limits.accounts, r.held, r.identity}
}

func keyOf(name string) string { return strings.ToLower(media.Composed(name)) }

func newRecord(name string) record {
	return record{name: keyOf(name), limits: limitsOf(nil, nil)}
}

func (r *Registry) read(ctx context.Context, name string) (known record, found bool, err error) {
	rows, err := store.Rows(ctx, r.Store, (*record).columns, `SELECT `+recordColumns+` FROM bindings WHERE name = ?`, keyOf(name))
	if len(rows) == 0 {
		return newRecord(name), false, err
	}
	return rows[0], true, nil
}

// Check fails if a name now allows more than the owner has agreed to.
func (r *Registry) Check(ctx context.Context, subject Subject) error {
	known, _, err := r.read(ctx, subject.Name)
	if err != nil {
		return err
	}
	return known.refusal(subject)
}

// refusal names nobody but the subject, since a bound caller reads it.
func (r *record) refusal(subject Subject) error {
	const stopped = "Calls for %q are refused, because %s."
	loosened := limitsOf(subject.Listed, subject.Settings).looserThan(r.limits)

	switch {
	case subject.Listed == nil && r.person != "":
		return fault.New(fault.NotPermitted, stopped, subject.Name, "they are no longer under people in "+config.FileName).
			Fix("bosun's owner lists them there again, with their max_age if they should have one.")
	case subject.Listed == nil && r.onServer && !subject.OnServer:
		return fault.New(fault.NotPermitted, stopped, subject.Name, "their account on the media server is gone, and its limits with it").
			Fix("bosun's owner lists them under people in %s, with their max_age if they should have one.", config.FileName)
	case r.hasPassedTo(subject):
		return fault.New(fault.NotPermitted, stopped, subject.Name, "that name now means someone else").
			Fix("bosun's owner lists the right person under people in %s by that name, or binds another name.", config.FileName)
	case r.held && loosened != "":
		return fault.New(fault.NotPermitted, stopped, subject.Name, "a restore brought settings in which "+loosened).
			Fix("bosun's owner puts that back under people in %s, or accepts it with `bosun connections enable`.", config.FileName)
	}
	return nil
}

// hasPassedTo reports whether the name has come to mean another account, or another listed person with a higher age limit.
// An entry of that very name under people settles whom it means.
func (r *record) hasPassedTo(subject Subject) bool {
	if subject.Listed != nil && media.SameName(subject.Listed.Name, subject.Name) {
		return false
	}
	if r.identity != "" && !slices.Contains(subject.Identities, r.identity) {
		return true
	}

	isAnother := subject.Listed != nil && r.person != "" && !media.SameName(subject.Listed.Name, r.person)
	return isAnother && limitsOf(subject.Listed, subject.Settings).allowsOlderThan(r.limits)
}

// Admit is Check, and remembers the subject. What cannot be remembered is refused.
func (r *Registry) Admit(ctx context.Context, subject Subject) error {
	known, found, err := r.read(ctx, subject.Name)
	if err != nil {
		return err
	}
	refusal := known.refusal(subject)

	next := known
	if subject.Listed != nil && !known.hasPassedTo(subject) {
		next.person = subject.Listed.Name
	}
	if refusal == nil && (!known.held || r.isAsStrictOnDisk(next)) {
		next.held = false
		next.onServer = known.onServer || subject.OnServer
		next.limits = limitsOf(subject.Listed, subject.Settings)
		if len(subject.Identities) > 0 && !slices.Contains(subject.Identities, known.identity) {
			next.identity = subject.Identities[0]
		}
	}
	if found && next == known {
		return refusal
	}

	// The condition spares a hold that a restore has placed since the record was read.
	_, err = r.Store.Exec(ctx, `INSERT INTO bindings (`+recordColumns+`) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
		ON CONFLICT DO UPDATE SET person = ?2, on_server = ?3, max_age = ?4, accounts = ?5, held = ?6, identity = ?7 WHERE held = ?8`,
		append(next.values(), known.held)...)
	if refusal != nil {
		return refusal
	}
	return err
}

// isAsStrictOnDisk keeps a process that has yet to load restored settings from lifting the hold on them.
func (r *Registry) isAsStrictOnDisk(known record) bool {
	saved, err := r.Saved()
	return err == nil && known.loosenedBy(saved) == ""
}

// Stop is a bound name whose calls are refused.
type Stop struct {
	Name string
	// Reason is a clause, such as "their max_age is gone".
	Reason string
	// Acceptable is set when Accept ends it.
	Acceptable bool
}

func (s Stop) String() string {
	if s.Acceptable {
		return fmt.Sprintf("Calls for %q are refused: since a restore, %s. Put that back, or accept it with `bosun connections enable`.", s.Name, s.Reason)
	}
	return fmt.Sprintf("Calls for %q are refused: %s. List them again in %s.", s.Name, s.Reason, config.FileName)
}

// Stops lists the names that the settings alone show to be refused.
func (r *Registry) Stops(ctx context.Context, settings *config.Settings) ([]Stop, error) {
	all, err := store.Rows(ctx, r.Store, (*record).columns, `SELECT `+recordColumns+` FROM bindings ORDER BY name`)

	var stops []Stop
	for _, known := range all {
		reason := known.loosenedBy(settings)
		missing := reason == noLongerListed
		if missing || known.held && reason != "" {
			stops = append(stops, Stop{Name: known.name, Reason: reason, Acceptable: !missing})
		}
	}
	return stops, err
}

// Accept lets a name's calls go on under the settings that a restore brought.
func (r *Registry) Accept(ctx context.Context, name string) error {
	_, err := r.Store.Exec(ctx, `UPDATE bindings SET held = FALSE WHERE name = ?`, keyOf(name))
	return err
}
