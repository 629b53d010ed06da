// Package stack is the set of configured apps, connected. A Stack never
// changes: new settings make a new one, which the catalog swaps in.
package stack

import (
	"context"
	"slices"
	"time"

	"bosun/internal/apps/servarr"
	"bosun/internal/config"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
	"bosun/internal/stack/library"
)

// Stack is every enabled instance.
type Stack struct {
	Settings *config.Settings
	Redactor *redact.Redactor
	Arrs     []*Arr
	// Members is every enabled instance, the Arrs too.
	Members []Member[Adapter]
}

// Arr is one instance of Sonarr, Radarr or Prowlarr.
type Arr struct {
	config.Instance
	*servarr.Client
	// Library is nil for Prowlarr.
	Library *library.Library
}

// New wires up the enabled instances. It does no I/O.
func New(settings *config.Settings, now func() time.Time) *Stack {
	s := &Stack{Settings: settings, Redactor: redact.New(settings.Instances, settings.Notify.Secrets()...)}
	for _, instance := range settings.Instances {
		if !instance.Enabled {
			continue
		}

		adapter := instance.App.New(instance, now)
		s.Members = append(s.Members, Member[Adapter]{Instance: instance, Client: adapter})

		if user, ok := adapter.(config.AccountUser); ok {
			user.OnSecret(s.Redactor.Learn)
		}

		if client, ok := adapter.(*servarr.Client); ok {
			arr := &Arr{Instance: instance, Client: client}
			if instance.App.Can(media.ManagesTitles) {
				arr.Library = library.New(client, now)
			}
			s.Arrs = append(s.Arrs, arr)
		}
	}

	return s
}

// Has reports whether any of the apps has an enabled instance.
func (s *Stack) Has(apps ...string) bool {
	return slices.ContainsFunc(s.Settings.Instances, func(i config.Instance) bool {
		return i.Enabled && slices.Contains(apps, i.App.Name)
	})
}

// Arr returns the instance with that name, or nil.
func (s *Stack) Arr(name string) *Arr {
	for _, arr := range s.Arrs {
		if arr.Name == name {
			return arr
		}
	}
	return nil
}

// ArrsOf returns an app's instances, the unnamed one first.
func (s *Stack) ArrsOf(app string) []*Arr {
	return lists.Where(s.Arrs, func(arr *Arr) bool { return arr.App.Name == app })
}

// ArrsWith returns the Arrs that have any of the capabilities.
func (s *Stack) ArrsWith(wanted media.Capability) []*Arr {
	return lists.Where(s.Arrs, func(arr *Arr) bool { return arr.App.Can(wanted) })
}

// Managers returns the Sonarrs and Radarrs, which are the Arrs that keep a library.
func (s *Stack) Managers() []*Arr {
	return lists.Where(s.Arrs, func(arr *Arr) bool { return arr.Library != nil })
}

// NamesOf lists the names of instances.
func NamesOf(arrs []*Arr) []string { return lists.Map(arrs, func(arr *Arr) string { return arr.Name }) }

// Touching returns a write after which those titles are read again for the library's snapshot.
func (arr *Arr) Touching(write func(context.Context) error, titleIDs ...int) func(context.Context) error {
	return func(ctx context.Context) error {
		if len(titleIDs) > 0 {
			defer arr.Library.Touch(titleIDs...)
		}
		return write(ctx)
	}
}

// Close drops idle connections.
func (s *Stack) Close() {
	for _, member := range s.Members {
		member.Client.Close()
	}
}
