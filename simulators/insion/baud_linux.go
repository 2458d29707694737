package insion

import (
	"os"

	"golang.org/x/sys/unix"
)

// at115200 reports whether the client has set that rate, which a pseudo-terminal keeps and ignores.
func at115200(terminal *os.File) bool {
	settings, err := unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS)
	return err == nil && settings.Cflag&unix.CBAUD == unix.B115200
}
