package opus

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"spectrad/drivers"
	"spectrad/drivers/link"
)

const (
	// maxReply leaves room for the longest path that Windows has.
	maxReply = 64 << 10
	// maxPath is Windows' usual limit, and maxName leaves room within it for the folder.
	maxPath = 260
	maxName = 48
)

// The command language has no known escapes, so text gets into a command only if it has none of its punctuation, nor a URL's.
var (
	safePath     = regexp.MustCompile(`^([A-Za-z]:|\\)\\[A-Za-z0-9 _.()$\\-]*[A-Za-z0-9]$`)
	unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)
	number       = regexp.MustCompile(`^[0-9]{1,20}$`)
	// savedFile matches a line such as "C:\Data\oak.0" 1, and gives the path and the name.
	savedFile = regexp.MustCompile(`^"([^"]*\\([^"\\/\x00-\x1f]+\.[0-9]+))"`)
)

// CheckExperiment says why the path of an experiment cannot be sent, if it cannot. An empty one is never sent.
func CheckExperiment(path string) error {
	if path != "" && (len(path) > maxPath || !safePath.MatchString(path)) {
		return fmt.Errorf(`%q must be a whole Windows path, such as 'C:\OPUS\XPM\wood.xpm', of up to %d of A-Z a-z 0-9 space _ . ( ) $ -`,
			path, maxPath)
	}
	return nil
}

func safeName(sample string) string {
	name := unsafeInName.ReplaceAllString(sample, "_")
	if name == "" {
		return "sample"
	}
	return name[:min(len(name), maxName)]
}

// measurement words a command that measures. Without an experiment OPUS uses the one that is loaded.
func measurement(function, experiment string, parameters ...string) string {
	if folder := strings.LastIndex(experiment, `\`); folder > 0 {
		parameters = append([]string{"EXP='" + experiment[folder+1:] + "'", "XPP='" + experiment[:folder] + "'"}, parameters...)
	}
	return function + "(0, {" + strings.Join(parameters, ", ") + "})"
}

// reply is the lines of an answer that are not blank. There is at least one.
type reply []string

func parseReply(text string) (reply, error) {
	var lines reply
	for line := range strings.Lines(strings.ToValidUTF8(text, "\uFFFD")) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	if lines == nil {
		return nil, errors.New("it hung up without an answer")
	}
	return lines, nil
}

func (r reply) ok() bool { return r[0] == "OK" }

// file returns the first that the reply names: its path on OPUS's computer, and its name. Both are empty if there is none.
func (r reply) file() (path, name string) {
	for _, line := range r {
		if found := savedFile.FindStringSubmatch(line); found != nil && r.ok() {
			return found[1], found[2]
		}
	}
	return "", ""
}

func (r reply) refusal(command string) error {
	return fmt.Errorf("%s was %w: OPUS answered %.200q; look at its screen", command, drivers.ErrRefused, strings.Join(r, " "))
}

// ask gives OPUS the time that the work takes, beyond the usual timeout.
func (o *OPUS) ask(ctx context.Context, command string, work time.Duration) (reply, error) {
	ctx, cancel := link.Within(ctx, work+o.options.Timeout)
	defer cancel()
	answer, err := o.exchange(ctx, command)
	if err != nil {
		verb := command[:strings.IndexAny(command+" ", " (")]
		return nil, fmt.Errorf("OPUS did not answer %s: %w; check that it runs with /HTTPSERVER=ON and shows no dialog", verb, err)
	}
	return answer, nil
}

// exchange cannot use net/http: the request has no version, and the reply no header. Each has a connection to itself.
func (o *OPUS) exchange(ctx context.Context, command string) (reply, error) {
	wire, err := link.DialTCP(ctx, o.address)
	if err != nil {
		return nil, err
	}
	defer wire.Close()
	request := "GET /OpusCommand.htm?" + strings.ReplaceAll(command, " ", "%20") + "\r\n\r\n"
	if err := wire.Write(ctx, []byte(request)); err != nil {
		return nil, err
	}
	text, err := wire.ReadAll(ctx, maxReply)
	if err != nil {
		return nil, err
	}
	return parseReply(string(text))
}
