// Package setup tests, saves and removes an app's instance for the owner, at
// the terminal or in the dashboard. No tool reaches it. Secrets go in and never
// come out, and a stored one is never sent to a new address.
package setup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/bosun"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/redact"
	"bosun/internal/stack"
)

// Entry is what a person says about one instance. What is blank or nil stays as it is.
type Entry struct {
	// Name is an app's name, alone or with a suffix as in radarr-4k.
	Name, Address string
	// Key is the API key or token. A new key replaces a stored password, and the other way round.
	Key, Password config.Secret
	Username      string
	// ProxyUser, ProxyPassword and Headers are for a proxy in front of the app.
	ProxyUser     string
	ProxyPassword config.Secret
	Headers       map[string]config.Secret
	// CAFile is removed by pointing at a blank.
	CAFile                        *string
	SkipVerify, ReadOnly, Enabled *bool
	AllowUnsupportedVersion       *bool
	// UseAccounts lets bosun contact the app's account service.
	UseAccounts *bool
	// QualityProfile and RootFolder are the defaults for adding a title. Each is removed by pointing at a blank.
	QualityProfile, RootFolder *string
	// PublicURL is where people reach a media server. It is removed by pointing at a blank.
	PublicURL *string

	// longer are the addresses that a typed one means if what looks like a page is a URL base.
	longer []string
}

// Test asks the app for its version as the entry would reach it, and saves nothing.
func Test(ctx context.Context, c *bosun.Core, entry Entry) (version string, err error) {
	entry.Enabled = new(true)
	e, err := prepare(c.Settings(), entry)
	if err != nil {
		return "", err
	}
	alone := *e.settings
	alone.Instances = []config.Instance{e.after}
	trial := stack.New(&alone, c.Now)
	defer trial.Close()

	client := trial.Members[0].Client
	version, err = client.Check(ctx, 0)
	if user, ok := client.(config.AccountUser); ok && err == nil {
		err = user.CheckAccounts(ctx)
	}
	if err != nil {
		return "", typedFailure(err, e.after)
	}
	return trial.Redactor.Line(version), nil
}

// typedFailure is a failure of an instance that has not been saved, safe to show.
func typedFailure(err error, i config.Instance) error {
	redactor := redact.New([]config.Instance{i})
	failure := reword(*fault.From(err), i)
	failure.Message = redactor.Line(failure.Message)
	failure.Remedy = redactor.Line(failure.Remedy)
	return &failure
}

// reword turns a failure that names settings into one for a person who has just typed the values.
func reword(failure fault.Error, i config.Instance) fault.Error {
	typed := strings.NewReplacer(
		" into "+i.Setting(i.App.Key)+", then run `bosun doctor`", " again",
		", and restart bosun", "",
		i.Setting("URL")+" points", "The address points", i.Setting("URL"), "the address", i.Setting("USERNAME"), "the user name", i.Setting("PASSWORD"), "the password",
		"Set instances."+i.Name+".ca_file in "+config.FileName+" to", "Give a CA file with",
		"headers or basic_auth in "+config.FileName, "the proxy's sign-in or a header that it accepts",
	)
	failure.Message = typed.Replace(failure.Message)
	failure.Remedy = typed.Replace(failure.Remedy)
	return failure
}

// Validate says what Save would refuse, and asks nothing of the app.
func Validate(c *bosun.Core, entry Entry) error {
	_, err := prepare(c.Settings(), entry)
	return err
}

// Save adds or changes an instance and puts it in force, untested. It returns the instance's name as it is spelt in the settings.
func Save(ctx context.Context, c *bosun.Core, owner gate.Caller, entry Entry) (name string, err error) {
	e, err := prepare(c.Settings(), entry)
	if err != nil {
		return "", err
	}
	verb := "add"
	summary := fmt.Sprintf("Add %s to bosun's settings.", e.after.Name)
	if e.exists {
		var names []string
		for _, change := range e.changes {
			if change.Value != "" {
				names = append(names, change.Path[2])
			}
		}
		verb = "change"
		summary = strings.TrimSuffix(fmt.Sprintf("Change the settings of %s: %s", e.after.Name, strings.Join(slices.Compact(names), ", ")), ": ") + "."
	}
	return e.after.Name, record(ctx, c, owner, verb, e.after.Name, summary, e.changes...)
}

// Remove takes an instance and its secrets out of the settings. The app is not touched.
func Remove(ctx context.Context, c *bosun.Core, owner gate.Caller, name string) error {
	current, err := c.Settings().Preview()
	if err != nil {
		return err
	}
	instance, found := current.Instance(strings.TrimSpace(name))
	if !found {
		return fault.New(fault.InvalidInput, "No instance has that name.").Fix("`bosun doctor` lists them.")
	}
	if instance.InEnvironment {
		return fault.New(fault.NotPermitted, "%s is set in the environment, so it was not removed.", instance.Name).
			Fix("Remove %s and its credentials there and restart bosun, or switch it off instead.", instance.Variable("URL"))
	}
	return record(ctx, c, owner, "remove", instance.Name, fmt.Sprintf("Remove %s from bosun's settings.", instance.Name),
		config.Change{Path: []string{"instances", instance.Name}})
}

func record(ctx context.Context, c *bosun.Core, owner gate.Caller, verb, name, summary string, changes ...config.Change) error {
	return gate.Recorded(ctx, c.Activity, gate.Record{
		Caller: owner, Operation: gate.Operation{Tool: "setup", Name: verb, Risk: gate.Write}, Input: fmt.Sprintf(`{"instance":%q}`, name),
		Steps: []gate.StepRecord{{Instance: name, Summary: summary}},
	}, func() error { return c.Save(changes...) })
}
