package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bosun/internal/apps"
	"bosun/internal/cli/kit"
	"bosun/internal/cli/setup"
	"bosun/internal/config"
	"bosun/internal/gate"
)

// wizard is `bosun setup` at a terminal. The end of input cancels ctx as an interrupt does.
// From then on every answer is blank or a no, and nothing is contacted or saved.
type wizard struct {
	*setupRun
	ctx  context.Context
	stop func()
	// declined holds the addresses that were offered and passed over.
	declined map[string]bool
}

func runWizard(ctx context.Context, s *setupRun, name string) error {
	w := &wizard{setupRun: s, declined: map[string]bool{}}
	w.ctx, w.stop = context.WithCancel(ctx)
	defer w.stop()
	w.out = s.p.Stderr // Beside the questions. The kit alone is output.
	w.say("Each app is tested and then saved in %s.\nCtrl-C stops, and what was saved stays.", filepath.Join(w.Settings().Home, config.FileName))
	if name == "" {
		w.offerEnvironment()
	} else {
		w.open(name)
	}
	for w.going() && w.menu() {
	}
	err := w.finish()
	if !w.going() {
		s.say("\nStopped. What was saved stays, and `bosun setup` goes on from there.")
		return errReported
	}
	return err
}

// menu does one thing that the person asks for, and reports false when they have finished.
func (w *wizard) menu() bool {
	var lines []string
	for _, i := range w.Settings().Instances {
		lines = append(lines, fmt.Sprintf("  %-14s %s", i.Name, describeInstance(i)))
	}
	if lines != nil {
		w.say("\nSet up:\n%s", strings.Join(lines, "\n"))
	}
	names := apps.All.Names()
	w.say("\nType an app to add or change, or the path of a Servarr config.xml:")
	for row := range slices.Chunk(names, (len(names)+2)/3) {
		w.say("  %s", strings.Join(row, ", "))
	}
	if slices.ContainsFunc(w.Settings().Instances, setup.HasLinks) {
		w.say("Or type links, for the apps that %s knows.", setup.LinkSources("or"))
	}
	switch answer := w.ask("App (Enter to finish)", ""); {
	case answer == "":
		return false
	case strings.EqualFold(answer, "links"):
		clear(w.declined)
		w.offerLinks()
	case strings.Contains(answer, "://"):
		w.say("Name the app first. Its address is the next question.")
	case strings.ContainsAny(answer, `/\`) || namesConfigXML(answer):
		w.fromConfigXML(answer)
	default:
		if name, err := instanceNamed(answer); w.ok(err) {
			w.open(name)
		}
	}
	return true
}

func describeInstance(i config.Instance) string {
	var words []string
	if i.URL != nil {
		words = append(words, i.URL.String())
	}
	note := func(applies bool, word string) {
		if applies {
			words = append(words, word)
		}
	}
	note(!i.Enabled, "switched off")
	note(i.ReadOnly, "read-only")
	note(i.InEnvironment, "in the environment")
	return strings.Join(words, ", ")
}

// namesConfigXML tells a file from an address or an app's name.
func namesConfigXML(answer string) bool {
	path := typedPath(answer)
	info, err := os.Stat(path)
	return !strings.Contains(answer, "://") && (strings.EqualFold(filepath.Ext(path), ".xml") || strings.ContainsAny(answer, `/\`) && err == nil && info.IsDir())
}

func (w *wizard) fromConfigXML(path string) {
	entry, err := setup.ReadConfigXML(typedPath(path), "")
	if !w.ok(err) {
		return
	}
	if i, taken := w.Settings().Instance(entry.Name); taken && i.APIKey.Reveal() != entry.Key.Reveal() {
		w.say("%s is set up with another key. Give its name to replace it.", i.Name)
		if entry.Name = w.askName(i.App); entry.Name == "" {
			return
		}
	}
	if w.confirmConfigXML(&entry) {
		w.connect(entry)
	}
}

func (w *wizard) confirmConfigXML(entry *setup.Entry) bool {
	w.say("Read the key of %s. If it runs in a container or on another machine, its host and port may differ from the file's.", entry.Name)
	return w.askAddress(entry, entry.Address)
}

// offerEnvironment comes first because a desktop host starts bosun without the shell's variables.
func (w *wizard) offerEnvironment() {
	instances := setup.OnlyInEnvironment(w.Settings())
	if len(instances) == 0 {
		return
	}
	w.say("\nThese are set only in the environment, which a desktop assistant does not pass on:")
	for _, i := range instances {
		w.say("  %-14s %s", i.Name, i.URL)
	}
	if w.yes("Copy them, with their credentials, to "+config.FileName+"?", true) {
		for _, i := range instances {
			w.copyFromEnvironment(i)
		}
	}
}

func (w *wizard) copyFromEnvironment(i config.Instance) {
	if _, err := w.test(w.ctx, &setup.Entry{Name: i.Name}); w.ok(err) || w.yes("Copy "+i.Name+" anyway?", false) {
		w.ok(w.takeOver(w.ctx, i))
	}
}

// offerLinks contacts an address only once the person has said yes to it.
func (w *wizard) offerLinks() {
	links, err := w.links(w.ctx)
	w.ok(err)
	links = slices.DeleteFunc(links, func(link setup.Link) bool { return w.declined[link.Address] })
	if len(links) > 0 && w.going() {
		w.say("\nThese addresses are as the linking app sees them. If one is a container's name, answer with the address from here.")
	}
	for _, link := range links {
		if !w.going() {
			return
		}
		entry := link.Entry
		entry.Name = setup.FreeName(w.Settings(), link.Name)
		w.say("\n%s links to %s at %s", link.From, link.App.Title, link.Address)
		if entry.Name != link.Name {
			w.say("It may be the %s that is set up, by another address.", link.Name)
		}
		if !w.acceptLink(&entry) {
			w.declined[link.Address] = true
			continue
		}
		if entry.Key.IsSet() {
			w.say("%s gave its key.", link.From)
		} else {
			w.askCredential(&entry, link.App)
		}
		w.connect(entry)
	}
}

func (w *wizard) acceptLink(entry *setup.Entry) bool {
	for {
		answer := w.ask("Connect to it as "+entry.Name+"? [y/N, or another address]", "")
		if yes, understood := yesOrNo(answer); understood || answer == "" {
			return yes
		}
		if w.ok(entry.SetTypedAddress(w.Settings(), answer)) {
			return true
		}
	}
}

// finish ends with the kit.
func (w *wizard) finish() error {
	client := w.pick("\nWhich assistant will you use?", kit.Clients(), "none for now")
	if client == "" {
		w.say("`bosun mcp config CLIENT` shows how to connect one, and `bosun doctor` checks the apps.")
		return nil
	}
	usual, _ := gate.ParseProfile(w.Settings().Profile.Value) // Start-up has checked it.
	var profiles []string
	for _, profile := range gate.Profiles {
		profiles = append(profiles, fmt.Sprintf("%s: %s", profile, profile.Meaning()))
	}
	profile, _, _ := strings.Cut(w.pick("\nWhat may it do?", profiles, string(usual)), ":")
	if !w.going() {
		return nil
	}
	return w.printKit(client, profile)
}
