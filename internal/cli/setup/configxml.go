package setup

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/apps"
	"bosun/internal/config"
	"bosun/internal/lists"
)

// ReadText is config.ReadText for a secret or a config.xml.
func ReadText(from io.Reader) (string, error) {
	text, err := config.ReadText(from)
	if errors.Is(err, config.ErrTooLong) {
		return "", invalid("What was given is over 1 MiB, which no secret or config.xml is.").Fix("Check that it is the right file.")
	}
	return text, err
}

// ReadFile is ReadText for a path. Its error leaves the path out, since that may be a secret given in the wrong place.
func ReadFile(what, path string) (text string, err error) {
	file, err := os.Open(path)
	if err == nil {
		defer func() { _ = file.Close() }()
		text, err = ReadText(file)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return "", invalid("%s cannot be read (%v).", what, pathErr.Err).Fix("Check its path, and that your user may read it.")
	}
	return text, err
}

// ReadConfigXML reads where a Servarr app listens, and its key, from its config.xml or the folder
// that holds one. With a blank name the app is told from the file. It contacts nothing.
func ReadConfigXML(path, name string) (Entry, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "config.xml")
	}
	text, err := ReadFile("config.xml", path)
	if err != nil {
		return Entry{}, err
	}
	file, err := parseConfigXML(text)
	if err != nil {
		return Entry{}, err
	}
	name, err = file.instance(path, name)
	if err != nil {
		return Entry{}, err
	}
	app, _ := apps.All.Of(name)
	if file["ApiKey"] == "" {
		return Entry{}, invalid("That config.xml holds no API key.").Fix("Copy the key from %s's %s.", app.Title, app.KeyPlace)
	}
	// The plain port stays open when SSL is on, and needs no certificate.
	port := cmp.Or(file["Port"], strconv.Itoa(app.Port))
	if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
		return Entry{}, invalid("The Port in that config.xml is not a number from 1 to 65535.").Fix("Correct it, or give the address and key yourself.")
	}
	host := "localhost"
	if ip := net.ParseIP(strings.Trim(file["BindAddress"], "[]")); ip != nil && !ip.IsUnspecified() {
		host = ip.String()
	}
	address := url.URL{Scheme: "http", Host: net.JoinHostPort(host, port), Path: strings.Trim(file["UrlBase"], "/")}
	return Entry{Name: name, Address: address.String(), Key: config.NewSecret(file["ApiKey"])}, nil
}

// configXML holds the text of the elements that set-up uses.
type configXML map[string]string

func parseConfigXML(text string) (configXML, error) {
	var root struct {
		XMLName  xml.Name `xml:"Config"`
		Elements []struct {
			XMLName xml.Name
			Text    string `xml:",chardata"`
		} `xml:",any"`
	}
	// Like the apps, this goes by the byte order mark and not by what the file declares.
	decoder := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(text, "\ufffd")))
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	err := decoder.Decode(&root)
	// The library's errors quote the file.
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return nil, invalid("That file is not valid XML at line %d.", syntax.Line).Fix("Point at the config.xml that the app runs with, or give the address and key yourself.")
	} else if err != nil {
		return nil, invalid("That file is empty or is not a Servarr config.xml.").Fix("The right one is in the folder that the app shows under System > Status > AppData Directory.")
	}
	file := configXML{}
	for _, element := range root.Elements {
		name := element.XMLName.Local
		value := strings.TrimSpace(element.Text)
		if !slices.Contains([]string{"ApiKey", "Port", "UrlBase", "BindAddress", "InstanceName"}, name) {
			continue
		}
		if earlier, seen := file[name]; seen && earlier != value {
			return nil, invalid("That config.xml gives %s twice.", name).Fix("Keep one, or give the address and key yourself.")
		}
		file[name] = value
	}
	return file, nil
}

// instance checks a name against the file, or finds one. InstanceName holds the app's name, but older files lack it.
func (file configXML) instance(path, name string) (string, error) {
	label := file["InstanceName"]
	own := servarrIn(label)
	if name == "" {
		if label == "" {
			own = servarrIn(filepath.Base(filepath.Dir(path)))
		}
		if label == "" && own.Name == "" {
			own = servarrIn(appOnPort(file["Port"]).Name)
		}
		if own.Name == "" {
			owners := lists.Map(withConfigXML(), func(app config.App) string { return app.Title + "'s" })
			return "", invalid("That config.xml does not say that it is %s.", inWords(owners, "or")).Fix("Name the app first, then give the file.")
		}
		return nameLike(own, label), nil
	}
	switch wanted, _ := apps.All.Of(name); {
	case !wanted.ConfigXML:
		return "", invalid("%s has no config.xml.", wanted.Title).Fix("Only %s do.", inWords(withConfigXML().Titles(), "and"))
	case own.Name != "" && own.Name != wanted.Name:
		return "", invalid("That config.xml is %s's, not %s's.", own.Title, wanted.Title).Fix("Point at %s's own, or set up %s with this one.", wanted.Title, own.Name)
	}
	return name, nil
}

// withConfigXML lists the apps that keep one.
func withConfigXML() config.Apps {
	return lists.Where(apps.All, func(app config.App) bool { return app.ConfigXML })
}

// servarrIn returns the app with a config.xml that a text names, or the zero App.
func servarrIn(text string) config.App {
	text = strings.ToLower(text)
	app, _ := lists.Find(withConfigXML(), func(app config.App) bool { return strings.Contains(text, app.Name) })

	return app
}

// inWords joins names as a sentence does: "a, b and c".
func inWords(names []string, conjunction string) string {
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}

	return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
}
