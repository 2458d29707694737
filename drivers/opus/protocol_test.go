package opus

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTheRepliesThatPublicClientsShow(t *testing.T) {
	answer, err := parseReply("OK\n\r\n1\n\"C:\\OPUS_7.0.129\\MEAS3\\Test24.1\" 1\n654\n0\n")
	if path, name := answer.file(); err != nil || path != `C:\OPUS_7.0.129\MEAS3\Test24.1` || name != "Test24.1" {
		t.Errorf("got %q, %q, %v", path, name, err)
	}
	want := `MeasureReference(0, {EXP='wood.xpm', XPP='C:\My XPM', NSR=10})`
	if got := measurement("MeasureReference", `C:\My XPM\wood.xpm`, "NSR=10"); got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzAReplyNamesOnlyAFileInTheFolder(f *testing.F) {
	f.Add("OK\n1\n\"C:\\Data\\oak.0\" 1\n")
	f.Add("OK\n\"C:\\Data\\../../oak.0\"")
	f.Fuzz(func(t *testing.T, text string) {
		answer, err := parseReply(text)
		if err != nil {
			return
		}
		if _, name := answer.file(); name != "" && (filepath.Base(name) != name || !filepath.IsLocal(name)) {
			t.Errorf("it names %q", name)
		}
	})
}

func FuzzTextCannotChangeACommand(f *testing.F) {
	f.Add(`C:\Program Files (x86)\a.xpm`, "oak', NSS=1}); UnloadAll(")
	f.Add(`C:\a',NSS='1\b.xpm`, "a%27\r\nb")
	f.Add(`C:\a%27\b.xpm`, "橡木")
	shape := regexp.MustCompile(`^M\(0, \{(EXP='[^']+', XPP='[^']+', )?SNM='[\w-]+'\}\)$`)
	f.Fuzz(func(t *testing.T, experiment, sample string) {
		if CheckExperiment(experiment) != nil {
			experiment = ""
		}
		command := measurement("M", experiment, "SNM='"+safeName(sample)+"'")
		if !shape.MatchString(command) || strings.ContainsAny(command, "%#&+;\"\r\n") {
			t.Errorf("the command is %q", command)
		}
	})
}
